// OpenAI's Responses API, for the models and the tool calls that chat completions refuse. Nothing is stored at the provider.
import type OpenAI from 'openai';
import type { Reply, Usage } from '../../shared/calls';
import { fieldsOf, type JsonObject } from '../formats/json';
import { Clip, type Content, conversationOf, isText, NOTHING_SAID } from './conversation';
import { gptVersion } from './families';
import { CallError, type ModelRequest } from './model';
import { cacheFields, openAiProvider, withClient } from './openai';
import { CACHE_MARK, pictureUrl } from './openai-messages';
import type { Provider } from './provider';
import { failureOf } from './refusals';
import type { ServerOptions } from './server-options';

type Item = OpenAI.Responses.ResponseInputItem;

const RESPONSES_ONLY = /^(?:gpt-[\d.]+|o\d+)-(?:pro|codex|deep-research)|^o\d+-mini-deep-research|^codex-/;
/** Chat's parameters that have no counterpart here. */
const NOT_TAKEN = ['stop', 'seed'];
const FAILURE_STATUS: Record<string, number> = { server_error: 500, rate_limit_exceeded: 429 };

/** By the model's name, where it has its own. For any other, chat's refusal tells. */
export const needsResponses = ({ tools }: ModelRequest, { preset, model }: ServerOptions): boolean =>
  preset === 'openai' && (RESPONSES_ONLY.test(model) || (Boolean(tools?.length) && gptVersion(model) >= 5.4));

function partOf(content: Content, { imageDetail = 'auto' }: ServerOptions) {
  if (isText(content)) return { type: 'input_text' as const, text: content };
  if (content instanceof Clip) throw new CallError('fatal', 'The Responses API takes no clips. Turn send_clips off.');
  return { type: 'input_image' as const, image_url: pictureUrl(content), detail: imageDetail };
}

function replayed({ text, toolCalls = [], native }: Reply): Item[] {
  // Reasoning without its encrypted content would be looked up at the provider, which stored none.
  if (Array.isArray(native) && native.every((item) => item.type !== 'reasoning' || item.encrypted_content))
    return native;
  const calls = toolCalls.map(({ id, name, arguments: given }) => ({
    type: 'function_call' as const,
    call_id: id,
    name,
    arguments: given,
  }));
  return text || calls.length === 0 ? [{ role: 'assistant', content: text || NOTHING_SAID }, ...calls] : calls;
}

function parametersOf({ parameters }: ServerOptions): JsonObject {
  const {
    max_tokens,
    max_completion_tokens,
    reasoning_effort: effort,
    verbosity,
    response_format,
    ...rest
  } = parameters;
  const { json_schema, ...format } = fieldsOf(response_format);
  const text = { verbosity, format: response_format && { ...format, ...fieldsOf(json_schema) } };
  return {
    max_output_tokens: max_completion_tokens ?? max_tokens,
    ...Object.fromEntries(Object.entries(rest).filter(([name]) => !NOT_TAKEN.includes(name))),
    ...(effort !== undefined && { reasoning: { effort, ...fieldsOf(rest.reasoning) } }),
    ...(Boolean(verbosity || response_format) && { text: { ...text, ...fieldsOf(rest.text) } }),
  };
}

const bodyOf: Provider['bodyOf'] = async (request, context, options) => {
  const { system, opening, shared, turns } = await conversationOf(request, context, options.clips !== undefined);
  const { marksShared, ...cache } = cacheFields(request, options);
  const partsOf = (contents: Content[], mark = -1) =>
    contents.map((content, index) => ({ ...partOf(content, options), ...(index === mark && CACHE_MARK) }));
  const input: Item[] = [{ role: 'user', content: partsOf(opening, marksShared ? shared - 1 : -1) }];
  for (const { reply, results, said } of turns) {
    input.push(...replayed(reply));
    for (const { call, content } of results) {
      const output = content.every(isText) ? content.join('\n') || NOTHING_SAID : partsOf(content);
      input.push({ type: 'function_call_output', call_id: call.id, output });
    }
    if (said.length) input.push({ role: 'user', content: partsOf(said) });
  }
  return {
    ...cache,
    ...(request.tools?.length && {
      // Left out, `strict` can make a tool's optional arguments required.
      tools: request.tools.map((tool) => ({ type: 'function', ...tool, strict: false })),
      include: ['reasoning.encrypted_content'],
    }),
    store: false,
    ...parametersOf(options),
    model: options.model,
    instructions: system || undefined,
    input,
  };
};

const usageOf = (usage: OpenAI.Responses.ResponseUsage): Usage => ({
  input: usage.input_tokens,
  output: usage.output_tokens,
  cacheRead: usage.input_tokens_details?.cached_tokens || undefined,
  cacheWrite: usage.input_tokens_details?.cache_write_tokens || undefined,
});

const replyOf: Provider['replyOf'] = (body, _turn, options) => {
  const { status, output, error, incomplete_details, ...response }: Partial<OpenAI.Responses.Response> = fieldsOf(body);
  const usage = response.usage ? usageOf(response.usage) : undefined;
  if (error) {
    const refusal = {
      status: FAILURE_STATUS[error.code] ?? 400,
      headers: new Headers(),
      body: JSON.stringify({ error }),
    };
    throw failureOf(refusal, options).billed(usage);
  }
  if (!Array.isArray(output) || (status !== 'completed' && status !== 'incomplete'))
    throw new CallError('transient', `${options.server} answered with no message.`).billed(usage);
  const messages = output.filter((item) => item.type === 'message');
  // What a model says on its way to an answer is no part of that answer.
  const final = messages.filter(({ phase }) => phase !== 'commentary');
  const parts = (final.length ? final : messages).flatMap(({ content }) => content);
  const texts = parts.flatMap((part) => (part.type === 'output_text' ? part.text : []));
  const summaries = output.flatMap((item) => (item.type === 'reasoning' ? (item.summary ?? []) : []));
  const toolCalls = output.flatMap((item) =>
    item.type === 'function_call' ? { id: item.call_id, name: item.name, arguments: item.arguments } : [],
  );
  const isFiltered = incomplete_details?.reason === 'content_filter';
  const ending = status === 'incomplete' ? 'length' : toolCalls.length ? 'tool_calls' : 'stop';
  const leftOut = NOT_TAKEN.filter((name) => name in options.parameters).join(' and ');
  return {
    ...(toolCalls.length > 0 && { toolCalls, native: output }),
    text: texts.length ? texts.join('') : null,
    reasoning: summaries.map(({ text }) => text).join('\n\n') || undefined,
    refusal:
      parts.find((part) => part.type === 'refusal')?.refusal ??
      (isFiltered && !texts.length ? "The provider's filter withheld the reply." : undefined),
    finishReason: isFiltered ? 'content_filter' : ending,
    usage,
    warning: leftOut ? `This request needs OpenAI's Responses API, which has no ${leftOut}.` : undefined,
  };
};

export const responsesProvider: Provider = {
  bodyOf,
  // Azure serves it in the v1 form.
  send: (body, options, signal) =>
    withClient({ ...options, apiVersion: undefined }, signal, (client) => client.post('/responses', { body })),
  replyOf,
  list: openAiProvider.list,
};
