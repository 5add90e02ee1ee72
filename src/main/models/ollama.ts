// Ollama's own chat API, with a context that holds the whole request. Its /v1 drops the frames that do not fit, and answers 200.
import { type CallRecord, sentWith } from '../../shared/calls';
import { fieldsOf, type JsonObject } from '../formats/json';
import { CallError } from './model';
import { bodyOf, type OllamaMessage, replyOf } from './ollama-messages';
import { openAiProvider } from './openai';
import { exchange, type Provider } from './provider';
import { ContextOverflow } from './refusals';
import type { ServerOptions } from './server-options';

/** What Ollama takes a picture for before it has read it. */
const PICTURE_TOKENS = 768;
const CHARACTERS_A_TOKEN = 3;
/** Its default below 24 GiB of video memory. Contexts are multiples of it. */
const SMALLEST_CONTEXT = 4096;
/** Room for the reply, where max_tokens is not set. */
const REPLY_TOKENS = { plain: 1024, thinking: 16_384 };

interface ModelInfo {
  /** It silently caps a context at this. */
  trainedLength: number;
  /** Older versions list none. */
  capabilities: unknown[] | undefined;
}

const tokensFor = (pictures: number, characters: number): number =>
  pictures * PICTURE_TOKENS + characters / CHARACTERS_A_TOKEN;

/**
 * Whether a stored reply from Ollama came through /v1 and may have been given on part of its input. The context of that
 * time is not recorded, but it was at least the default, and at least the tokens that the server counted.
 */
export function mayHaveLostInput(call: CallRecord): boolean {
  if (!call.reply || call.reply.contextLength) return false;
  const counted = call.reply.usage?.input ?? 0;
  // A prompt that is cut ends at the context's length or, in later versions, 2 tokens past half of it.
  const isOnLimit = counted >= 2048 && [counted, counted - 2].some((tokens) => Number.isInteger(Math.log2(tokens)));
  const pictures = sentWith(call).length;
  return isOnLimit || (pictures > 0 && tokensFor(pictures, call.prompt.length) > Math.max(SMALLEST_CONTEXT, counted));
}

const rootOf = ({ server }: ServerOptions): string => server.replace(/\/v1$/, '');

function request(options: ServerOptions, signal: AbortSignal, route: string, body: object): Promise<JsonObject> {
  const headers = {
    'content-type': 'application/json',
    ...(options.key && { authorization: `Bearer ${options.key}` }),
  };
  const url = `${rootOf(options)}/api/${route}`;
  return exchange(options, signal, async (fetch) => {
    const response = await fetch(url, { headers, method: 'POST', body: JSON.stringify(body) });
    return fieldsOf(await response.json());
  });
}

async function infoOf(options: ServerOptions, signal: AbortSignal): Promise<ModelInfo> {
  // Whatever is wrong, the call itself will say.
  const shown = await request(options, signal, 'show', { model: options.model }).catch((): JsonObject => ({}));
  const { model_info, capabilities } = shown;
  const info = fieldsOf(model_info);
  return {
    trainedLength: Number(info[`${info['general.architecture']}.context_length`]) || 2 ** 20,
    capabilities: Array.isArray(capabilities) ? capabilities : undefined,
  };
}

/** One for each model. Its context only grows, since every change makes the server load the model again. */
export function ollamaProvider(): Provider {
  const known = new Map<string, ModelInfo>();
  let context = 0;

  const sendFitted: Provider['send'] = async (body, options, signal) => {
    const { server, model, location } = options;
    const info = known.get(server) ?? (await infoOf(options, signal));
    known.set(server, info);
    const messages = body.messages as OllamaMessage[];
    const pictures = messages.flatMap(({ images = [] }) => images).length;
    if (pictures > 0 && info.capabilities?.includes('vision') === false)
      throw new CallError('item', `Ollama's ${model} cannot see pictures. Name a vision model in ${location}.`);

    const given = fieldsOf(body.options);
    const fixed = Number(given.num_ctx) || undefined;
    let most = Math.min(info.trainedLength, fixed ?? info.trainedLength);
    const thinks = body.think !== false && info.capabilities?.includes('thinking');
    const room =
      Number(given.num_predict) > 0 ? Number(given.num_predict) : REPLY_TOKENS[thinks ? 'thinking' : 'plain'];
    const text = JSON.stringify([body.tools, messages.map(({ images, ...message }) => message)]);

    for (let wanted = tokensFor(pictures, text.length) + room; ; ) {
      context = Math.max(context, Math.ceil(wanted / SMALLEST_CONTEXT) * SMALLEST_CONTEXT);
      const num_ctx = fixed ? most : Math.min(most, context);
      let promptTokens: number | undefined;
      try {
        const response = await request(options, signal, 'chat', { ...body, options: { ...given, num_ctx } });
        const [input, output] = [Number(response.prompt_eval_count) || 0, Number(response.eval_count) || 0];
        const lackedRoom = response.done_reason === 'length' && output < room && input + room > num_ctx;
        // A version that knows no `truncate` cuts the prompt to the context.
        if (input < num_ctx && !(lackedRoom && num_ctx < most)) return { ...response, num_ctx };
        promptTokens = input < num_ctx ? input : undefined;
      } catch (error) {
        if (!(error instanceof ContextOverflow)) throw error;
        promptTokens = error.promptTokens;
        if (error.contextTokens < num_ctx) most = error.contextTokens;
      }
      if (num_ctx >= most) {
        const [whose, fix] = most === fixed ? ['num_ctx', `, or raise num_ctx of ${location}`] : [model, ''];
        throw new CallError(
          'item',
          `The request does not fit the ${most.toLocaleString('en-US')} tokens of context that ${whose} allows. Send fewer or smaller frames${fix}.`,
        );
      }
      wanted = Math.max(num_ctx + 1, promptTokens ? promptTokens + room : 2 * num_ctx);
    }
  };

  return {
    bodyOf,
    send: (body, options, signal) =>
      sendFitted(body, options, signal).catch((error) => {
        // The user may now pull another model under this name.
        known.delete(options.server);
        throw error;
      }),
    replyOf,
    list: (options, signal) => openAiProvider.list({ ...options, server: `${rootOf(options)}/v1` }, signal),
  };
}
