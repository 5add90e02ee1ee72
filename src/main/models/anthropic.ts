// Anthropic's Messages API, with its prompt cache and its Files API.
import { createHash } from 'node:crypto';
import type Anthropic from '@anthropic-ai/sdk';
import type { Reply, Usage } from '../../shared/calls';
import { fieldsOf } from '../formats/json';
import { CLAUDE_MAX_TOKENS } from './capabilities';
import { argumentsOf, Clip, type Content, conversationOf, isText, NOTHING_SAID } from './conversation';
import { type CallContext, CallError, type ModelRequest } from './model';
import { exchange, NO_TIMEOUT_MS, type Provider, withoutHeadersIn } from './provider';
import type { ServerOptions } from './server-options';
import { UPLOAD_LIFE_SECONDS } from './uploads';

type Block = Anthropic.TextBlockParam | Anthropic.ImageBlockParam;
type UserBlock = Block | Anthropic.ToolResultBlockParam;

const FINISH_REASONS: Partial<Record<Anthropic.StopReason, string>> = {
  end_turn: 'stop',
  stop_sequence: 'stop',
  tool_use: 'tool_calls',
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  refusal: 'content_filter',
};

export async function withClient<T>(
  options: ServerOptions,
  signal: AbortSignal,
  work: (client: Anthropic) => PromiseLike<T>,
): Promise<T> {
  const { default: Sdk } = await import('@anthropic-ai/sdk');
  const { key, server } = options;
  // The SDK sends a bearer token; gateways that were written earlier look for the other header.
  const credentials = { Authorization: key ? `Bearer ${key}` : null, 'x-api-key': key ?? null };
  return exchange(options, signal, async (fetch) =>
    work(
      new Sdk({
        baseURL: server.replace(/\/v1(?:\/messages)?$/, ''),
        // Without a key, the SDK would look for one in the environment and in the home folder.
        apiKey: key ?? 'none',
        defaultHeaders: { ...withoutHeadersIn('ANTHROPIC_CUSTOM_HEADERS'), ...credentials },
        maxRetries: 0,
        timeout: NO_TIMEOUT_MS,
        logLevel: 'off',
        openTelemetry: false,
        fetch,
      }),
    ),
  );
}

function fileIdOf(picture: Buffer, options: ServerOptions, signal: AbortSignal): Promise<string> {
  const digest = createHash('sha256').update(picture).digest('hex');
  const upload = async () => {
    const file = new File([new Uint8Array(picture)], `${digest.slice(0, 16)}.jpg`, { type: 'image/jpeg' });
    const body = { file, expires_in_seconds: UPLOAD_LIFE_SECONDS };
    return (await withClient(options, signal, (client) => client.files.upload(body))).id;
  };
  return options.uploads?.idOf(`${options.server} ${digest}`, signal, upload) ?? upload();
}

function assistantBlocks({ text, toolCalls = [], native }: Reply): Anthropic.ContentBlockParam[] {
  if (Array.isArray(native)) return native;
  const calls = toolCalls.map((call) => ({
    type: 'tool_use' as const,
    id: call.id,
    name: call.name,
    input: argumentsOf(call),
  }));
  return text?.trim() || calls.length === 0 ? [{ type: 'text', text: text?.trim() || NOTHING_SAID }, ...calls] : calls;
}

async function messagesOf(
  request: ModelRequest,
  context: CallContext,
  options: ServerOptions,
): Promise<Anthropic.MessageParam[]> {
  const sourceOf = async (picture: Buffer | URL): Promise<Anthropic.ImageBlockParam['source']> => {
    if (picture instanceof URL) return { type: 'url', url: picture.href };
    if (request.delivery === 'file') return { type: 'file', file_id: await fileIdOf(picture, options, context.signal) };
    return { type: 'base64', media_type: 'image/jpeg', data: picture.toString('base64') };
  };
  const transformations = options.exactPixels && request.tools ? { oversized_image: 'error' as const } : undefined;
  const blocksOf = async (contents: Content[]) => {
    const blocks: Block[] = [];
    for (const content of contents) {
      if (content instanceof Clip) throw new CallError('fatal', 'Anthropic takes no clips.');
      if (isText(content)) blocks.push({ type: 'text', text: content });
      else blocks.push({ type: 'image', source: await sourceOf(content), transformations });
    }
    return blocks;
  };
  const mark = (block: UserBlock | undefined) => {
    if (block && options.promptCache) block.cache_control = { type: 'ephemeral' };
  };

  const { opening, shared, turns } = await conversationOf(request, context, false);
  let latest: UserBlock[] = await blocksOf(opening);
  mark(latest[shared - 1]);
  const messages: Anthropic.MessageParam[] = [{ role: 'user', content: latest }];
  for (const { reply, results, said } of turns) {
    latest = [];
    for (const { call, content } of results)
      latest.push({ type: 'tool_result', tool_use_id: call.id, content: await blocksOf(content) });
    latest.push(...(await blocksOf(said)));
    messages.push({ role: 'assistant', content: assistantBlocks(reply) }, { role: 'user', content: latest });
  }
  // The next turn of a tool loop begins with all of this one.
  if (request.tools?.length) mark(latest.at(-1));
  return messages;
}

function parametersOf({ parameters }: ServerOptions) {
  const { max_tokens, max_completion_tokens, reasoning_effort: effort, stop, ...rest } = parameters;
  return {
    max_tokens: Number(max_completion_tokens ?? max_tokens ?? CLAUDE_MAX_TOKENS),
    ...(stop !== undefined && { stop_sequences: [stop].flat().map(String) }),
    ...rest,
    ...(effort !== undefined && { output_config: { effort, ...fieldsOf(rest.output_config) } as object }),
  };
}

function usageOf(usage: Anthropic.Usage): Usage {
  const cacheRead = usage.cache_read_input_tokens ?? 0;
  const cacheWrite = usage.cache_creation_input_tokens ?? 0;
  return { input: usage.input_tokens + cacheRead + cacheWrite, output: usage.output_tokens, cacheRead, cacheWrite };
}

function replyOf({ content, stop_reason: stop, stop_details: details, usage }: Anthropic.Message): Reply {
  const texts = content.flatMap((block) => (block.type === 'text' ? block.text : []));
  const thoughts = content.flatMap((block) => (block.type === 'thinking' ? block.thinking : []));
  const toolCalls = content.flatMap((block) =>
    block.type === 'tool_use' ? { id: block.id, name: block.name, arguments: JSON.stringify(block.input) } : [],
  );
  return {
    ...(toolCalls.length > 0 && {
      toolCalls,
      native: content.filter((block) => block.type !== 'text' || block.text.trim()),
    }),
    text: texts.length ? texts.join('') : null,
    reasoning: thoughts.join('\n\n').trim() || undefined,
    refusal: stop === 'refusal' ? (details?.explanation ?? 'The model declined to answer.') : undefined,
    finishReason: stop ? (FINISH_REASONS[stop] ?? stop) : undefined,
    usage: usage && usageOf(usage),
  };
}

export const anthropicProvider: Provider = {
  bodyOf: async (request, context, options) => {
    const tools = request.tools?.map(({ name, description, parameters }) => ({
      name,
      description,
      input_schema: { ...parameters, type: 'object' },
    }));
    return {
      ...parametersOf(options),
      model: options.model,
      ...(request.system && { system: request.system }),
      messages: await messagesOf(request, context, options),
      tools: tools?.length ? tools : undefined,
    };
  },
  send: (body, options, signal) =>
    withClient(options, signal, (client) =>
      client.messages.create(body as unknown as Anthropic.MessageCreateParamsNonStreaming),
    ),
  replyOf: (response, _turn, { server }) => {
    const message = response as Anthropic.Message | undefined;
    if (Array.isArray(message?.content)) return replyOf(message);
    throw new CallError('transient', `${server} answered with no message.`).billed(
      message?.usage && usageOf(message.usage),
    );
  },
  list: async (options, signal) => {
    const page = await withClient(options, signal, (client) => client.models.list({ limit: 1000 }));
    return page.data.map(({ id }) => ({ id }));
  },
};
