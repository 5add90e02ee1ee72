// The one core behind the desktop app, the web host and the command line.

import { type ApiEvent, type Call, type CoreEvent, type Method, methods } from '../../shared/api';
import { AppError, messageOf } from '../../shared/errors';
import { type MethodSpec, TOPICS, type Topic } from '../../shared/method';
import { installBenchmarks } from '../benchmarks/registry';
import { Downloads } from '../datasets/download/downloads';
import { BatchWatch } from '../engine/batch/watch';
import { Engine } from '../engine/engine';
import { Gradebook } from '../eval/gradebook';
import type { Services } from '../eval/services';
import { DiskError, explained, faultOf } from '../formats/faults';
import { interruptible } from '../formats/slices';
import { statOf } from '../formats/source';
import { MediaService } from '../media/service';
import { ModelCatalog } from '../models/catalog';
import { ConfigFile } from '../models/config';
import { Keys, type KeyVault, NO_VAULT } from '../models/keys';
import { installNetwork, type SystemProxy } from '../models/network';
import { Revisions } from '../models/revisions';
import { backupsIn, isWorkspace, workspacePath } from '../store/location';
import { logFolder } from '../store/workspace';
import { openStore, upgradeWorkspace } from '../workspace/open';
import { handlers } from './handlers/index';
import { type Home, UpgradeDue } from './handlers/types';
import { resumeWaiting } from './handlers/work';
import { invalidInput } from './invalid-input';
import { type MediaBody, resolveMedia } from './media-files';
import { isLarge, SecondCore, type StartSecond } from './second-core';
import { Tasks } from './tasks';

export interface CoreOptions {
  workspace?: string;
  config?: string;
  vault?: KeyVault;
  systemProxy?: SystemProxy;
}

type Work<T> = (open: () => Services) => T | Promise<T>;

/** Changes are announced at most this often, however fast results arrive. */
const ANNOUNCE_MS = 200;
const WATCH_MS = 1000;

const readersOf = (topics: Topic[]) =>
  (Object.keys(methods) as Method[]).filter((name) => methods[name].reads?.some((topic) => topics.includes(topic)));

/** Of a command. One that only writes files or settings has no need to wait for the database, and a restore waits by itself. */
function mayWrite(method: Method, input: unknown): boolean {
  const { changes = [] } = methods[method];
  if (changes.length > 0) return changes.some((topic) => topic !== 'models' && topic !== 'backups');
  return !/^(?:tasks|workspace)\./.test(method) && !Object.hasOwn(Object(input), 'out');
}

/** For a timer, where an error would end the process. The next call meets the fault, and reports it. */
function orElse<T>(look: () => T, otherwise: (error: unknown) => T): T {
  try {
    return look();
  } catch (error) {
    return otherwise(error);
  }
}

installBenchmarks();

export class Core {
  private services: Services | undefined;
  private readonly listeners = new Set<(event: ApiEvent) => void>();
  private readonly changed = new Set<Topic>();
  private readonly tasks = new Tasks((event) => this.emit(event));
  private watch: NodeJS.Timeout | undefined;
  private opened = false;
  private closed = false;
  /** Set by an app, which collects every run's batches while it is open. A command collects only its own. */
  collectsBatches = false;

  /** Set by an app, whose long calls in a large workspace then run in another process. A command has no other calls to answer. */
  startSecond: StartSecond | undefined;
  private readonly second = new SecondCore((event) => this.emit(event));

  /** Typed keys outlast a restore. */
  private readonly keys: Keys;
  private readonly home: Home;
  /** Set while the workspace is closed for a restore, or being closed after another process's. */
  private held: Promise<unknown> | undefined;

  constructor(private readonly options: CoreOptions) {
    installNetwork(options.systemProxy);
    this.keys = new Keys(options.vault ?? NO_VAULT);
    this.home = {
      folder: workspacePath(options.workspace),
      whileClosed: (work) => this.whileClosed(work),
      tasks: this.tasks,
      call: this.call,
    };
  }

  private readonly open = (): Services => {
    if (this.services) return this.services;
    if (this.closed) throw new AppError('cancelled', `${this.home.folder} has been closed.`);
    if (this.held) throw new AppError('busy', `${this.home.folder} is being restored. Try again in a moment.`);
    // A workspace whose drive was unplugged must not be made anew, and empty, in its place.
    if (this.opened && !isWorkspace(this.home.folder)) throw new DiskError('unreachable', this.home.folder);
    const store = openStore(this.home.folder, () => {
      throw new UpgradeDue();
    });
    this.opened = true;
    const media = new MediaService(store.cache, (sample, content) => store.datasets.firstContent(sample, content));
    const models = new ModelCatalog(
      new ConfigFile(store.folder, this.options.config),
      this.keys,
      logFolder(store.folder),
      new Revisions(store.revisions),
    );
    const engine = new Engine(store, media, () => this.announce(['runs']));
    const services: Services = {
      store,
      media,
      models,
      engine,
      batches: new BatchWatch(
        store,
        models,
        engine,
        (run) => resumeWaiting(services, run),
        () => this.announce(['runs']),
      ),
      gradebook: new Gradebook(store),
      downloads: new Downloads(store, this.keys, () => this.announce(['datasets', 'runs'])),
      emit: (event) => this.emit(event),
    };
    this.services = services;
    this.watchOthers(services);
    return services;
  };

  /** Notices what others do here: a write, a death in the middle of a run, an edit of the config, a backup, a restore, damage. */
  private watchOthers({ store, engine, models, batches }: Services): void {
    const changedAt = (path: string) => statOf(path)?.mtimeMs;
    const signs: [Topic[], () => unknown][] = [
      [
        ['datasets', 'runs', 'arena', 'curation'],
        () => [store.db.dataVersion, store.runs.running().map((run) => engine.status(run))],
      ],
      [['models'], () => changedAt(models.config.path)],
      [['backups'], () => [changedAt(backupsIn(store.folder)), store.db.isDamaged]],
    ];
    const look = () => signs.map(([, sign]) => JSON.stringify(orElse(sign, messageOf)));
    let seen = look();
    this.watch = setInterval(() => {
      this.dropIfReplaced();
      if (this.held) return;
      if (this.collectsBatches) orElse(() => batches.advanceAll(), messageOf);
      const now = look();
      for (const [index, [topics]] of signs.entries()) if (now[index] !== seen[index]) this.announce(topics);
      seen = now;
    }, WATCH_MS).unref();
  }

  /** Everything that was read before is forgotten, here and in every window. */
  private async whileClosed(work?: () => Promise<void>): Promise<void> {
    while (this.held) await this.held;
    const done = this.shut().then(work);
    this.held = done
      .catch(() => undefined)
      .then(() => {
        this.held = undefined;
        this.emit({ type: 'changed', topics: [...TOPICS] });
      });
    await this.held;
    return done;
  }

  private dropIfReplaced(): void {
    const isReplaced = () => this.services?.store.db.isReplaced;
    if (!this.held && orElse(isReplaced, (error) => faultOf(error) === 'damaged'))
      this.whileClosed().catch(() => undefined);
  }

  /** Opening is synchronous, and the backup before an upgrade is not. So `work` is started again after one. */
  private async withUpgrade<T>(work: Work<T>): Promise<T> {
    try {
      return await work(this.open);
    } catch (error) {
      if (!(error instanceof UpgradeDue)) throw error;
    }
    const open = await upgradeWorkspace(this.home.folder).then(
      () => this.open,
      (error) => () => {
        throw error;
      },
    );
    return work(open);
  }

  /** Runs `work` on the workspace as it now is, with the system's errors put in a user's words. */
  private async attempt<T>(work: Work<T>): Promise<T> {
    this.dropIfReplaced();
    while (this.held) await this.held;
    try {
      return await this.withUpgrade(work);
    } catch (error) {
      throw explained(error, (error as NodeJS.ErrnoException | undefined)?.path ?? this.home.folder);
    }
  }

  private emit(event: CoreEvent): void {
    const sent = event.type === 'changed' ? { ...event, stale: readersOf(event.topics) } : event;
    for (const listener of this.listeners) listener(sent);
  }

  private announce(topics: Topic[]): void {
    if (this.changed.size === 0) {
      setTimeout(() => {
        const gathered = [...this.changed];
        this.changed.clear();
        this.emit({ type: 'changed', topics: gathered });
      }, ANNOUNCE_MS).unref();
    }
    for (const topic of topics) this.changed.add(topic);
  }

  /** For a method and input that come from outside, and so are checked here. */
  async handle(method: string, input: unknown): Promise<unknown> {
    if (!Object.hasOwn(methods, method)) throw new AppError('input', `There is no method "${method}".`);
    const spec: MethodSpec = methods[method as Method];
    const parsed = spec.input.safeParse(input);
    if (!parsed.success) throw invalidInput(parsed.error);
    const { startSecond, home, options } = this;
    if (method === 'tasks.cancel') this.second.cancel(input);
    const isLong = (open: () => Services) => isLarge(open().store, spec.dataPaths?.(parsed.data));
    const output = await (startSecond && spec.long && (await this.attempt(isLong).catch(() => false))
      ? this.second.handle(method, input, (emit) =>
          startSecond({ workspace: home.folder, config: options.config }, emit),
        )
      : this.tasks.run(spec.task, () => this.attempt((open) => this.answer(method as Method, parsed.data, open))));
    if (spec.changes?.length) this.emit({ type: 'changed', topics: spec.changes });
    return output ?? null;
  }

  /** Neither long reading nor another process's write may hold this thread. */
  private async answer(method: Method, input: unknown, open: () => Services): Promise<unknown> {
    const handle = () => handlers[method](input as never, open, this.home);
    if (methods[method].reads) return interruptible<unknown>(handle);
    if (mayWrite(method, input)) await this.services?.store.db.writable();
    return handle();
  }

  readonly call = ((method, input) => this.handle(method, input)) as Call;

  async media(pathname: string): Promise<MediaBody> {
    return this.attempt((open) => resolveMedia(open(), pathname));
  }

  /** Returns the way to stop listening. */
  listen(listener: (event: ApiEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  private async shut(): Promise<void> {
    const { services } = this;
    clearInterval(this.watch);
    this.tasks.cancel();
    await this.second.close();
    await services?.batches.close();
    await services?.engine.close();
    this.services = undefined;
    services?.media.close();
    services?.models.close();
    services?.store.db.close();
  }

  /** Pauses the runs under way, so that they can be resumed. */
  async close(): Promise<void> {
    while (this.held) await this.held;
    await this.shut();
    this.closed = true;
  }
}
