// Gemini's own API, which also takes video.
import { openAsBlob } from 'node:fs';
import { extname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type * as Gemini from '@google/genai';
import type { Reply } from '../../shared/calls';
import { fieldsOf, isObject, type JsonObject } from '../formats/json';
import { statOf } from '../formats/source';
import { fingerprintOf } from '../media/fingerprint';
import { argumentsOf, Clip, type Content, conversationOf, isText, NOTHING_SAID, splitResults } from './conversation';
import { ignoresSampling } from './families';
import { type CallContext, CallError, type ModelRequest } from './model';
import { exchange, type Provider } from './provider';
import type { ServerOptions } from './server-options';

/** Of all the media in one request. Above this, a clip is uploaded once for all of its questions. */
const MOST_INLINE_BYTES = 14e6;
const POLL_MS = 500;
/** Marks an id that FrameJudge made up, which must not go back to the server. */
const GENERATED_ID = 'unnamed_';
const THINKS = /gemini-(?:2\.5|[3-9])/;

const CONFIG_NAMES: Record<string, keyof Gemini.GenerateContentConfig> = {
  temperature: 'temperature',
  max_tokens: 'maxOutputTokens',
  max_completion_tokens: 'maxOutputTokens',
  top_p: 'topP',
  top_k: 'topK',
  seed: 'seed',
  stop: 'stopSequences',
  presence_penalty: 'presencePenalty',
  frequency_penalty: 'frequencyPenalty',
};
/** Newer models ignore these, and are to refuse them. */
const SAMPLING = ['temperature', 'top_p', 'top_k'];
const WITHHELD = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII|LANGUAGE|ARMOR/;
const PICTURE_TYPES: Record<string, string> = { '.png': 'image/png', '.webp': 'image/webp' };

export async function withClient<T>(
  options: ServerOptions,
  signal: AbortSignal,
  work: (client: Gemini.GoogleGenAI) => Promise<T>,
): Promise<T> {
  const { GoogleGenAI } = await import('@google/genai');
  const [, baseUrl, apiVersion = 'v1beta'] = /^(.*?)(?:\/(v1(?:alpha|beta)?))?$/.exec(options.server) ?? [];
  return exchange(options, signal, (fetch) =>
    // All is given, or the SDK would take a key, a cloud project and an address from the environment.
    work(
      new GoogleGenAI({
        enterprise: false,
        apiKey: options.key ?? 'none',
        apiVersion,
        httpOptions: { baseUrl, fetch },
      }),
    ),
  );
}

/** A video can be used only once the server has processed it. */
function upload(clip: Clip, options: ServerOptions, signal: AbortSignal): Promise<string> {
  const deadline = Date.now() + options.timeoutSeconds * 1000;
  return withClient(options, signal, async ({ files }) => {
    // Given a path, the SDK puts its name in a header, which cannot hold most of the world's scripts.
    let file = await files.upload({ file: await openAsBlob(clip.path), config: { mimeType: clip.type } });
    while (file.state === 'PROCESSING' && Date.now() < deadline) {
      await sleep(POLL_MS, undefined, { signal });
      file = await files.get({ name: file.name ?? '' });
    }
    if (file.state === 'PROCESSING') throw new Error('the clip was still being processed');
    if (file.state !== 'FAILED' && file.uri) return file.uri;
    throw new CallError('item', `Gemini could not read ${clip.path} (${file.error?.message ?? 'it gave no reason'}).`);
  });
}

async function clipPart(
  clip: Clip,
  isInline: boolean,
  options: ServerOptions,
  signal: AbortSignal,
): Promise<Gemini.Part> {
  const mimeType = clip.type;
  const sampling = {
    videoMetadata: options.clips?.fps ? { fps: options.clips.fps } : undefined,
    // Otherwise some models choose for themselves which frames to look at.
    mediaProcessing: 'STATIC' as Gemini.MediaProcessing,
  };
  if (isInline) return { inlineData: { mimeType, data: clip.base64() }, ...sampling };
  const send = () => upload(clip, options, signal);
  const content = `${options.server} ${await fingerprintOf(clip.path)}`;
  return {
    fileData: { mimeType, fileUri: await (options.uploads?.idOf(content, signal, send) ?? send()) },
    ...sampling,
  };
}

const idFor = (id: string) => (id.startsWith(GENERATED_ID) ? undefined : id);

function modelParts({ text, toolCalls = [], native }: Reply): Gemini.Part[] {
  if (Array.isArray(native)) return native;
  const calls = toolCalls.map((call) => ({
    functionCall: { id: idFor(call.id), name: call.name, args: argumentsOf(call) },
  }));
  return text || calls.length === 0 ? [{ text: text || NOTHING_SAID }, ...calls] : calls;
}

function bytesOf(content: Content): number {
  if (content instanceof Clip) return statOf(content.path)?.size ?? 0;
  return Buffer.isBuffer(content) ? content.length : 0;
}

async function contentsOf(request: ModelRequest, context: CallContext, options: ServerOptions) {
  const { opening, turns } = await conversationOf(request, context, options.clips !== undefined);
  const isInline = opening.reduce((sum, content) => sum + bytesOf(content), 0) <= MOST_INLINE_BYTES;
  const partOf = async (content: Content): Promise<Gemini.Part> => {
    if (isText(content)) return { text: content };
    if (content instanceof Clip) return clipPart(content, isInline, options, context.signal);
    if (content instanceof URL)
      return {
        fileData: { fileUri: content.href, mimeType: PICTURE_TYPES[extname(content.pathname)] ?? 'image/jpeg' },
      };
    return { inlineData: { mimeType: 'image/jpeg', data: content.toString('base64') } };
  };
  const contents: Gemini.Content[] = [{ role: 'user', parts: await Promise.all(opening.map(partOf)) }];
  for (const turn of turns) {
    const { texts, after } = splitResults(turn);
    const responses = texts.map(({ call, text }) => ({
      functionResponse: { id: idFor(call.id), name: call.name, response: { output: text } },
    }));
    contents.push(
      { role: 'model', parts: modelParts(turn.reply) },
      { role: 'user', parts: [...responses, ...(await Promise.all(after.map(partOf)))] },
    );
  }
  return contents;
}

function merged(base: JsonObject, extra: JsonObject): JsonObject {
  const both = Object.entries(extra).map(([name, value]) => [
    name,
    isObject(value) ? merged(fieldsOf(base[name]), value) : value,
  ]);
  return { ...base, ...Object.fromEntries(both) };
}

/** A parameter that OpenAI's API has too is renamed. Any other goes into the body as it is written. */
const bodyOf: Provider['bodyOf'] = async (request, context, options) => {
  const { system, tools } = request;
  const { reasoning_effort: effort, ...rest } = options.parameters;
  const given = Object.entries(rest);
  const renamed = given
    .filter(([name]) => name in CONFIG_NAMES && !(SAMPLING.includes(name) && ignoresSampling(options.model)))
    .map(([name, value]) => [CONFIG_NAMES[name], name === 'stop' ? [value].flat() : value]);
  const functionDeclarations = tools?.map(({ name, description, parameters: parametersJsonSchema }) => ({
    name,
    description,
    parametersJsonSchema,
  }));
  const thinkingLevel = effort ? String(effort).toUpperCase() : undefined;
  const body = {
    contents: await contentsOf(request, context, options),
    systemInstruction: system ? { parts: [{ text: system }] } : undefined,
    tools: functionDeclarations?.length ? [{ functionDeclarations }] : undefined,
    generationConfig: {
      ...Object.fromEntries(renamed),
      thinkingConfig:
        thinkingLevel || THINKS.test(options.model) ? { includeThoughts: true, thinkingLevel } : undefined,
    },
  };
  return merged(body, Object.fromEntries(given.filter(([name]) => !(name in CONFIG_NAMES))));
};

function finishOf(reason: string | undefined, callsTools: boolean): string | undefined {
  if (reason === 'STOP') return callsTools ? 'tool_calls' : 'stop';
  if (reason === 'MAX_TOKENS' || reason === 'CONTINUATION') return 'length';
  return WITHHELD.test(reason ?? '') ? 'content_filter' : reason?.toLowerCase();
}

function replyOf(
  { candidates, promptFeedback, usageMetadata: usage }: Partial<Gemini.GenerateContentResponse>,
  turn: number,
): Reply {
  const parts = candidates?.[0]?.content?.parts ?? [];
  const textOf = (thought: boolean) =>
    parts.flatMap((part) => (Boolean(part.thought) === thought && part.text) || []).join('');
  const toolCalls = parts
    .flatMap((part) => part.functionCall ?? [])
    .map(({ id, name = '', args = {} }, index) => ({
      id: id || `${GENERATED_ID}${turn}_${index}`,
      name,
      arguments: JSON.stringify(args),
    }));
  const reason = promptFeedback?.blockReason ?? candidates?.[0]?.finishReason;
  const finishReason = promptFeedback?.blockReason ? 'content_filter' : finishOf(reason, toolCalls.length > 0);
  return {
    ...(toolCalls.length > 0 && { toolCalls, native: parts }),
    text: textOf(false) || null,
    reasoning: textOf(true) || undefined,
    refusal: finishReason === 'content_filter' ? `Gemini's filter gave the reason ${reason}.` : undefined,
    finishReason,
    usage: usage && {
      input: usage.promptTokenCount ?? 0,
      output: (usage.candidatesTokenCount ?? 0) + (usage.thoughtsTokenCount ?? 0),
      cacheRead: usage.cachedContentTokenCount,
    },
  };
}

export const geminiProvider: Provider = {
  bodyOf,
  // The SDK lays `extraBody` over the body that it makes. Its automatic continuation would make several paid calls of one.
  send: (extraBody, options, signal) =>
    withClient(options, signal, ({ models }) =>
      models.generateContent({
        model: options.model,
        contents: NOTHING_SAID,
        config: { automaticContinuation: false, httpOptions: { extraBody } },
      }),
    ),
  replyOf: (body, turn, { server }) => {
    const response: Partial<Gemini.GenerateContentResponse> = fieldsOf(body);
    const reply = replyOf(response, turn);
    if (response.candidates?.length || response.promptFeedback?.blockReason) return reply;
    throw new CallError('transient', `${server} answered with no message.`).billed(reply.usage);
  },
  list: (options, signal) =>
    withClient(options, signal, async ({ models }) => {
      const { page } = await models.list({ config: { pageSize: 1000 } });
      return page
        .filter(({ supportedActions }) => supportedActions?.includes('generateContent') ?? true)
        .map(({ name = '' }) => ({ id: name.replace(/^models\//, '') }));
    }),
};
