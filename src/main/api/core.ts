// The one core behind the desktop app, the web host and the command line.
import { join } from 'node:path';
import { type ApiEvent, type Call, inputs, type Method, type Topic } from '../../shared/api';
import { AppError } from '../../shared/errors';
import { Gradebook } from '../benchmarks/evaluation/gradebook';
import type { Services } from '../benchmarks/services';
import { MediaService } from '../media/service';
import { ModelCatalog } from '../models/catalog';
import { ConfigFile } from '../models/config';
import { Keys, type KeyVault, NO_VAULT } from '../models/keys';
import { Engine } from '../runs/engine';
import { workspacePath } from '../store/location';
import { Store } from '../store/store';
import { CHANGES, handlers } from './handlers/index';
import { type MediaBody, resolveMedia } from './media-files';

export interface CoreOptions {
  workspace?: string;
  config?: string;
  vault?: KeyVault;
}

/** Changes are announced at most this often, however fast results arrive. */
const ANNOUNCE_MS = 200;
const WATCH_MS = 1000;

export class Core {
  private services: Services | undefined;
  private readonly listeners = new Set<(event: ApiEvent) => void>();
  private readonly changed = new Set<Topic>();
  private watch: NodeJS.Timeout | undefined;

  constructor(private readonly options: CoreOptions) {}

  private readonly open = (): Services => {
    if (this.services) return this.services;
    const store = new Store(workspacePath(this.options.workspace));
    const media = new MediaService(store.cache);
    const models = new ModelCatalog(
      new ConfigFile(store.folder, this.options.config),
      new Keys(this.options.vault ?? NO_VAULT),
      join(store.folder, 'logs'),
    );
    const engine = new Engine(store, media, () => this.announce(['runs']));
    this.services = {
      store,
      media,
      models,
      engine,
      gradebook: new Gradebook(store),
      emit: (event) => this.emit(event),
    };
    this.watchOthers(store, engine);
    return this.services;
  };

  /** Notices what another process does in this workspace: its writes, and its death in the middle of a run. */
  private watchOthers(store: Store, engine: Engine): void {
    const look = () =>
      JSON.stringify([store.db.pragma('data_version'), store.runs.running().map((run) => engine.status(run))]);
    let seen = look();
    this.watch = setInterval(() => {
      const now = look();
      if (now !== seen) this.announce(['datasets', 'runs']);
      seen = now;
    }, WATCH_MS).unref();
  }

  private emit(event: ApiEvent): void {
    for (const listener of this.listeners) listener(event);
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
    if (!Object.hasOwn(inputs, method)) throw new AppError('input', `There is no method "${method}".`);
    const parsed = inputs[method as Method].safeParse(input);
    if (!parsed.success) {
      const [issue] = parsed.error.issues;
      throw new AppError(
        'input',
        issue?.message.endsWith('.') ? issue.message : `${issue?.path.join('.') || method}: ${issue?.message}.`,
      );
    }
    const output = await handlers[method as Method](parsed.data as never, this.open);
    const topics = CHANGES[method as Method];
    if (topics) this.emit({ type: 'changed', topics });
    return output ?? null;
  }

  readonly call = ((method, input) => this.handle(method, input)) as Call;

  async media(pathname: string): Promise<MediaBody> {
    return resolveMedia(this.open(), pathname);
  }

  /** Returns the way to stop listening. */
  listen(listener: (event: ApiEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Pauses the runs under way, so that they can be resumed. */
  async close(): Promise<void> {
    clearInterval(this.watch);
    await this.services?.engine.close();
    this.services?.media.close();
    this.services?.models.close();
    this.services?.store.db.close();
  }
}
