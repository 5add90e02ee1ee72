// Long calls in a large workspace go to a second core in another process, so that the first goes on answering.
// The two share the workspace as the app and a command do.
import type { CoreEvent } from '../../shared/api';
import { statOf, walk } from '../formats/source';
import type { Store } from '../store/store';

export interface WorkspacePaths {
  workspace: string;
  config?: string;
}

interface CoreProcess {
  handle(method: string, input: unknown): Promise<unknown>;
  end(): Promise<void>;
  /** Also if it dies. */
  ended: Promise<void>;
}

type Emit = (event: CoreEvent) => void;
export type StartSecond = (paths: WorkspacePaths, emit: Emit) => CoreProcess;

/** Below these sizes a call takes less time than starting a process does. */
const LARGE_DATABASE = 16 * 2 ** 20;
const LARGE_FILES = 2 ** 19;
const DATA_FILE = /\.(?:jsonl?|ndjson|[ct]sv|txt|parquet|xlsx|zip|framejudge)$/i;
/** Its memory is given back after this long with no call. */
const IDLE_MS = 60_000;

const bytesOf = (paths: string[]): number => paths.reduce((sum, path) => sum + (statOf(path)?.size ?? 0), 0);

/** `given` are the files or folders that the call reads. */
export function isLarge({ db }: Store, given: string[] = []): boolean {
  const filesIn = (path: string) =>
    statOf(path)?.isDirectory() ? walk(path).flatMap((name) => (DATA_FILE.test(name) ? `${path}/${name}` : [])) : path;
  return bytesOf([db.file, `${db.file}-wal`]) > LARGE_DATABASE || bytesOf(given.flatMap(filesIn)) > LARGE_FILES;
}

export class SecondCore {
  private current: CoreProcess | undefined;
  private calls = 0;
  private idle: NodeJS.Timeout | undefined;
  /** The kinds of work whose progress is on show. */
  private readonly shown = new Set<string>();

  constructor(private readonly emit: Emit) {}

  private started(start: (emit: Emit) => CoreProcess): CoreProcess {
    const started = start((event) => {
      if (event.type === 'progress') this.shown.add(event.work);
      this.emit(event);
    });
    void started.ended.then(() => {
      if (this.current === started) this.current = undefined;
      for (const work of this.shown) if (!this.current) this.emit({ type: 'progress', work, share: -1 });
      this.shown.clear();
    });
    return started;
  }

  async handle(method: string, input: unknown, start: (emit: Emit) => CoreProcess): Promise<unknown> {
    clearTimeout(this.idle);
    this.calls += 1;
    this.current ??= this.started(start);
    try {
      return await this.current.handle(method, input);
    } finally {
      if (--this.calls === 0) this.idle = setTimeout(() => void this.close(), IDLE_MS).unref();
    }
  }

  /** Passes on the input of `tasks.cancel`. */
  cancel(input: unknown): void {
    this.current?.handle('tasks.cancel', input).catch(() => undefined);
  }

  async close(): Promise<void> {
    const { current } = this;
    this.current = undefined;
    await current?.end();
  }
}
