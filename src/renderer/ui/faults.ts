import { toast } from './toasts';

const SHOWN = 3;

/** One error toast for what could not be read or done, however much that is. */
export function toastFaults(faults: string[], whereAll = ''): void {
  const rest = faults.length > SHOWN ? [`And ${faults.length - SHOWN} more. ${whereAll}`.trim()] : [];
  if (faults.length) toast([...faults.slice(0, SHOWN), ...rest].join('\n'), { error: true });
}
