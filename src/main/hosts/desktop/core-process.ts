import { type UtilityProcess, utilityProcess } from 'electron';
import type { Call } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import { bundledPath } from '../../formats/bundled';
import { Link } from '../link';
import type { CoreSide, MainSide } from './link';

const MOST_RESTARTS = 3;
const RESTART_WINDOW_MS = 30_000;
/** The core gives calls under way three seconds to be saved. One that is stuck must not keep the app from quitting. */
const CLOSING_MS = 15_000;

/** The core's process. It is started again when it dies, unless it keeps dying. */
export class CoreProcess {
  private current: { child: UtilityProcess; link: Link<MainSide, CoreSide> } | undefined;
  private closing = false;
  private deaths: number[] = [];

  constructor(
    private readonly options: { workspace: string; config?: string },
    private readonly main: MainSide,
    private readonly onDeath: (restarted: boolean) => void,
  ) {
    this.start();
  }

  get link(): Link<MainSide, CoreSide> {
    if (!this.current) throw new AppError('internal', 'FrameJudge’s core is not running. Saved work is safe.');
    return this.current.link;
  }

  readonly call = (async (method, input) => this.link.call('handle', method, input)) as Call;

  start(): void {
    if (this.current) return;
    const child = utilityProcess.fork(bundledPath('out/main/core.js'), [JSON.stringify(this.options)], {
      serviceName: 'FrameJudge core',
    });
    const link = new Link<MainSide, CoreSide>(this.main, (message) => child.postMessage(message));
    this.current = { child, link };
    child.on('message', (message) => void link.receive(message));
    child.on('exit', (code) => {
      this.current = undefined;
      link.sever(new AppError('internal', `FrameJudge’s core stopped (code ${code}). Saved work is safe: try again.`));
      if (this.closing) return;
      this.deaths = [...this.deaths.filter((at) => Date.now() - at < RESTART_WINDOW_MS), Date.now()];
      const restarted = this.deaths.length <= MOST_RESTARTS;
      if (restarted) this.start();
      this.onDeath(restarted);
    });
  }

  /** Pauses its runs, and ends the process. */
  async close(): Promise<void> {
    this.closing = true;
    if (!this.current) return;
    const { child, link } = this.current;
    const patience = new Promise((resolve) => setTimeout(resolve, CLOSING_MS).unref());
    await Promise.race([link.call('close').catch(() => undefined), patience]);
    child.kill();
  }
}
