// The Python process of one local model: started when it is needed, and ended when it has been idle.
import { AppError } from '../../../shared/errors';
import { hashOf } from '../../formats/hash';
import { CallError } from '../model';
import { type Ended, PythonProcess } from '../python/process';
import type { Secrets } from '../secrets';
import type { Checkpoint } from './checkpoint';
import type { LocalSettings } from './entry';
import { environmentPaths, REQUIREMENTS } from './environment';
import type { Answer, WireMessage } from './messages';
import type { Device, Placement } from './placement';

/** What to load, and how. */
export interface LoadPlan {
  settings: LocalSettings;
  checkpoint: Checkpoint;
  placement: Placement;
}

type Failed = Ended & { outOfMemory?: boolean };

export const IDLE_MS = 5 * 60_000;
/** Of the memory that the weights leave, the prefixes of earlier requests may take this much. */
const CACHE_SHARE = 0.15;
const NEVER = new AbortController().signal;

export class Worker {
  private process: PythonProcess | undefined;
  private greeting: Promise<Device[]> | undefined;
  private idle: NodeJS.Timeout | undefined;
  private loadedKey: string | undefined;
  private placement: Placement | undefined;

  constructor(
    private readonly logFile: string,
    private readonly secrets: () => Secrets,
  ) {}

  /** Where its weights are, while they are loaded. */
  get holds(): Placement | undefined {
    return this.process?.alive ? this.placement : undefined;
  }

  private restLater(): void {
    clearTimeout(this.idle);
    this.idle = setTimeout(() => this.stop(), IDLE_MS).unref();
  }

  private async greet(process: PythonProcess, { name, python, loadSeconds }: LocalSettings, signal: AbortSignal) {
    const { error, accelerators = [] } = await process.exchange<{ accelerators: Device[] }>(
      undefined,
      loadSeconds,
      signal,
    );
    if (!error) return accelerators;
    process.stop();
    const fix = python
      ? `Check that it is Python 3.11 or later, with the packages in ${REQUIREMENTS}`
      : `Delete ${environmentPaths().home}, and it will be set up again`;
    throw new AppError('config', `${python ?? 'The Python environment'} cannot run "${name}". ${fix}.\n${error}`);
  }

  /** Starts the process unless it is running, and gives the GPUs that it finds. */
  start(settings: LocalSettings, signal = NEVER): Promise<Device[]> {
    if (this.process?.alive && this.greeting) return this.greeting;
    const { python, bytecode } = environmentPaths();
    this.stop();
    this.process = new PythonProcess({
      python: settings.python || python,
      script: 'transformers_host.py',
      title: settings.name,
      logFile: this.logFile,
      secrets: this.secrets(),
      bytecodeFolder: bytecode,
      // Only the checkpoint's own code could have a reason to go online.
      env: { HF_HUB_DISABLE_TELEMETRY: '1', ...(!settings.options.trustRemoteCode && { HF_HUB_OFFLINE: '1' }) },
    });
    this.restLater();
    this.greeting = this.greet(this.process, settings, signal);
    return this.greeting;
  }

  /** Running out of memory and being killed would befall the next item too, so they stop the run. */
  private interruption({ name }: LocalSettings, { error, outOfMemory, ended }: Failed): CallError | undefined {
    if (!outOfMemory && ended !== 'died') return undefined;
    this.stop();
    const cause = outOfMemory
      ? `"${name}" ran out of memory.`
      : `The process of "${name}" was ended, as the system does when memory runs out.`;
    return new CallError(
      'fatal',
      `${cause} Close other programs and resume. If it happens again, start a run with fewer or smaller frames, or with a smaller model.\n${error}`,
    );
  }

  isLoaded(plan: LoadPlan, revision: string | undefined): boolean {
    return this.holds !== undefined && this.loadedKey === hashOf([plan, revision]);
  }

  async load(plan: LoadPlan, revision: string | undefined, signal: AbortSignal): Promise<void> {
    const { settings, checkpoint, placement } = plan;
    if (this.holds) this.stop();
    await this.start(settings, signal);
    const request = {
      ...settings.options,
      folder: checkpoint.base.folder,
      adapter: checkpoint.adapter?.folder,
      processorFolder: checkpoint.processorFolder,
      device: placement.device,
      dtype: placement.dtype,
      cacheBytes: CACHE_SHARE * (placement.memory - placement.bytes),
    };
    const loaded = await this.exchange<object>(request, settings.loadSeconds, signal);
    if (loaded.error) {
      this.stop();
      throw (
        this.interruption(settings, loaded) ??
        new CallError('fatal', `"${settings.name}" could not be loaded. ${loaded.error}`)
      );
    }
    [this.loadedKey, this.placement] = [hashOf([plan, revision]), placement];
  }

  private async exchange<T>(request: object, seconds: number, signal: AbortSignal): Promise<Partial<T> & Failed> {
    clearTimeout(this.idle);
    try {
      return await (this.process as PythonProcess).exchange<T>(request, seconds, signal);
    } finally {
      this.restLater();
    }
  }

  async ask(
    settings: LocalSettings,
    request: { messages: WireMessage[]; labels?: string[]; seed?: number },
    signal: AbortSignal,
  ) {
    const answer = await this.exchange<Answer>(request, settings.timeoutSeconds, signal);
    if (answer.error) throw this.interruption(settings, answer) ?? new CallError('item', answer.error);
    return answer as Answer;
  }

  stop(): void {
    clearTimeout(this.idle);
    this.process?.stop();
    this.placement = undefined;
  }
}
