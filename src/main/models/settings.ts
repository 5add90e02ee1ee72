// An entry of the config with its variables expanded and its defaults filled in, or the reason why it cannot be.
import { basename, dirname, resolve } from 'node:path';
import { AppError } from '../../shared/errors';
import { PRESETS } from '../../shared/models-presets';
import type { ModelIdentity } from '../../shared/runs';
import { isFile } from '../formats/source';
import { capabilitiesOf, writtenBox } from './capabilities';
import { VARIABLE } from './config';
import { keyVariable, type ModelEntry, presetOf, writtenServers } from './entry';
import type { PythonOptions } from './python/model';
import type { RateLimits } from './rate-limiter';
import { FIRST_WAIT_MS } from './retry';
import type { ServerOptions } from './server-options';

export interface ServedSettings {
  provider: 'chat' | 'anthropic' | 'gemini' | 'ollama';
  identity: ModelIdentity;
  servers: string[];
  /** With the first server. */
  options: Omit<ServerOptions, 'key'>;
  rateLimits: RateLimits;
  concurrency: number;
}

export const DEFAULT_CONCURRENCY = 4;
const SERVED_TYPES = ['oai', 'qwenvl_oai', 'azure', 'claude', 'gemini'];
const HOSTED = ['openai', 'azure', 'anthropic', 'gemini', 'openrouter'] as const;
const OLLAMA_PORT = '11434';
export const LOAD_SECONDS = 1800;

export class Settings {
  /** Says where the entry is, for messages. */
  readonly location: string;

  constructor(
    readonly name: string,
    readonly entry: ModelEntry,
    readonly configPath: string,
  ) {
    this.location = name ? `"${name}" in ${configPath}` : 'the new model';
  }

  private fault(field: string, problem: string): AppError {
    return new AppError('config', `${field} of ${this.location} ${problem}`);
  }

  expand(field: string, value: string): string {
    return value.replace(VARIABLE, (_, variable: string, fallback?: string) => {
      const found = process.env[variable] || fallback;
      if (found === undefined)
        throw new AppError(
          'config',
          `The environment variable ${variable} is not set, and ${field} of ${this.location} needs it. Set it and start again.`,
        );
      return found;
    });
  }

  model(): string {
    return this.expand('model', this.entry.model ?? this.name);
  }

  private address(written: string): string {
    const server = this.expand('model_server', written)
      .trim()
      .replace(/(?:\/chat\/completions)?\/*$/, '');
    const url = URL.parse(server);
    if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search) return server;
    throw this.fault(
      'model_server',
      'must be an address like http://127.0.0.1:8000/v1, with no password or query in it.',
    );
  }

  servers(): [string, ...string[]] {
    const [first = PRESETS[presetOf(this.entry)].server, ...more] = writtenServers(this.entry);
    if (!first) throw this.fault('model_server', 'is missing. Give the address of the server.');
    return [this.address(first), ...more.map((server) => this.address(server))];
  }

  /** The provider's usual variable stands in only where the entry names that provider, and all calls go to it. */
  keyVariable(): string | null {
    const { entry } = this;
    const named = keyVariable(entry);
    if (named || entry.api_key) return named;
    const { type, server, keyVariable: usual = null } = PRESETS[presetOf(entry)];
    const isProvider = this.servers().every(
      (address) => new URL(address).origin === (server && new URL(server).origin),
    );
    return isProvider && (entry.preset || type !== 'oai') ? usual : null;
  }

  /** At a provider's own address, where a model's name stands for its weights. */
  isHosted(): boolean {
    const origin = (server: string | undefined) => URL.parse(server ?? '')?.origin;
    const [server] = this.servers();
    return HOSTED.some(
      (preset) => presetOf(this.entry) === preset || origin(PRESETS[preset].server) === origin(server),
    );
  }

  private provider(server: string): ServedSettings['provider'] {
    if (this.entry.model_type === 'claude') return 'anthropic';
    const preset = presetOf(this.entry);
    if (preset === 'ollama' || (preset === 'custom' && new URL(server).port === OLLAMA_PORT)) return 'ollama';
    // Gemini is also served in OpenAI's form: by Google under /openai, and by gateways under /v1.
    const compatible = server.endsWith('/openai') || (server.endsWith('/v1') && !server.includes('.googleapis.com/'));
    return this.entry.model_type === 'gemini' && !compatible ? 'gemini' : 'chat';
  }

  private parameters(server: string): Record<string, unknown> {
    const { entry } = this;
    // OpenAI's reasoning models refuse max_tokens, while Ollama and LM Studio know no other name, and say nothing.
    const oldNameOnly = entry.preset === 'ollama' || entry.preset === 'lmstudio';
    const newName = entry.preset === 'openai' || entry.model_type === 'azure' || server === PRESETS.openai.server;
    const capField = !oldNameOnly && (newName || entry.max_completion_tokens) ? 'max_completion_tokens' : 'max_tokens';
    const named = Object.entries({
      temperature: entry.temperature,
      [capField]: entry.max_completion_tokens ?? entry.max_tokens,
      reasoning_effort: entry.reasoning_effort,
    });
    return {
      ...Object.fromEntries(named.filter(([, value]) => value !== null && value !== undefined)),
      ...entry.extra_body,
    };
  }

  served(): ServedSettings {
    const { entry, location } = this;
    if (!SERVED_TYPES.includes(entry.model_type))
      throw this.fault(
        'model_type',
        `is "${entry.model_type}". Use one of: ${SERVED_TYPES.join(', ')}, transformers, python, builtin.`,
      );
    const preset = presetOf(entry);
    const { type, label, clipPart, concurrency = DEFAULT_CONCURRENCY } = PRESETS[preset];
    const servers = this.servers();
    const [server] = servers;
    const provider = this.provider(server);
    if (entry.send_clips && (!clipPart || (clipPart === 'native' && provider === 'chat')))
      throw this.fault('send_clips', `cannot be used: ${label} takes no video at this address. Turn it off.`);
    const model = this.model();
    const parameters = this.parameters(server);
    const clips = entry.send_clips ? { fps: (provider === 'gemini' && entry.video_fps) || undefined } : undefined;
    const imageDetail = (provider === 'chat' && entry.image_detail) || undefined;
    const shown = {
      ...(clips && { send_clips: true, ...(clips.fps && { video_fps: clips.fps }) }),
      ...(imageDetail && { detail: imageDetail }),
    };
    return {
      provider,
      identity: { type, model, server, parameters: { ...parameters, ...shown } },
      servers,
      options: {
        location,
        server,
        model,
        parameters,
        preset,
        clips,
        imageDetail,
        timeoutSeconds: entry.timeout,
        apiVersion: entry.api_version ? this.expand('api_version', entry.api_version) : undefined,
        promptCache: entry.prompt_cache !== false,
        exactPixels: writtenBox(entry)?.scale === 'pixels',
      },
      rateLimits: {
        maxRetries: entry.max_retries,
        firstWaitMs: entry.retry_wait ? 1000 * entry.retry_wait : FIRST_WAIT_MS,
        warmsCache: capabilitiesOf(entry, model, location).cachesPrefix,
      },
      concurrency: entry.concurrency ?? concurrency * servers.length,
    };
  }

  /** Only the config names code to run. */
  python(logFile: string): PythonOptions {
    const { entry, location } = this;
    const besideConfig = (path: string) => resolve(dirname(this.configPath), path);
    const module = besideConfig(this.expand('module', entry.module ?? ''));
    if (!isFile(module))
      throw this.fault('module', `must name a Python file, relative to the config. There is none at ${module}.`);
    const python = this.expand('python', entry.python ?? (process.platform === 'win32' ? 'python' : 'python3'));
    return {
      module,
      className: entry.class ?? basename(module, '.py'),
      python: /[\\/]/.test(python) ? besideConfig(python) : python,
      location,
      logFile,
      timeoutSeconds: entry.timeout,
      loadSeconds: entry.load_timeout ?? LOAD_SECONDS,
      cutClips: entry.cut_clips ?? false,
    };
  }
}
