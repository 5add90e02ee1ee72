import { utilityProcess } from 'electron';
import { AppError } from '../../../shared/errors';
import { bundledPath } from '../../formats/bundled';
import { type CoreSide, Link, type MainSide } from './link';

/** The core, started on first use and again after it has died. */
export class CoreProcess {
  private current: Link<MainSide, CoreSide> | undefined;
  private closing = false;

  constructor(
    private readonly options: { workspace: string; config?: string },
    private readonly main: MainSide,
  ) {}

  get link(): Link<MainSide, CoreSide> {
    if (this.current) return this.current;
    const child = utilityProcess.fork(bundledPath('out/main/core.js'), [JSON.stringify(this.options)], {
      serviceName: 'FrameJudge core',
    });
    const link = new Link<MainSide, CoreSide>(this.main, (message) => child.postMessage(message));
    const started = Date.now();
    child.on('message', (message) => void link.receive(message));
    child.on('exit', (code) => {
      this.current = undefined;
      link.sever(
        new AppError(
          'internal',
          `FrameJudge's core stopped (code ${code}). Saved work is safe: try again, and resume any run.`,
        ),
      );
      // The window reloads its data, which starts a new core. One that dies at once is not restarted in a loop.
      if (!this.closing && Date.now() - started > 2000)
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
