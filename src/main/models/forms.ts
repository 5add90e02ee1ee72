// Between an entry of the config and the forms that the Models screen and the command line edit.
import { isDeepStrictEqual } from 'node:util';
import { AppError } from '../../shared/errors';
import type { ModelForm, PromptsForm, PythonForm } from '../../shared/models-api';
import { PRESETS } from '../../shared/models-presets';
import { checkTemplate, DEFAULT_SCOPE, templatesOf } from '../../shared/templates';
import { writtenBox, ZOOM_TOOL } from './capabilities';
import { entrySchema, keyVariable, LIFTED, type ModelEntry, presetOf, writtenServers } from './entry';

/** A path within the entry, and its new value. Undefined removes it. */
export type Change = [path: string[], value: unknown];

export const BLANK: ModelEntry = entrySchema.parse({});

/** Fields that the form holds just as the config does. */
const PLAIN = {
  apiVersion: 'api_version',
  reasoningEffort: 'reasoning_effort',
  timeout: 'timeout',
  maxRetries: 'max_retries',
  videoFps: 'video_fps',
  maxPictures: 'max_pictures',
  maxSide: 'max_side',
  maxRequestMb: 'max_request_mb',
} as const;

export const promptsFormOf = (entry: ModelEntry): Required<PromptsForm> => ({
  systemPrompt: entry.system_prompt ?? null,
  templates: templatesOf(entry.prompt_template),
});

export function promptChanges(
  { name, systemPrompt, templates }: PromptsForm & { name: string },
  before = BLANK,
): Change[] {
  const old = promptsFormOf(before);
  const changes: Change[] = [];
  if (systemPrompt !== undefined && systemPrompt !== old.systemPrompt)
    changes.push([['system_prompt'], systemPrompt?.trim() ? systemPrompt : undefined]);
  if (templates && !isDeepStrictEqual(templates, old.templates)) {
    for (const [scope, text] of Object.entries(templates)) checkTemplate(text, scope, `"${name}"`);
    const isScoped = Object.keys(templates).some((scope) => scope !== DEFAULT_SCOPE);
    changes.push([['prompt_template'], isScoped ? templates : templates[DEFAULT_SCOPE]]);
  }
  return changes;
}

export function formOf(name: string, entry: ModelEntry): Required<ModelForm> {
  const preset = presetOf(entry);
  const [server = PRESETS[preset].server ?? '', ...moreServers] = writtenServers(entry);
  const box = writtenBox(entry);
  return {
    name,
    preset,
    model: entry.model ?? entry.module ?? name,
    server,
    moreServers,
    keyVariable: keyVariable(entry),
    apiVersion: entry.api_version ?? null,
    temperature: entry.temperature,
    maxTokens: entry.max_completion_tokens ?? entry.max_tokens ?? null,
    reasoningEffort: entry.reasoning_effort ?? null,
    concurrency: entry.concurrency ?? null,
    timeout: entry.timeout === BLANK.timeout ? null : entry.timeout,
    maxRetries: entry.max_retries ?? null,
    inputPrice: entry.price?.input ?? null,
    outputPrice: entry.price?.output ?? null,
    cacheReadPrice: entry.price?.cache_read ?? null,
    cacheWritePrice: entry.price?.cache_write ?? null,
    sendClips: entry.send_clips ?? false,
    videoFps: entry.video_fps ?? null,
    promptCache: entry.prompt_cache ?? true,
    maxPictures: entry.max_pictures ?? null,
    maxSide: entry.max_side ?? null,
    maxRequestMb: entry.max_request_mb ?? null,
    boxOrder: box?.order ?? null,
    boxScale: box?.scale ?? null,
    ...promptsFormOf(entry),
  };
}

function priceIn(form: Required<ModelForm>): object | undefined {
  const { inputPrice: input, outputPrice: output, cacheReadPrice: read, cacheWritePrice: write } = form;
  if ((input === null) !== (output === null)) throw new AppError('input', 'Give both prices, or neither.');
  if (input !== null)
    return { input, output, ...(read !== null && { cache_read: read }), ...(write !== null && { cache_write: write }) };
  if (read === null && write === null) return undefined;
  throw new AppError('input', "Give the prices of input and output too, or leave out the cache's.");
}

/** What the form leaves out, or leaves as it was, stays untouched in the file. */
export function changesFor(given: ModelForm, before: ModelEntry | undefined): Change[] {
  const old = formOf(given.name, before ?? BLANK);
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  const form: Required<ModelForm> = { ...old, ...(!before && { preset: 'custom' }), ...Object.fromEntries(defined) };
  const changes: Change[] = [];
  const set = (field: string, value: unknown) => {
    changes.push([[field], value ?? undefined]);
    // Or the value in Qwen-Agent's spelling would take the place of one that was removed.
    if (value === null)
      for (const [theirs, ours] of Object.entries(LIFTED))
        if (ours === field) changes.push([['generate_cfg', theirs], undefined]);
  };
  const differs = (field: keyof ModelForm) => form[field] !== old[field];

  if (!before || differs('preset')) {
    const { type } = PRESETS[form.preset];
    set('model_type', type === 'oai' && before?.model_type === 'qwenvl_oai' ? before.model_type : type);
    set('preset', type === 'oai' && form.preset !== 'custom' ? form.preset : null);
  }
  set('model', form.model);
  set('model_server', form.moreServers.length ? [form.server, ...form.moreServers] : form.server);
  if (differs('keyVariable')) {
    set('api_key_env', form.keyVariable);
    if (before?.api_key?.startsWith('${')) set('api_key', null);
  }
  changes.push([['temperature'], form.temperature]);
  set(before?.max_completion_tokens ? 'max_completion_tokens' : 'max_tokens', form.maxTokens);
  set('concurrency', form.concurrency);
  set('price', priceIn(form));
  for (const field of Object.keys(PLAIN) as (keyof typeof PLAIN)[]) if (differs(field)) set(PLAIN[field], form[field]);
  if (differs('sendClips')) set('send_clips', form.sendClips || null);
  if (differs('promptCache')) set('prompt_cache', form.promptCache ? null : false);
  if (differs('boxOrder')) changes.push([['tools', ZOOM_TOOL, 'bbox_order'], form.boxOrder ?? undefined]);
  if (differs('boxScale')) changes.push([['tools', ZOOM_TOOL, 'bbox_scale'], form.boxScale ?? undefined]);
  return [...changes, ...promptChanges(form, before)];
}

/** The entry as the changes would leave it, to be checked or tried before it is saved. Nested fields stay as they were. */
export function withChanges(before: ModelEntry | undefined, changes: Change[]): ModelEntry {
  const top = changes.filter(([path]) => path.length === 1).map(([[field], value]) => [field, value]);
  return entrySchema.parse({ ...before, ...Object.fromEntries(top) });
}

export function pythonFormOf(name: string, entry: ModelEntry): PythonForm {
  return {
    name,
    module: entry.module ?? '',
    className: entry.class ?? null,
    python: entry.python ?? null,
    cutClips: entry.cut_clips ?? false,
    timeout: formOf(name, entry).timeout,
    loadTimeout: entry.load_timeout ?? null,
    ...promptsFormOf(entry),
  };
}

export function pythonChanges(form: PythonForm, before: ModelEntry | undefined): Change[] {
  const fields = {
    model_type: 'python',
    module: form.module,
    class: form.className,
    python: form.python,
    cut_clips: form.cutClips || null,
    timeout: form.timeout,
    load_timeout: form.loadTimeout,
  };
  const changes = Object.entries(fields).map(([field, value]): Change => [[field], value ?? undefined]);
  return [...changes, ...promptChanges(form, before)];
}
