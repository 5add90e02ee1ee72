import { useEffect, useState } from 'react';

const TYPING_PAUSE_MS = 300;

/** `value` as it was at the last pause in typing. It must be plain JSON. */
export function useSettled<T>(value: T): T {
  const json = JSON.stringify(value);
  const [settled, setSettled] = useState(json);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(json), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [json]);
  return JSON.parse(settled);
}
