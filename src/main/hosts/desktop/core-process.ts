import { utilityProcess } from 'electron';
import { AppError } from '../../../shared/errors';
import { bundledPath } from '../../formats/bundled';
import { type CoreSide, Link, type MainSide } from './link';

const MOST_RESTARTS = 3;
const RESTART_WINDOW_MS = 30_000;

/** The core, started again on its first use after it has died. */
export class CoreProcess {
  private current: Link<MainSide, CoreSide> | undefined;
  private closing = false;
  private deaths: number[] = [];

  constructor(
    private readonly options: { workspace: string; config?: string },
    private readonly main: MainSide,
  ) {}

  get link(): Link<MainSide, CoreSide> {
    return this.current ?? this.start();
  }

  start(): Link<MainSide, CoreSide> {
    const child = utilityProcess.fork(bundledPath('out/main/core.js'), [JSON.stringify(this.options)], {
      serviceName: 'FrameJudge core',
    });
    const link = new Link<MainSide, CoreSide>(this.main, (message) => child.postMessage(message));

    child.on('message', (message) => void link.receive(message));
    child.on('exit', (code) => {
      this.current = undefined;
      link.sever(
        new AppError(
          'internal',
          `FrameJudge's core stopped (code ${code}). Saved work is safe: try again, and resume any run.`,
        ),
      );
      this.deaths = [...this.deaths.filter((at) => Date.now() - at < RESTART_WINDOW_MS), Date.now()];
      // The window reloads its data, which starts a new core. One that keeps dying is not restarted in a loop.
      if (!this.closing && this.deaths.length <= MOST_RESTARTS)
        void this.main.event({ type: 'changed', topics: ['datasets', 'runs', 'models'] });
    });
    this.current = link;
    return link;
  }

  async close(): Promise<void> {
    this.closing = true;
    await this.current?.call('close');
  }
}
