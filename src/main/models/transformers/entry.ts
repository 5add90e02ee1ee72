// A `transformers` entry of the config, as settings and as the form that edits it.
import { dirname, resolve } from 'node:path';
import { AppError } from '../../../shared/errors';
import { CHECKPOINT_PREFIX, type Dtype, LOCAL_MAX_TOKENS } from '../../../shared/local-models';
import type { LocalForm } from '../../../shared/models-api';
import type { JsonObject } from '../../formats/json';
import type { ModelEntry } from '../entry';
import { BLANK, type Change, promptChanges, promptsFormOf } from '../forms';
import { LOAD_SECONDS, type Settings } from '../settings';
import { type CheckpointRef, parseCheckpoint } from './checkpoint';

export interface LocalSettings {
  name: string;
  checkpoint: CheckpointRef;
  adapter?: CheckpointRef;
  /** The user's own interpreter, in place of the private environment's. */
  python?: string;
  device?: string;
  dtype?: Dtype;
  timeoutSeconds: number;
  loadSeconds: number;
  /** As the Python process takes them. */
  options: {
    temperature: number | null;
    maxTokens: number;
    sharedPrefix: boolean;
    trustRemoteCode: boolean;
    processorArgs: JsonObject;
    templateArgs: JsonObject;
    generationArgs: JsonObject;
  };
}

/** A laptop's CPU can take many minutes over a long video. */
const CALL_SECONDS = 3600;

/** The entry that a name such as `hf:OWNER/NAME` stands for. Its folder is relative to where the command was given. */
export function impliedEntry(name: string): ModelEntry | undefined {
  if (!name.startsWith(CHECKPOINT_PREFIX)) return undefined;
  const ref = parseCheckpoint(name, '.');
  return { ...BLANK, model_type: 'transformers', model: ref && 'folder' in ref ? ref.folder : name };
}

export function localSettings(settings: Settings): LocalSettings {
  const { name, entry, configPath } = settings;
  const home = dirname(configPath);
  const refOf = (field: string, written: string) => {
    const ref = parseCheckpoint(settings.expand(field, written), home);
    if (ref) return ref;
    const subject = written === name ? `"${name}"` : `${field} of ${settings.location}, "${written}",`;
    throw new AppError(
      'config',
      `${subject} names no checkpoint. Give a folder that exists, or OWNER/NAME on the Hugging Face hub.`,
    );
  };
  const python = entry.python && settings.expand('python', entry.python);
  return {
    name,
    checkpoint: refOf('model', entry.model ?? name),
    adapter: entry.adapter ? refOf('adapter', entry.adapter) : undefined,
    python: (python && /[\\/]/.test(python) ? resolve(home, python) : python) || process.env.FRAMEJUDGE_PYTHON,
    device: entry.device === 'auto' ? undefined : (entry.device ?? undefined),
    dtype: entry.dtype === 'auto' ? undefined : (entry.dtype ?? undefined),
    timeoutSeconds: entry.timeout === BLANK.timeout ? CALL_SECONDS : entry.timeout,
    loadSeconds: entry.load_timeout ?? LOAD_SECONDS,
    options: {
      temperature: entry.temperature,
      maxTokens: entry.max_completion_tokens ?? entry.max_tokens ?? LOCAL_MAX_TOKENS,
      sharedPrefix: entry.shared_prefix ?? true,
      trustRemoteCode: entry.trust_remote_code ?? false,
      processorArgs: entry.processor_args ?? {},
      templateArgs: entry.template_args ?? {},
      generationArgs: entry.generation_args ?? {},
    },
  };
}

export function localFormOf(name: string, entry: ModelEntry): LocalForm {
  return {
    name,
    checkpoint: entry.model ?? name,
    adapter: entry.adapter ?? null,
    python: entry.python ?? null,
    device: entry.device ?? null,
    dtype: entry.dtype ?? null,
    temperature: entry.temperature,
    maxTokens: entry.max_tokens ?? null,
    sharedPrefix: entry.shared_prefix ?? true,
    trustRemoteCode: entry.trust_remote_code ?? false,
    timeout: entry.timeout === BLANK.timeout ? null : entry.timeout,
    ...promptsFormOf(entry),
  };
}

export function localChanges(form: LocalForm, before: ModelEntry | undefined): Change[] {
  const fields = {
    model_type: 'transformers',
    model: form.checkpoint,
    adapter: form.adapter,
    python: form.python,
    device: form.device,
    dtype: form.dtype,
    max_tokens: form.maxTokens,
    shared_prefix: form.sharedPrefix ? null : false,
    trust_remote_code: form.trustRemoteCode || null,
    timeout: form.timeout,
  };
  return [
    ...Object.entries(fields).map(([field, value]): Change => [[field], value ?? undefined]),
    [['temperature'], form.temperature === BLANK.temperature ? undefined : form.temperature],
    ...promptChanges(form, before),
  ];
}
