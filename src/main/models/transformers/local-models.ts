// The transformers checkpoints that run on this computer. They answer one call at a time, and share its memory.
import PQueue from 'p-queue';
import { AppError } from '../../../shared/errors';
import type { ModelIdentity } from '../../../shared/runs';
import { hashOf } from '../../formats/hash';
import type { Facts } from '../../store/model-revisions';
import { CallError, localSeedOf, type Model } from '../model';
import type { Secrets } from '../secrets';
import { fileFacts } from '../weights';
import { findCheckpoint, nameOf, ownFiles, weightsOf } from './checkpoint';
import type { LocalSettings } from './entry';
import { isEnvironmentReady } from './environment';
import { messagesOf, replyOf } from './messages';
import { type Device, type Placement, place, USABLE_SHARE } from './placement';
import { type LoadPlan, Worker } from './worker';

export const needsEnvironment = ({ python }: LocalSettings): boolean => !python && !isEnvironmentReady();

export const isSetUp = (settings: LocalSettings): boolean =>
  !('lacks' in findCheckpoint(settings.checkpoint, settings.adapter)) && !needsEnvironment(settings);

/** The app and the command line answer this error by offering the set-up, and then make the call again. */
export function assertSetUp(settings: LocalSettings): void {
  if (isSetUp(settings)) return;
  const { name } = settings;
  const message = `"${name}" is not set up on this computer yet. Run: framejudge models setup ${JSON.stringify(name)}`;
  throw Object.assign(new AppError('config', message).coded('needs-setup'), { model: name });
}

/** As one fact, so that a file which is added or removed is a change too. */
function factsOf({ checkpoint }: LoadPlan): Facts {
  const files = ownFiles(checkpoint).sort();
  return files.length ? { files: hashOf(fileFacts('.', files)) } : {};
}

const unlessEmpty = (args: object) => (Object.keys(args).length ? args : undefined);

export class LocalModels {
  private readonly workers = new Map<string, Worker>();
  /** By interpreter. */
  private readonly accelerators = new Map<string | undefined, Device[]>();
  /** By the digest of the settings that each was made for. */
  private readonly plans = new Map<string, LoadPlan>();
  private readonly turns = new PQueue({ concurrency: 1 });

  constructor(
    private readonly logFile: (name: string) => string,
    private readonly secrets: () => Secrets,
  ) {}

  private workerOf({ name, python, options }: LocalSettings): Worker {
    const key = hashOf([name, python, options.trustRemoteCode]);
    const worker = this.workers.get(key) ?? new Worker(this.logFile(name), this.secrets);
    this.workers.set(key, worker);
    return worker;
  }

  /** Settles its commit, device and precision, if it is set up. Gives what tells its folders' present weights from others. */
  async refresh(settings: LocalSettings): Promise<Facts> {
    const key = hashOf(settings);
    const checkpoint = findCheckpoint(settings.checkpoint, settings.adapter);
    if ('lacks' in checkpoint || needsEnvironment(settings)) {
      this.plans.delete(key);
      return {};
    }
    const weights = weightsOf(checkpoint.base.folder);
    if (!this.accelerators.has(settings.python))
      this.accelerators.set(settings.python, await this.workerOf(settings).start(settings));
    const plan = {
      settings,
      checkpoint,
      placement: place(settings, weights, this.accelerators.get(settings.python) ?? []),
    };
    this.plans.set(key, plan);
    return factsOf(plan);
  }

  /** Without its commit, device and precision until it has been set up and refreshed. */
  identity(settings: LocalSettings): ModelIdentity {
    const { checkpoint, placement } = this.plans.get(hashOf(settings)) ?? {};
    const { options } = settings;
    const parameters = Object.entries({
      commit: checkpoint?.base.commit,
      adapter: settings.adapter && nameOf(settings.adapter),
      adapter_commit: checkpoint?.adapter?.commit,
      device: placement?.device.split(':')[0],
      dtype: placement?.dtype,
      temperature: options.temperature ?? undefined,
      max_tokens: options.maxTokens,
      shared_prefix: options.sharedPrefix ? undefined : false,
      trust_remote_code: options.trustRemoteCode || undefined,
      processor_args: unlessEmpty(options.processorArgs),
      template_args: unlessEmpty(options.templateArgs),
      generation_args: unlessEmpty(options.generationArgs),
    }).filter(([, value]) => value !== undefined);
    return { type: 'transformers', model: nameOf(settings.checkpoint), parameters: Object.fromEntries(parameters) };
  }

  /** Unloads other models, the earliest first, until these weights fit beside the rest. */
  private makeRoom(loading: Worker, { device, bytes, memory }: Placement): void {
    const others = [...this.workers.values()].filter((worker) => worker !== loading && worker.holds?.device === device);
    for (const worker of others)
      if (others.reduce((sum, { holds }) => sum + (holds?.bytes ?? 0), bytes) > USABLE_SHARE * memory) worker.stop();
  }

  /** `isUnchanged` says whether these facts are still those of the identity that the model was opened with. */
  generate(
    settings: LocalSettings,
    revision: string | undefined,
    isUnchanged: (facts: Facts) => boolean,
  ): Model['generate'] {
    const plan = this.plans.get(hashOf(settings));
    const call: Model['generate'] = async (request, context) => {
      context.signal.throwIfAborted();
      if (!plan) throw new CallError('fatal', `"${settings.name}" is not set up on this computer yet.`);
      const worker = this.workerOf(settings);
      if (!worker.isLoaded(plan, revision)) {
        if (!isUnchanged(factsOf(plan)))
          throw new CallError(
            'fatal',
            `The weights of "${settings.name}" changed during the run, and one run never mixes two. Start a new run.`,
          );
        this.makeRoom(worker, plan.placement);
        await worker.load(plan, revision, context.signal);
      }
      const { labels } = request;
      return replyOf(
        await worker.ask(
          settings,
          { messages: messagesOf(request, context), labels, seed: localSeedOf(request) },
          context.signal,
        ),
        labels,
      );
    };
    return (request, context) => this.turns.add(() => call(request, context));
  }

  close(): void {
    for (const worker of this.workers.values()) worker.stop();
  }
}
