import { useState } from 'react';
import { useProgress } from '../../../api/queries';

/** A progress bar for as long as a tracked call reads or copies the media. */
export function useMediaWork() {
  const [working, setWorking] = useState(false);
  const share = useProgress((progress) => progress.release);
  function track<T>(work: Promise<T>): Promise<T> {
    useProgress.setState({ release: 0 });
    setWorking(true);
    return work.finally(() => setWorking(false));
  }
  return { track, progress: working && <progress aria-label="Media done" value={share} /> };
}
