import { Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { AppError } from '../../shared/errors';
import { useProgress } from '../api/queries';
import { call } from '../api/transport';
import { Button } from './Button';
import { toast } from './toasts';

/** Undefined if the user cancelled the render, which is no fault. */
export async function unlessCancelled<T>(render: Promise<T>): Promise<T | undefined> {
  try {
    return await render;
  } catch (error) {
    if (!(error instanceof AppError && error.kind === 'cancelled')) throw error;
    toast(error.message);
    return undefined;
  }
}

/** A render's progress while there is one, and `children` otherwise. */
export function Rendering({ children }: { children?: ReactNode }) {
  const share = useProgress((progress) => progress.render) ?? -1;
  if (share < 0) return children;
  return (
    <div className="row">
      <progress aria-label="Rendering" value={share} />
      <Button icon={Square} onClick={() => call('tasks.cancel', { kind: 'render' })}>
        Cancel
      </Button>
    </div>
  );
}
