// The servers that speak chat completions, each with its own rules.
import { z } from 'zod';
import { answersEveryCall } from '../model-server';
import { type Asked, Broken, checked, type Dialect, decoded, type Incoming, KEY, type Outgoing } from './dialect';
import { withResponses } from './responses';

interface Rules {
  base?: string;
  config: object;
  /** Where completions are, if not under `base`. */
  path?: string;
  key?: 'authorization' | 'api-key';
  /** Parameters that get a 400. */
  refuses?: string[];
  mostPictures?: number;
  clipPart?: 'video_url' | 'input_video';
  reasoning?: 'reasoning' | 'reasoning_content';
  /** A turn that called tools must come back with this field. */
  signs?: 'extra_content' | 'reasoning_details';
  errorsInList?: true;
  /** vLLM without --enable-auto-tool-choice. Older versions do not wrap an error. */
  noTools?: 'wrapped' | 'bare';
  /** OpenAI's limit of tokens a minute, at 1,000 a picture. */
  tokensAMinute?: number;
  /** OpenRouter with the user's own key for the provider: `cost` is then only its fee. */
  byok?: boolean;
}

const mark = { prompt_cache_breakpoint: z.strictObject({ mode: z.literal('explicit') }).optional() };
const part = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('text'), text: z.string().min(1), ...mark }),
  z.strictObject({
    type: z.literal('image_url'),
    image_url: z.strictObject({
      url: z.string().regex(/^data:image\/jpeg;base64,\/9j\//),
      detail: z.enum(['auto', 'low', 'high', 'original']).optional(),
    }),
    ...mark,
  }),
  z.strictObject({
    type: z.literal('video_url'),
    video_url: z.strictObject({ url: z.string().startsWith('data:video/') }),
  }),
  z.strictObject({ type: z.literal('input_video'), input_video: z.strictObject({ data: z.base64() }) }),
]);
const call = z.looseObject({
  id: z.string().min(1),
  type: z.literal('function'),
  function: z.strictObject({ name: z.string(), arguments: z.string() }),
});
const message = z.discriminatedUnion('role', [
  z.strictObject({ role: z.literal('system'), content: z.string().min(1) }),
  z.strictObject({ role: z.literal('user'), content: z.union([z.string().min(1), z.array(part).min(1)]) }),
  z.looseObject({
    role: z.literal('assistant'),
    content: z.string().nullable(),
    tool_calls: z.array(call).min(1).optional(),
  }),
  z.strictObject({ role: z.literal('tool'), tool_call_id: z.string(), content: z.string().min(1) }),
]);
const request = z.strictObject({
  model: z.string().min(1),
  messages: z.array(message).min(1).refine(answersEveryCall),
  tools: z
    .array(z.strictObject({ type: z.literal('function'), function: z.looseObject({ name: z.string() }) }))
    .optional(),
  temperature: z.number().optional(),
  top_p: z.number().optional(),
  seed: z.number().int().optional(),
  max_tokens: z.number().optional(),
  max_completion_tokens: z.number().optional(),
  reasoning_effort: z.string().optional(),
  prompt_cache_key: z.string().optional(),
  prompt_cache_options: z.strictObject({ mode: z.enum(['implicit', 'explicit']) }).optional(),
  stream: z.literal(false),
});

const SIGNATURES = {
  extra_content: { google: { thought_signature: 'c2lnbmVk' } },
  reasoning_details: [{ type: 'reasoning.encrypted', data: 'c2lnbmVk' }],
};

function chatDialect(rules: Rules): Dialect {
  const { base = '/v1', path = `${base}/chat/completions`, signs } = rules;
  const error = (status: number, text: string, more = {}): Outgoing => {
    const body = { error: { message: text, ...more } };
    return { status, body: rules.errorsInList ? [body] : body, headers: { 'retry-after-ms': '5' } };
  };

  const question = (incoming: Incoming): Asked => {
    const body = checked(request, incoming, (text) => error(400, text));
    const param = rules.refuses?.find((name) => name in body);
    if (param) {
      const code = param === 'temperature' ? 'unsupported_value' : 'unsupported_parameter';
      throw new Broken(error(400, `This model does not take '${param}'.`, { param, code }));
    }
    if (body.tools && rules.noTools) {
      const message = '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set';
      const inner = { message, type: 'BadRequestError', code: 400 };
      throw new Broken({ status: 400, body: rules.noTools === 'wrapped' ? { error: inner } : inner });
    }
    const replies = body.messages.filter((own) => own.role === 'assistant');
    const signed = (own: (typeof replies)[number]) =>
      !signs || !own.tool_calls || (signs === 'extra_content' ? own.tool_calls[0] : own)?.[signs];
    if (!replies.every(signed)) throw new Broken(error(400, 'Function call is missing a thought_signature.'));
    // A real server says nothing, and the model goes on without its earlier thoughts.
    if (rules.reasoning && replies.some((own) => own.tool_calls && own[rules.reasoning as string] !== 'Thinking.'))
      throw new Broken(error(400, `A turn that called tools came back without its ${rules.reasoning}.`));
    const [first] = body.messages;
    const system = first?.role === 'system' ? first.content : undefined;
    const spoken = body.messages.slice(system ? 1 : 0);
    if (spoken.some(({ role }) => role === 'system')) throw new Broken(error(400, 'A system message must come first.'));
    const parts = spoken.flatMap(({ content }) =>
      typeof content === 'string' ? [{ type: 'text' as const, text: content }] : (content ?? []),
    );
    const pictures = parts.flatMap((own) => (own.type === 'image_url' ? decoded(own.image_url.url) : []));
    if (pictures.length > (rules.mostPictures ?? 999)) throw new Broken(error(400, 'Too many images in the request.'));
    if (pictures.length * 1000 > (rules.tokensAMinute ?? Number.POSITIVE_INFINITY)) {
      const text = `Request too large for seer on tokens per min (TPM): Limit ${rules.tokensAMinute}, Requested ${pictures.length}000.`;
      throw new Broken(error(429, text, { type: 'tokens', param: null, code: 'rate_limit_exceeded' }));
    }
    const clips = parts.filter((own) => own.type === 'video_url' || own.type === 'input_video');
    if (clips.some(({ type }) => type !== rules.clipPart)) throw new Broken(error(400, 'Invalid content type.'));
    return {
      system,
      text: parts.flatMap((own) => (own.type === 'text' ? own.text : [])).join('\n'),
      pictures,
      clips: clips.map((own) => decoded(own.type === 'video_url' ? own.video_url.url : own.input_video.data)),
      turns: replies.length,
      hasTools: body.tools !== undefined,
      body,
    };
  };

  return {
    base,
    config: rules.config,
    read(incoming) {
      const { url, headers } = incoming;
      if (rules.key && headers[rules.key] !== (rules.key === 'api-key' ? KEY : `Bearer ${KEY}`))
        throw new Broken(error(401, `Incorrect API key provided: ${headers[rules.key]}`, { code: 'invalid_api_key' }));
      if (url.pathname + url.search === path) return question(incoming);
      if (url.pathname !== `${base || '/openai/v1'}/models`) throw new Broken(error(404, 'Not found'));
      const pricing = signs === 'reasoning_details' ? { prompt: '0.0000025', completion: '0.00001' } : undefined;
      return { body: { object: 'list', data: [{ id: 'seer', pricing }, { id: 'other' }] } };
    },
    say(said, { turns }) {
      if ('ends' in said && said.ends === 'blocked')
        return error(400, 'The prompt was filtered.', { code: 'content_filter' });
      const calls = 'tool' in said && [
        {
          id: `call_${turns}`,
          type: 'function',
          function: { name: said.tool, arguments: JSON.stringify(said.input) },
          ...(signs === 'extra_content' && { extra_content: SIGNATURES.extra_content }),
        },
      ];
      const ends = 'ends' in said ? said.ends : undefined;
      const own = {
        role: 'assistant',
        content: 'text' in said ? said.text : null,
        refusal: ends === 'refusal' ? 'I cannot help with that.' : null,
        ...(calls && { tool_calls: calls }),
        ...(rules.reasoning && { [rules.reasoning]: 'Thinking.' }),
        ...(signs === 'reasoning_details' && { reasoning_details: SIGNATURES.reasoning_details }),
      };
      const finish_reason = calls ? 'tool_calls' : ends === 'length' ? 'length' : 'stop';
      const usage = {
        prompt_tokens: 1000,
        completion_tokens: 10,
        prompt_tokens_details: { cached_tokens: 600 },
        cost: 0.5,
        is_byok: rules.byok,
        cost_details: { upstream_inference_cost: rules.byok ? 7 : 0.5 },
      };
      return { body: { choices: [{ index: 0, message: own, finish_reason }], usage } };
    },
    fail(trouble) {
      if (trouble === 'server') return error(500, 'The server had an error.');
      const code = trouble === 'credit' ? 'insufficient_quota' : 'rate_limit_exceeded';
      return error(429, 'You exceeded a limit.', { code });
    },
  };
}

const REASONING_MODEL = ['temperature', 'max_tokens'];
const azure = { base: '', key: 'api-key', mostPictures: 50 } as const;

export const CHAT_DIALECTS = {
  openai: (model = {}) =>
    withResponses(
      chatDialect({ ...model, config: { preset: 'openai' }, key: 'authorization', refuses: REASONING_MODEL }),
      model,
    ),
  azure: (model = {}) =>
    withResponses(
      chatDialect({
        ...azure,
        config: { model_type: 'azure' },
        path: '/openai/v1/chat/completions',
        refuses: REASONING_MODEL,
      }),
      model,
    ),
  'azure, dated': (model = {}) =>
    withResponses(
      chatDialect({
        ...azure,
        config: { model_type: 'azure', api_version: '2024-06-01' },
        path: '/openai/deployments/seer/chat/completions?api-version=2024-06-01',
        refuses: ['max_completion_tokens'],
      }),
      model,
    ),
  'gemini, compatible': () =>
    chatDialect({
      base: '/v1beta/openai',
      config: { model_type: 'gemini' },
      key: 'authorization',
      signs: 'extra_content',
      errorsInList: true,
    }),
  openrouter: ({ byok = false } = {}) =>
    chatDialect({
      byok,
      base: '/api/v1',
      config: { preset: 'openrouter' },
      key: 'authorization',
      clipPart: 'video_url',
      reasoning: 'reasoning',
      signs: 'reasoning_details',
    }),
  vllm: (rules = {}) =>
    chatDialect({ ...rules, config: { preset: 'vllm' }, clipPart: 'video_url', reasoning: 'reasoning' }),
  sglang: () => chatDialect({ config: { preset: 'sglang' }, clipPart: 'video_url', reasoning: 'reasoning_content' }),
  llamacpp: () =>
    chatDialect({ config: { preset: 'llamacpp' }, clipPart: 'input_video', reasoning: 'reasoning_content' }),
  lmstudio: () => chatDialect({ config: { preset: 'lmstudio' }, reasoning: 'reasoning' }),
};
