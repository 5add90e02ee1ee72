// Turns a name into a model that can be called, or into the reason why it cannot.

import { dirname, join } from 'node:path';
import { AppError, messageOf, toResult } from '../../shared/errors';
import type { KeySource, ListedModel, ModelInfo, ModelList } from '../../shared/models';
import type { ServerForm } from '../../shared/models-api';
import type { ModelIdentity } from '../../shared/runs';
import { type Templates, templatesOf } from '../../shared/templates';
import { some } from '../../shared/text';
import { hashOf } from '../formats/hash';
import { diskFile, isFile } from '../formats/source';
import { safeName } from '../formats/write';
import type { Facts } from '../store/model-revisions';
import { type BatchSupport, batchSupport } from './batch/client';
import { BASELINES } from './builtin/baselines';
import { capabilitiesOf, type ModelCapabilities } from './capabilities';
import type { ConfigFile } from './config';
import { keyVariable, type ModelEntry } from './entry';
import { BLANK, changesFor, formOf, pythonFormOf, withChanges } from './forms';
import type { Keys } from './keys';
import { CallError, type Model } from './model';
import { findKey, keyFor, keyId } from './model-key';
import { mayHaveLostInput } from './ollama';
import { listedRates } from './prices';
import { isCutByDefault, PythonModel } from './python/model';
import { asOnTerminal } from './python/process';
import { USUAL_RETRIES } from './rate-limiter';
import { RefusedParameters } from './refused-parameters';
import type { Revisions } from './revisions';
import { keysAmong, Secrets, shownAddress } from './secrets';
import { listModels, ServedModel } from './served';
import { DEFAULT_CONCURRENCY, type ServedSettings, Settings } from './settings';
import { impliedEntry, type LocalSettings, localFormOf, localSettings } from './transformers/entry';
import { assertSetUp, isSetUp, LocalModels } from './transformers/local-models';
import { fileFacts, serverFacts } from './weights';

const BASELINE_PREFIX = 'baseline-';
const LOG_SHOWN = 40_000;

export class ModelCatalog {
  private readonly loaded = new Map<string, { key: string; model: PythonModel }>();
  private readonly served = new Map<string, { key: string; model: ServedModel }>();
  private readonly local = new LocalModels(
    (name) => this.logFile(name),
    () => this.secrets(),
  );

  /** Whether Ollama answered at an address when it was last asked. */
  private readonly ollamaAt = new Map<string, boolean>();

  constructor(
    readonly config: ConfigFile,
    private readonly keys: Keys,
    private readonly logFolder: string,
    readonly revisions: Revisions,
  ) {}

  entries(): Map<string, ModelEntry | AppError> {
    const entries = this.config.read().models;
    for (const model of BASELINES.keys()) {
      if (!entries.has(BASELINE_PREFIX + model))
        entries.set(BASELINE_PREFIX + model, { ...BLANK, model_type: 'builtin', model, max_retries: 0 });
    }
    return entries;
  }

  has(name: string): boolean {
    return this.entries().has(name) || impliedEntry(name) !== undefined;
  }

  private settings(name: string): Settings {
    const entries = this.entries();
    const entry = entries.get(name) ?? impliedEntry(name);
    if (entry instanceof AppError) throw entry;
    if (entry) return new Settings(name, entry, this.config.path);
    throw new AppError(
      'config',
      `There is no model "${name}". Add it on the Models screen, with "framejudge models add", or in ${this.config.path}; or name a checkpoint, as in hf:OWNER/NAME; or use one of: ${some([...entries.keys()], 12)}.`,
    );
  }

  /** Undefined for a model of another kind. */
  localSettings(name: string): LocalSettings | undefined {
    const settings = this.settings(name);
    return settings.entry.model_type === 'transformers' ? localSettings(settings) : undefined;
  }

  /** Throws `needs-setup` for a model on this computer that lacks its weights or its environment. */
  assertSetUp(names: (string | null | undefined)[]): void {
    for (const local of names.map((name) => name && this.localSettings(name))) if (local) assertSetUp(local);
  }

  /** Every key that the config holds or names, since a Python model can read them all. */
  secrets(): Secrets {
    const entries = [...this.entries().values()].flatMap((entry) => (entry instanceof AppError ? [] : entry));
    return new Secrets(
      entries.flatMap((entry) => [
        entry.api_key ?? undefined,
        process.env[keyVariable(entry) ?? /\$\{(\w+)/.exec(entry.api_key ?? '')?.[1] ?? ''],
        ...keysAmong(entry.extra_body),
      ]),
    );
  }

  logFile(name: string): string {
    return join(this.logFolder, `${safeName(name)}.log`);
  }

  /** The end of what a Python model has printed. */
  log(name: string): string {
    const file = this.logFile(name);
    return isFile(file) ? asOnTerminal(Buffer.from(diskFile(file).bytes().subarray(-LOG_SHOWN)).toString()) : '';
  }

  /** The process outlives a run, since loading can take minutes. It is replaced when its settings or its file change. */
  private pythonModel(settings: Settings, identity: ModelIdentity): Model['generate'] {
    const { name } = settings;
    const options = settings.python(this.logFile(name));
    const key = hashOf([options, identity]);
    const secrets = this.secrets();
    const onFiles = (files: string[]) => {
      if (!this.revisions.add(name, identity, fileFacts(dirname(options.module), files)))
        throw new CallError(
          'fatal',
          `The code or the weights of "${name}" changed during the run, and one run never mixes two. Start a new run.`,
        );
    };
    return (request, context) => {
      const known = this.loaded.get(name);
      if (known?.key !== key) known?.model.stop();
      const current = known?.key === key ? known : { key, model: new PythonModel({ ...options, secrets }, onFiles) };
      this.loaded.set(name, current);
      return secrets.hideIn(current.model.generate(request, context));
    };
  }

  /** Ollama is also recognised where the entry does not name it. */
  private servedSettings(settings: Settings): ServedSettings {
    const served = settings.served();
    const isOllama = served.provider === 'chat' && served.servers.some((server) => this.ollamaAt.get(server));
    return isOllama ? { ...served, provider: 'ollama' } : served;
  }

  /** False too for a model that the config no longer has. */
  isOllama(name: string): boolean {
    try {
      return this.servedSettings(this.settings(name)).provider === 'ollama';
    } catch (error) {
      if (error instanceof AppError) return false;
      throw error;
    }
  }

  /** One for all runs, since they share the server's rate limit. */
  private async servedModel(settings: Settings): Promise<ServedModel> {
    const served = this.servedSettings(settings);
    const apiKey = await keyFor(this.keys, settings);
    const key = hashOf([served, apiKey]);
    const known = this.served.get(settings.name);
    if (known?.key === key) return known.model;
    const file = join(dirname(this.logFolder), 'refused-parameters.json');
    const model = new ServedModel(
      served,
      apiKey,
      new RefusedParameters(file, hashOf(served.identity), served.options.parameters),
    );
    this.served.set(settings.name, { key, model });
    return model;
  }

  /** Frees what the Python models hold. */
  close(): void {
    for (const { model } of this.loaded.values()) model.stop();
    this.local.close();
  }

  private identityOf(settings: Settings): ModelIdentity {
    return this.revisions.current(settings.name, this.configured(settings));
  }

  private configured(settings: Settings): ModelIdentity {
    const type = settings.entry.model_type;
    if (type === 'builtin') {
      const baseline = settings.model().replace(BASELINE_PREFIX, '');
      if (BASELINES.has(baseline)) return { type, model: baseline };
      throw new AppError(
        'config',
        `model of ${settings.location} must be one of: ${[...BASELINES.keys()].join(', ')}.`,
      );
    }
    if (type === 'transformers') return this.local.identity(localSettings(settings));
    if (type !== 'python') return settings.served().identity;
    const { module, className, cutClips } = settings.python(this.logFile(settings.name));
    return {
      type,
      model: className,
      parameters: { source: hashOf(diskFile(module).text()).slice(0, 12), cut_clips: cutClips },
    };
  }

  private async factsOf(settings: Settings, identity: ModelIdentity, asksServer: boolean): Promise<Facts> {
    const { name } = settings;
    if (identity.type === 'python')
      return fileFacts(dirname(settings.python(this.logFile(name)).module), this.revisions.factNames(name, identity));
    if (identity.type === 'transformers') return this.local.refresh(localSettings(settings));
    if (!asksServer || !identity.server) return {};
    const { provider, options, servers } = settings.served();
    if ((provider !== 'chat' && provider !== 'ollama') || settings.isHosted()) return {};
    const key = await keyFor(this.keys, settings).catch(() => undefined);
    const each = await Promise.all(servers.map((server) => serverFacts({ ...options, server, key })));
    for (const [index, { isOllama }] of each.entries())
      if (isOllama !== undefined) this.ollamaAt.set(servers[index] as string, isOllama);
    return each.find(({ facts }) => Object.keys(facts).length > 0)?.facts ?? {};
  }

  /** Looks at which weights or code are behind these models now, so that their identities say so. */
  async refresh(names: (string | null | undefined)[], asksServers = true): Promise<void> {
    for (const name of new Set(names.filter((name) => typeof name === 'string'))) {
      const settings = this.settings(name);
      const facts = await this.factsOf(settings, this.configured(settings), asksServers);
      // A local model's device is known only now.
      this.revisions.observe(name, this.configured(settings), facts);
    }
  }

  /** Needs no key, so a run can be planned without one. */
  identity(name: string): ModelIdentity {
    return this.identityOf(this.settings(name));
  }

  /** Needs no key either. */
  capabilities(name: string): ModelCapabilities {
    const settings = this.settings(name);
    return capabilitiesOf(settings.entry, this.configured(settings).model, settings.location);
  }

  batchSupport(name: string): BatchSupport {
    const settings = this.settings(name);
    if (!this.configured(settings).server) return undefined;
    const { provider, options } = settings.served();
    return batchSupport(provider, options);
  }

  /** They are no part of its identity, since they are sent only when it answers, and never when it judges. */
  prompts(name: string): { system: string | undefined; templates: Templates; location: string } {
    const { entry, location } = this.settings(name);
    return { system: entry.system_prompt ?? undefined, templates: templatesOf(entry.prompt_template), location };
  }

  private async openAs(settings: Settings): Promise<Model> {
    const { name, entry, location } = settings;
    const identity = this.identityOf(settings);
    const { price, readsFiles, maxOutput, takesSeveralMedia } = capabilitiesOf(entry, identity.model, location);
    const maxRetries = entry.max_retries ?? USUAL_RETRIES;
    const common = { name, identity, price, readsFiles, maxOutput, takesSeveralMedia, maxRetries };
    const baseline = identity.type === 'builtin' ? BASELINES.get(identity.model) : undefined;
    if (baseline)
      return { ...common, concurrency: entry.concurrency ?? DEFAULT_CONCURRENCY, generate: baseline.generate };
    if (identity.type === 'python')
      return {
        ...common,
        concurrency: 1,
        cutsWindow: (request) => isCutByDefault(request, entry.cut_clips ?? false),
        generate: this.pythonModel(settings, identity),
      };
    if (identity.type === 'transformers') {
      const isUnchanged = (facts: Facts) => this.revisions.add(name, identity, facts);
      return {
        ...common,
        concurrency: 1,
        generate: this.local.generate(localSettings(settings), identity.revision, isUnchanged),
      };
    }
    const { rateLimiter, generate, batch } = await this.servedModel(settings);
    const { provider, concurrency } = this.servedSettings(settings);
    const distrusts = provider === 'ollama' ? mayHaveLostInput : undefined;
    return { ...common, concurrency, rateLimiter, generate, distrusts, batch };
  }

  /** Without `refresh`, its identity is as it was last seen. */
  async open(name: string, refresh = true): Promise<Model> {
    this.assertSetUp([name]);
    if (refresh) await this.refresh([name]);
    return this.openAs(this.settings(name));
  }

  /** For a connection test: the model at each of its addresses, with its refused parameters tried anew. */
  async openEach(name: string): Promise<Model[]> {
    const settings = this.settings(name);
    const model = await this.open(name, settings.entry.model_type === 'transformers');
    if (!model.identity.server) return [model];
    const served = await this.servedModel(settings);
    served.refusedParameters.forget();
    return settings
      .servers()
      .map((server) => ({ ...model, identity: { ...model.identity, server }, generate: served.at(server) }));
  }

  /** What a server offers: that of a saved model, or the one in a form that is still being filled in. */
  async offered(name: string, form?: ServerForm, key?: string): Promise<ListedModel[]> {
    const saved = this.config.entry(name);
    const changes = form && changesFor({ ...formOf(name, saved ?? BLANK), ...form }, saved);
    const settings = changes ? new Settings(name, withChanges(saved, changes), this.config.path) : this.settings(name);
    if (['python', 'transformers', 'builtin'].includes(settings.entry.model_type))
      throw new AppError('input', `"${name}" has no server to ask. Name a model that has one.`);
    return listModels(settings.served(), await keyFor(this.keys, settings, key));
  }

  setKey(name: string, key: string | null, keep: boolean): Promise<void> {
    return this.keys.set(keyId(this.settings(name)), key, keep);
  }

  private async info(name: string, found: ModelEntry | AppError): Promise<ModelInfo> {
    const entry = found instanceof AppError ? BLANK : found;
    const settings = new Settings(name, entry, this.config.path);
    const type = entry.model_type;
    const baseline = type === 'builtin' ? BASELINES.get((entry.model ?? name).replace(BASELINE_PREFIX, '')) : undefined;
    const form = formOf(name, entry);
    const setUp = await toResult(() => type === 'transformers' && isSetUp(localSettings(settings)));
    return {
      ...form,
      server: shownAddress(form.server),
      moreServers: form.moreServers.map(shownAddress),
      type,
      listedPrice: found instanceof AppError ? null : listedRates(form),
      python: type === 'python' ? pythonFormOf(name, entry) : null,
      local: type === 'transformers' ? { ...localFormOf(name, entry), isSetUp: setUp.ok && setUp.value } : null,
      baseline: baseline ? { about: baseline.about, role: baseline.role } : null,
      key: await findKey(this.keys, settings).then(
        ({ source }) => source,
        (): KeySource => 'none',
      ),
      unreadable: found instanceof AppError,
      problem:
        found instanceof AppError
          ? found.message
          : !setUp.ok
            ? setUp.error.message
            : await this.openAs(settings).then(() => null, messageOf),
    };
  }

  async list(): Promise<ModelList> {
    const { activeModel, judgeModel } = this.config.read();
    const models = await Promise.all([...this.entries()].map(([name, entry]) => this.info(name, entry)));
    return {
      file: this.config.path,
      models,
      activeModel,
      judgeModel,
      cannotKeepKeys: await this.keys.vault.obstacle(),
    };
  }
}
