// A request as the body of Ollama's own chat API, and its answer as a reply.
import type { Reply } from '../../shared/calls';
import { fieldsOf, type JsonObject } from '../formats/json';
import { argumentsOf, type Content, conversationOf, isText, NOTHING_SAID, splitResults } from './conversation';
import { CallError } from './model';
import { toolCallOf } from './openai-messages';
import type { Provider } from './provider';
import type { ServerOptions } from './server-options';

export interface OllamaMessage extends JsonObject {
  content: string;
  images?: string[];
}

/** The body's own fields. Any other parameter belongs in its `options`. */
const BODY_FIELDS = ['think', 'format', 'keep_alive', 'logprobs', 'top_logprobs'];

/** A message's pictures come before its text, so each picture that follows a text begins a new one. */
function userMessages(contents: Content[]): OllamaMessage[] {
  const messages: { role: string; content: string; images: string[] }[] = [];
  for (const content of contents) {
    let last = messages.at(-1);
    if (!last || (last.content && !isText(content))) {
      last = { role: 'user', content: '', images: [] };
      messages.push(last);
    }
    if (isText(content)) last.content += last.content ? `\n${content}` : content;
    else if (Buffer.isBuffer(content)) last.images.push(content.toString('base64'));
    else throw new CallError('fatal', 'Ollama takes no clips and no addresses. Send it the pictures themselves.');
  }
  return messages;
}

function assistantMessage({ text, reasoning, toolCalls }: Reply): OllamaMessage {
  if (!toolCalls?.length) return { role: 'assistant', content: text || NOTHING_SAID };
  const calls = toolCalls.map((call) => ({ id: call.id, function: { name: call.name, arguments: argumentsOf(call) } }));
  return { role: 'assistant', content: text ?? '', thinking: reasoning, tool_calls: calls };
}

function parametersOf({ parameters }: ServerOptions): JsonObject {
  const {
    max_tokens,
    max_completion_tokens,
    reasoning_effort: effort,
    response_format,
    stop,
    options,
    ...rest
  } = parameters;
  const among = (isOwn: boolean) =>
    Object.fromEntries(Object.entries(rest).filter(([name]) => BODY_FIELDS.includes(name) === isOwn));
  const { type, json_schema } = fieldsOf(response_format);
  return {
    think: effort === 'none' ? false : effort,
    format: type === 'json_object' ? 'json' : fieldsOf(json_schema).schema,
    ...among(true),
    options: {
      num_predict: max_completion_tokens ?? max_tokens,
      stop: stop === undefined ? undefined : [stop].flat(),
      ...among(false),
      ...fieldsOf(options),
    },
  };
}

export const bodyOf: Provider['bodyOf'] = async (request, context, options) => {
  const { system, opening, turns } = await conversationOf(request, context, options.clips !== undefined);
  const later = turns.flatMap((turn) => {
    const { texts, after } = splitResults(turn);
    return [
      assistantMessage(turn.reply),
      ...texts.map(({ call, text }) => ({ role: 'tool', tool_name: call.name, tool_call_id: call.id, content: text })),
      ...userMessages(after),
    ];
  });
  return {
    ...parametersOf(options),
    model: options.model,
    messages: [...(system ? [{ role: 'system', content: system }] : []), ...userMessages(opening), ...later],
    tools: request.tools?.length ? request.tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
    stream: false,
    // Or it would drop what does not fit the context, and answer all the same.
    truncate: false,
    shift: false,
  };
};

export const replyOf: Provider['replyOf'] = (response, turn, { server }) => {
  const { message, done, done_reason, prompt_eval_count, eval_count, num_ctx } = fieldsOf(response);
  if (!message || !done) throw new CallError('transient', `${server} answered with no message.`);
  const { content, thinking, tool_calls: calls } = fieldsOf(message);
  const toolCalls = Array.isArray(calls) && calls.map((call, index) => toolCallOf(call, `call_${turn}_${index}`));
  const callsTools = toolCalls && toolCalls.length > 0;
  return {
    ...(callsTools && { toolCalls }),
    text: content ? String(content) : null,
    reasoning: thinking ? String(thinking) : undefined,
    finishReason: callsTools && done_reason === 'stop' ? 'tool_calls' : String(done_reason ?? 'stop'),
    usage: { input: Number(prompt_eval_count) || 0, output: Number(eval_count) || 0 },
    contextLength: Number(num_ctx),
  };
};
