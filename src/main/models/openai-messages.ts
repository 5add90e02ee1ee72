// A conversation as chat-completion messages, and a completion as a reply.
import type OpenAI from 'openai';
import type { Reply, ToolCall, Usage } from '../../shared/calls';
import { PRESETS, type PresetName } from '../../shared/models-presets';
import { fieldsOf, type JsonObject } from '../formats/json';
import { argumentsOf, Clip, type Content, type Conversation, isText, NOTHING_SAID, splitResults } from './conversation';
import type { ServerOptions } from './server-options';

type Message = OpenAI.ChatCompletionMessageParam;
type ContentPart = OpenAI.ChatCompletionContentPart;

/** What a server may add to a turn that calls tools, and then wants back. Each holds a thought or its signature. */
const SIGNED_FIELDS = ['reasoning', 'reasoning_content', 'reasoning_details', 'extra_content'];

export const CACHE_MARK = { prompt_cache_breakpoint: { mode: 'explicit' as const } };

export const pictureUrl = (picture: Buffer | URL): string =>
  picture instanceof URL ? picture.href : `data:image/jpeg;base64,${picture.toString('base64')}`;

function partOf(content: Content, { preset = 'custom', imageDetail }: ServerOptions): ContentPart {
  if (isText(content)) return { type: 'text', text: content };
  if (content instanceof Clip) {
    const data = content.base64();
    const part =
      PRESETS[preset].clipPart === 'input_video'
        ? { type: 'input_video', input_video: { data } }
        : { type: 'video_url', video_url: { url: `data:${content.type};base64,${data}` } };
    return part as unknown as ContentPart;
  }
  return { type: 'image_url', image_url: { url: pictureUrl(content), detail: imageDetail } };
}

function assistantMessage({ text, reasoning, toolCalls, native }: Reply, { preset }: ServerOptions): Message {
  if (!toolCalls?.length) return { role: 'assistant', content: text || NOTHING_SAID };
  const { tool_calls: signed, ...fields } = fieldsOf(native);
  const calls = toolCalls.map((call, index) => ({
    ...fieldsOf(Array.isArray(signed) && signed[index]),
    id: call.id,
    type: 'function' as const,
    // vLLM and llama.cpp parse earlier arguments for their chat template, and refuse a request with broken ones.
    function: { name: call.name, arguments: Object.keys(argumentsOf(call)).length ? call.arguments : '{}' },
  }));
  // Some versions of vLLM give `reasoning_content`, yet take back only `reasoning`.
  if (reasoning && (preset === 'vllm' || !fields.reasoning_content)) fields.reasoning ??= reasoning;
  return { ...fields, role: 'assistant', content: text || null, tool_calls: calls };
}

/** With `markShared`, the end of the video is marked as a place to cache. */
export function messagesOf(
  { system, opening, shared, turns }: Conversation,
  options: ServerOptions,
  markShared = false,
): Message[] {
  const userMessage = (contents: Content[], mark = -1): Message => {
    // Servers for text-only models often take nothing but a string.
    if (contents.every(isText)) return { role: 'user', content: contents.join('\n') };
    const content = contents.map((content, index) => ({
      ...partOf(content, options),
      ...(index === mark && CACHE_MARK),
    }));
    return { role: 'user', content };
  };
  const later = turns.flatMap((turn): Message[] => {
    const { texts, after } = splitResults(turn);
    return [
      assistantMessage(turn.reply, options),
      ...texts.map(({ call, text }): Message => ({ role: 'tool', tool_call_id: call.id, content: text })),
      ...(after.length ? [userMessage(after)] : []),
    ];
  });
  const instructions: Message[] = system ? [{ role: 'system', content: system }] : [];
  return [...instructions, userMessage(opening, markShared ? shared - 1 : -1), ...later];
}

const textIn = (value: unknown) => (typeof value === 'string' ? value : undefined);

/** With the user's own key for the provider, OpenRouter's `cost` is only its fee. */
function billedByOpenRouter({ cost, is_byok, cost_details }: JsonObject): number | undefined {
  const upstream = is_byok ? fieldsOf(cost_details).upstream_inference_cost : 0;
  return typeof cost === 'number' && typeof upstream === 'number' ? cost + upstream : undefined;
}

export function usageOf(usage: OpenAI.CompletionUsage, preset: PresetName): Usage {
  const input = Number(usage.prompt_tokens) || 0;
  return {
    input,
    // Gemini's compatible endpoint counts thoughts in the total alone.
    output: Math.max(Number(usage.completion_tokens) || 0, (Number(usage.total_tokens) || 0) - input),
    cacheRead: Number(usage.prompt_tokens_details?.cached_tokens) || undefined,
    cacheWrite: Number(usage.prompt_tokens_details?.cache_write_tokens) || undefined,
    billed: preset === 'openrouter' ? billedByOpenRouter(fieldsOf(usage)) : undefined,
  };
}

export function toolCallOf(call: Record<string, unknown>, fallbackId: string): ToolCall {
  const { name, arguments: given = {} } = fieldsOf(call.function);
  return { id: textIn(call.id) || fallbackId, name: String(name), arguments: textIn(given) ?? JSON.stringify(given) };
}

/** Compatible servers stray from OpenAI's types, so each field is checked. `turn` makes up ids where a server gives none. */
export function replyOfChoice(
  choice: OpenAI.ChatCompletion.Choice,
  usage: OpenAI.CompletionUsage | undefined,
  preset: PresetName,
  turn: number,
): Reply {
  const message = fieldsOf(choice.message);
  const content = Array.isArray(message.content)
    ? message.content.map((part) => textIn(part?.text) ?? '').join('')
    : textIn(message.content);
  const calls = Array.isArray(message.tool_calls) ? message.tool_calls.map(fieldsOf) : [];
  const signed = SIGNED_FIELDS.filter((field) => message[field]).map((field) => [field, message[field]]);
  const filtered = choice.finish_reason === 'content_filter' && !content;
  return {
    ...(calls.length > 0 && {
      toolCalls: calls.map((call, index) => toolCallOf(call, `call_${turn}_${index}`)),
      native: { ...Object.fromEntries(signed), tool_calls: calls },
    }),
    text: content ?? null,
    reasoning: textIn(message.reasoning) || textIn(message.reasoning_content) || undefined,
    refusal: textIn(message.refusal) || (filtered ? "The provider's filter withheld the reply." : undefined),
    finishReason: textIn(choice.finish_reason),
    usage: usage ? usageOf(usage, preset) : undefined,
  };
}
