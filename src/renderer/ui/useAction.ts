import { useState } from 'react';
import { attempt } from './toasts';

/** Runs what the user asked for. It is pending until a returned promise settles, and a failure becomes a toast. */
export function useAction(): [run: (action: () => unknown) => void, isPending: boolean] {
  const [isPending, setPending] = useState(false);
  const run = (action: () => unknown) =>
    void attempt(() => {
      const result = action();
      if (!(result instanceof Promise)) return;
      setPending(true);
      return result.finally(() => setPending(false));
    });
  return [run, isPending];
}
