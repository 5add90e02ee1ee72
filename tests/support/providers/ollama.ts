// Ollama: its own chat API, and the OpenAI form under /v1 that drops whatever does not fit the context.
import { z } from 'zod';
import { CHAT_DIALECTS } from './chat';
import { type Asked, Broken, checked, type Dialect, decoded, type Incoming, JPEG, type Outgoing } from './dialect';

const DEFAULT_CONTEXT = 4096;

const call = z.strictObject({
  id: z.string().optional(),
  function: z.strictObject({ name: z.string(), arguments: z.looseObject({}) }),
});
const message = z.strictObject({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  content: z.string(),
  images: z.array(z.string().regex(JPEG)).optional(),
  thinking: z.string().optional(),
  tool_calls: z.array(call).optional(),
  tool_name: z.string().optional(),
  tool_call_id: z.string().optional(),
});
const request = z.strictObject({
  model: z.string(),
  messages: z.array(message).min(1),
  tools: z.array(z.strictObject({ type: z.literal('function'), function: z.looseObject({}) })).optional(),
  think: z.union([z.boolean(), z.enum(['low', 'medium', 'high'])]).optional(),
  format: z.unknown().optional(),
  keep_alive: z.string().optional(),
  // Each of these is true if it is left out.
  stream: z.literal(false),
  truncate: z.literal(false),
  shift: z.literal(false),
  options: z.looseObject({ num_ctx: z.number().int(), stop: z.array(z.string()).optional() }),
});

const error = (status: number, text: string): Outgoing => ({ status, body: { error: text } });

/** `overflow` is how a version says that a prompt is too long. One that `cuts` knows nothing of `truncate`. */
export function ollamaDialect({
  trained = 131_072,
  pictureTokens = 768,
  capabilities = ['completion', 'vision', 'tools', 'thinking'],
  overflow = 'json' as 'json' | 'text' | 'cuts',
  replyTokens = 10,
  digest = 'f1e2d3',
} = {}): Dialect & { contexts: number[] } {
  const compatible = CHAT_DIALECTS.lmstudio();
  const contexts: number[] = [];
  const tokensOf = ({ pictures, text, body }: Asked) =>
    pictures.length * pictureTokens + Math.ceil((text + JSON.stringify(body.tools ?? '')).length / 4);
  const contextOf = ({ body }: Asked) => Math.min(trained, body.options.num_ctx);

  const question = (incoming: Incoming): Asked => {
    const body = checked(request, incoming, (text) => error(400, text));
    if (body.tools && !capabilities.includes('tools')) throw new Broken(error(400, 'seer does not support tools'));
    if (body.think && !capabilities.includes('thinking'))
      throw new Broken(error(400, '"seer" does not support thinking'));
    const replies = body.messages.filter(({ role }) => role === 'assistant');
    // The real one says nothing, and the model goes on without its earlier thoughts.
    if (replies.some((own) => own.tool_calls && own.thinking !== 'Thinking.'))
      throw new Broken(error(400, 'A turn that called tools came back without its thinking.'));
    const spoken = body.messages.filter(({ role }) => role !== 'system');
    const asked = {
      system: body.messages.find(({ role }) => role === 'system')?.content,
      text: spoken.map(({ content }) => content).join('\n'),
      pictures: capabilities.includes('vision') ? spoken.flatMap(({ images = [] }) => images.map(decoded)) : [],
      clips: [],
      turns: replies.length,
      hasTools: body.tools !== undefined,
      body,
    };
    const [n_prompt_tokens, n_ctx] = [tokensOf(asked), contextOf(asked)];
    contexts.push(n_ctx);
    if (n_prompt_tokens <= n_ctx || overflow === 'cuts') return asked;
    const inner = { code: 400, type: 'exceed_context_size_error', message: 'too long', n_prompt_tokens, n_ctx };
    throw new Broken(
      error(
        400,
        overflow === 'json' ? JSON.stringify({ error: inner }) : 'the input length exceeds the context length',
      ),
    );
  };

  return {
    base: '/v1',
    config: { preset: 'ollama' },
    contexts,
    read(incoming) {
      const path = incoming.url.pathname;
      const names = ['seer', 'other'];
      if (path === '/api/chat') return question(incoming);
      if (path === '/api/tags') return { body: { models: names.map((name) => ({ name, digest })) } };
      if (path === '/v1/models') return { body: { data: names.map((id) => ({ id, owned_by: 'library' })) } };
      if (path === '/api/show')
        return {
          body: { capabilities, model_info: { 'general.architecture': 'qwen', 'qwen.context_length': trained } },
        };
      const asked = compatible.read(incoming) as Asked;
      return { ...asked, pictures: asked.pictures.slice(-Math.floor(DEFAULT_CONTEXT / 768)) };
    },
    say(said, asked) {
      if (!('options' in asked.body)) {
        const { body } = compatible.say(said, asked);
        const usage = { prompt_tokens: tokensOf(asked), completion_tokens: 10 };
        return { body: { ...(body as object), usage, system_fingerprint: 'fp_ollama' } };
      }
      const prompt_eval_count = Math.min(tokensOf(asked), contextOf(asked));
      const eval_count = Math.min(replyTokens, contextOf(asked) - prompt_eval_count);
      const isCut = overflow !== 'cuts' && eval_count < replyTokens;
      const own = {
        ...{ role: 'assistant', content: 'text' in said && !isCut ? said.text : '', thinking: 'Thinking.' },
        ...('tool' in said && { tool_calls: [{ function: { name: said.tool, arguments: said.input } }] }),
      };
      const done_reason = isCut || ('ends' in said && said.ends === 'length') ? 'length' : 'stop';
      return { body: { message: own, done: true, done_reason, prompt_eval_count, eval_count } };
    },
    fail: (trouble) => (trouble === 'server' ? error(500, 'the runner crashed') : error(503, 'server busy')),
  };
}
