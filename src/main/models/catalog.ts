// Turns a name into a model that can be called, or into the reason why it cannot.
import { basename, dirname, join, resolve } from 'node:path';
import { AppError, messageOf } from '../../shared/errors';
import type { KeySource, ModelInfo, ModelList } from '../../shared/models';
import type { ModelForm } from '../../shared/models-api';
import type { ModelIdentity } from '../../shared/runs';
import { some } from '../../shared/text';
import { hashOf } from '../formats/hash';
import { diskFile, isFile } from '../formats/source';
import { safeName } from '../formats/write';
import { BASELINES } from './builtin/baselines';
import { type ConfigFile, keyVariable, type ModelEntry, VARIABLE } from './config';
import { writtenServers } from './entry';
import type { Keys } from './keys';
import type { Model } from './model';
import { openAiGenerate } from './openai';
import { PythonModel, type PythonOptions } from './python/model';
import { priceOf, type Terms, termsOf } from './terms';

const OPENAI_TYPES = ['oai', 'qwenvl_oai'];
const OPENAI_SERVER = 'https://api.openai.com/v1';
const DEFAULT_CONCURRENCY = 4;
const BASELINE_PREFIX = 'baseline-';

const BLANK: ModelEntry = { model_type: 'oai', temperature: 0, timeout: 300, max_retries: 0 };

const LOAD_SECONDS = 1800;
const LOG_SHOWN = 40_000;

export class ModelCatalog {
  private readonly loaded = new Map<string, { key: string; model: PythonModel }>();

  constructor(
    readonly config: ConfigFile,
    private readonly keys: Keys,
    private readonly logFolder: string,
  ) {}

  private entries(): Map<string, ModelEntry | AppError> {
    const entries = this.config.read().models;
    for (const model of BASELINES.keys()) {
      if (!entries.has(BASELINE_PREFIX + model))
        entries.set(BASELINE_PREFIX + model, { ...BLANK, model_type: 'builtin', model });
    }
    return entries;
  }

  has(name: string): boolean {
    return this.entries().has(name);
  }

  private entry(name: string): ModelEntry {
    const entries = this.entries();
    const entry = entries.get(name);
    if (entry instanceof AppError) throw entry;
    if (entry) return entry;
    throw new AppError(
      'config',
      `There is no model "${name}". Add it on the Models screen or in ${this.config.path}, or use one of: ${some([...entries.keys()], 12)}.`,
    );
  }

  private place(name: string): string {
    return `"${name}" in ${this.config.path}`;
  }

  private expand(name: string, field: string, value: string): string {
    return value.replace(VARIABLE, (_, variable: string, fallback?: string) => {
      const found = process.env[variable] || fallback;
      if (found === undefined)
        throw new AppError(
          'config',
          `The environment variable ${variable} is not set, and ${field} of ${this.place(name)} needs it. Set it and start again.`,
        );
      return found;
    });
  }

  private server(name: string, address: string | null | undefined): string {
    const server = this.expand(name, 'model_server', address || OPENAI_SERVER)
      .trim()
      .replace(/(?:\/chat\/completions)?\/*$/, '');
    const url = URL.parse(server);
    if (url && /^https?:$/.test(url.protocol) && !url.username && !url.search) return server;
    throw new AppError(
      'config',
      `model_server of ${this.place(name)} must be an address like http://127.0.0.1:8000/v1, with no password or query in it.`,
    );
  }

  /** A typed key belongs to one model on one server, so that editing the address never sends it elsewhere. */
  private keyId(name: string, entry: ModelEntry): string {
    return `${name} ${new URL(this.server(name, writtenServers(entry)[0])).origin}`;
  }

  private async key(name: string, entry: ModelEntry): Promise<{ key?: string; source: KeySource }> {
    const typed = await this.keys.find(this.keyId(name, entry));
    if (typed) return typed;
    const variable = keyVariable(entry);
    if (variable)
      return process.env[variable]?.trim()
        ? { key: process.env[variable].trim(), source: 'variable' }
        : { source: 'unset' };
    const written = entry.api_key && this.expand(name, 'api_key', entry.api_key).trim();
    return written ? { key: written, source: 'file' } : { source: 'none' };
  }

  /** Only the config names code to run. */
  private pythonOptions(name: string, entry: ModelEntry): PythonOptions {
    const besideConfig = (path: string) => resolve(dirname(this.config.path), path);
    const module = besideConfig(this.expand(name, 'module', entry.module ?? ''));
    if (!isFile(module))
      throw new AppError(
        'config',
        `module of ${this.place(name)} must name a Python file, relative to the config. There is none at ${module}.`,
      );
    const python = this.expand(name, 'python', entry.python ?? (process.platform === 'win32' ? 'python' : 'python3'));
    return {
      ...{
        module,
        className: entry.class ?? basename(module, '.py'),
        python: /[\\/]/.test(python) ? besideConfig(python) : python,
      },
      ...{
        place: this.place(name),
        logFile: this.logFile(name),
        timeoutSeconds: entry.timeout,
        loadSeconds: entry.load_timeout ?? LOAD_SECONDS,
        cutClips: entry.cut_clips ?? false,
      },
    };
  }

  private logFile(name: string): string {
    return join(this.logFolder, `${safeName(name)}.log`);
  }

  /** The end of what a Python model has printed. */
  log(name: string): string {
    return isFile(this.logFile(name))
      ? Buffer.from(diskFile(this.logFile(name)).bytes().subarray(-LOG_SHOWN)).toString()
      : '';
  }

  /** The process outlives a run, since loading can take minutes. It is replaced when its settings or its file change. */
  private pythonModel(name: string, entry: ModelEntry, identity: ModelIdentity): Model['generate'] {
    const options = this.pythonOptions(name, entry);
    const key = hashOf([options, identity]);
    return (request, context) => {
      const known = this.loaded.get(name);
      if (known?.key !== key) known?.model.stop();
      const current = known?.key === key ? known : { key, model: new PythonModel(options) };
      this.loaded.set(name, current);
      return current.model.generate(request, context);
    };
  }

  /** Frees what the Python models hold. */
  close(): void {
    for (const { model } of this.loaded.values()) model.stop();
  }

  /** Needs no key, so a run can be planned without one. */
  identity(name: string): ModelIdentity {
    const entry = this.entry(name);
    const model = this.expand(name, 'model', entry.model ?? name);
    if (entry.model_type === 'builtin') {
      const baseline = model.replace(BASELINE_PREFIX, '');
      if (BASELINES.has(baseline)) return { type: 'builtin', model: baseline };
      throw new AppError('config', `model of ${this.place(name)} must be one of: ${[...BASELINES.keys()].join(', ')}.`);
    }
    if (entry.model_type === 'python') {
      const { module, className, cutClips } = this.pythonOptions(name, entry);
      return {
        type: 'python',
        model: className,
        parameters: { source: hashOf(diskFile(module).text()).slice(0, 12), cut_clips: cutClips },
      };
    }
    if (!OPENAI_TYPES.includes(entry.model_type)) {
      throw new AppError(
        'config',
        `model_type of ${this.place(name)} is "${entry.model_type}", which this version cannot call. Use "oai" with an OpenAI-compatible address.`,
      );
    }
    const server = this.server(name, writtenServers(entry)[0]);
    // OpenAI's reasoning models refuse max_tokens, while Ollama and LM Studio know no other name.
    const capField = entry.max_completion_tokens || server === OPENAI_SERVER ? 'max_completion_tokens' : 'max_tokens';
    const own = Object.entries({
      temperature: entry.temperature,
      [capField]: entry.max_completion_tokens ?? entry.max_tokens,
    });
    return {
      type: 'oai',
      model,
      server,
      parameters: { ...Object.fromEntries(own.filter(([, value]) => typeof value === 'number')), ...entry.extra_body },
    };
  }

  /** Needs no key either. */
  terms(name: string): Terms {
    return termsOf(this.entry(name), this.identity(name).model, this.place(name));
  }

  async open(name: string): Promise<Model> {
    const entry = this.entry(name);
    const identity = this.identity(name);
    const common = {
      name,
      identity,
      maxRetries: entry.max_retries ?? 3,
      concurrency: entry.concurrency ?? DEFAULT_CONCURRENCY,
    };
    const baseline = identity.type === 'builtin' ? BASELINES.get(identity.model) : undefined;
    if (baseline) return { ...common, price: { input: 0, output: 0 }, generate: baseline.generate };
    if (identity.type === 'python')
      return {
        ...common,
        readsFiles: true,
        concurrency: 1,
        price: { input: 0, output: 0 },
        generate: this.pythonModel(name, entry, identity),
      };
    const { key, source } = await this.key(name, entry);
    const place = this.place(name);
    if (source === 'unset') {
      throw new AppError(
        'config',
        `The environment variable ${keyVariable(entry)} is not set, and ${place} takes its key from it. Set it and start again, or type the key on the Models screen.`,
      );
    }
    if (key && /[^\x21-\x7e]/.test(key))
      throw new AppError('config', `The key of ${place} holds a space or an unusual character. Copy it again.`);
    const { model, server = OPENAI_SERVER, parameters = {} } = identity;
    return {
      ...common,
      price: priceOf(entry),
      generate: openAiGenerate({ place, server, model, key, parameters, timeoutSeconds: entry.timeout }),
    };
  }

  save(form: ModelForm, isNew: boolean): void {
    if (isNew && this.has(form.name))
      throw new AppError('input', `There is already a model named "${form.name}". Choose another name.`);
    this.server(form.name, form.server);
    this.config.save(form);
  }

  setKey(name: string, key: string | null, keep: boolean): Promise<void> {
    return this.keys.set(this.keyId(name, this.entry(name)), key, keep);
  }

  private async info(name: string, found: ModelEntry | AppError): Promise<ModelInfo> {
    const entry = found instanceof AppError ? BLANK : found;
    const baseline =
      entry.model_type === 'builtin' ? BASELINES.get((entry.model ?? name).replace(BASELINE_PREFIX, '')) : undefined;
    return {
      name,
      type: entry.model_type,
      model: entry.model ?? entry.module ?? name,
      server: writtenServers(entry)[0] ?? OPENAI_SERVER,
      keyVariable: keyVariable(entry),
      temperature: entry.temperature,
      maxTokens: entry.max_completion_tokens ?? entry.max_tokens ?? null,
      concurrency: entry.concurrency ?? null,
      inputPrice: entry.price?.input ?? null,
      outputPrice: entry.price?.output ?? null,
      baseline: baseline ? { about: baseline.about, role: baseline.role } : null,
      key: await this.key(name, entry).then(
        ({ source }) => source,
        (): KeySource => 'none',
      ),
      problem: await this.open(name).then(() => null, messageOf),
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
