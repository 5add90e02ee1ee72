// The long calls that are under way.
import type { CoreEvent } from '../../shared/api';
import { AppError } from '../../shared/errors';
import { TASKS, type TaskKind } from '../../shared/tasks';
import { withTask } from '../formats/task';

export class Tasks {
  private readonly running = new Map<AbortController, TaskKind>();

  constructor(private readonly emit: (event: CoreEvent) => void) {}

  /** Runs a method's handler, as a task if it may take long. */
  async run<T>(kind: TaskKind | undefined, work: () => Promise<T>): Promise<T> {
    if (!kind) return work();
    const stop = new AbortController();
    let shown: number | undefined;
    const report = (share: number) => {
      const rounded = Math.floor(100 * Math.min(1, share)) / 100;
      if (rounded !== shown && this.running.has(stop)) this.emit({ type: 'progress', work: kind, share: rounded });
      shown = rounded;
    };
    this.running.set(stop, kind);
    report(0);
    try {
      return await withTask({ signal: stop.signal, report }, work);
    } catch (error) {
      throw stop.signal.reason ?? error;
    } finally {
      this.running.delete(stop);
      if (![...this.running.values()].includes(kind)) this.emit({ type: 'progress', work: kind, share: -1 });
    }
  }

  /** Without `kind`, all of them. */
  cancel(kind?: TaskKind): void {
    for (const [stop, running] of this.running)
      if ((kind ?? running) === running) stop.abort(new AppError('cancelled', TASKS[running].cancelled));
  }
}
