// OpenAI's Responses API beside its chat completions, with what each model refuses on the latter.
import { z } from 'zod';
import { type Asked, Broken, checked, type Dialect, decoded, type Incoming, type Outgoing } from './dialect';

export const ENCRYPTED = 'gAAAAABzZWNyZXQ=';

const mark = { prompt_cache_breakpoint: z.strictObject({ mode: z.literal('explicit') }).optional() };
const part = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('input_text'), text: z.string().min(1), ...mark }),
  z.strictObject({
    type: z.literal('input_image'),
    image_url: z.string().regex(/^data:image\/jpeg;base64,\/9j\//),
    detail: z.enum(['auto', 'low', 'high', 'original']),
    ...mark,
  }),
]);
const item = z.union([
  z.strictObject({ role: z.literal('user'), content: z.array(part).min(1) }),
  z.strictObject({ role: z.literal('assistant'), content: z.string().min(1) }),
  z.looseObject({ type: z.literal('message'), id: z.string(), phase: z.string() }),
  z.looseObject({ type: z.literal('reasoning'), id: z.string(), summary: z.array(z.unknown()) }),
  z.looseObject({ type: z.literal('function_call'), call_id: z.string(), name: z.string(), arguments: z.string() }),
  z.strictObject({
    type: z.literal('function_call_output'),
    call_id: z.string(),
    output: z.union([z.string(), z.array(part)]),
  }),
]);
const request = z.strictObject({
  model: z.string(),
  instructions: z.string().optional(),
  input: z.array(item).min(1),
  // Left out, `store` is true, and `strict` can make a tool's optional fields required.
  store: z.literal(false),
  tools: z
    .array(
      z.strictObject({
        type: z.literal('function'),
        name: z.string(),
        description: z.string(),
        parameters: z.looseObject({}),
        strict: z.literal(false),
      }),
    )
    .optional(),
  include: z.array(z.literal('reasoning.encrypted_content')).optional(),
  max_output_tokens: z.number().optional(),
  temperature: z.number().optional(),
  reasoning: z.strictObject({ effort: z.string().optional(), summary: z.string().optional() }).optional(),
  text: z.strictObject({ verbosity: z.string().optional(), format: z.looseObject({}).optional() }).optional(),
  prompt_cache_key: z.string().optional(),
  prompt_cache_options: z.strictObject({ mode: z.enum(['implicit', 'explicit']) }).optional(),
});

const error = (status: number, message: string, param: string | null = null): Outgoing => ({
  status,
  body: { error: { message, type: 'invalid_request_error', param, code: null } },
});

function checkChat(model: string, { bytes }: Incoming): void {
  const { tools, reasoning_effort: effort } = JSON.parse(bytes.toString());
  if (/-(?:pro|codex)/.test(model))
    throw new Broken(
      error(404, 'This model is only supported in v1/responses and not in v1/chat/completions.', 'model'),
    );
  const version = Number(/^gpt-([\d.]+)/.exec(model)?.[1]);
  if (tools && version >= 5.4 && (effort ?? (version < 5.6 ? 'none' : 'medium')) !== 'none')
    throw new Broken(
      error(
        400,
        `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions.`,
        'reasoning_effort',
      ),
    );
}

function question(incoming: Incoming): Asked {
  const body = checked(request, incoming, (text) => error(400, text));
  if ('temperature' in body)
    throw new Broken(
      error(400, "Unsupported parameter: 'temperature' is not supported with this model.", 'temperature'),
    );
  const input: Record<string, unknown>[] = body.input;
  input.forEach((own, index) => {
    if (own.type === 'reasoning' && own.encrypted_content !== ENCRYPTED)
      throw new Broken(error(404, 'Item not found. Items are not persisted when `store` is set to false.', 'input'));
    if (own.type !== 'function_call') return;
    if (own.id && !input.slice(0, index).some(({ id }) => id === String(own.id).replace('fc', 'rs')))
      throw new Broken(error(400, `Item '${own.id}' was provided without its required 'reasoning' item.`, 'input'));
    if (!input.slice(index).some(({ type, call_id }) => type === 'function_call_output' && call_id === own.call_id))
      throw new Broken(error(400, `No tool output found for function call ${own.call_id}.`, 'input'));
  });
  const parts = input
    .flatMap((own) => (own.role === 'user' ? own.content : (own.output ?? [])))
    .map((own) => (typeof own === 'string' ? { type: 'input_text' as const, text: own } : part.parse(own)));
  return {
    system: body.instructions,
    text: parts.flatMap((own) => (own.type === 'input_text' ? own.text : [])).join('\n'),
    pictures: parts.flatMap((own) => (own.type === 'input_image' ? decoded(own.image_url) : [])),
    clips: [],
    turns: input.filter((own) => own.type === 'function_call' || (own.role === 'assistant' && !own.type)).length,
    hasTools: body.tools !== undefined,
    body,
  };
}

/** `behind` is the model that answers, where the name in a request is only a deployment's. */
export function withResponses(chat: Dialect, { behind = '', encrypts = true } = {}): Dialect {
  return {
    ...chat,
    read(incoming) {
      const { pathname, search } = incoming.url;
      if (`${pathname}${search}` === `${chat.base || '/openai/v1'}/responses`) {
        // The list of models asks for the same key.
        chat.read({ ...incoming, url: new URL('models', incoming.url) });
        return question(incoming);
      }
      if (pathname.endsWith('/chat/completions'))
        checkChat(behind || JSON.parse(incoming.bytes.toString()).model, incoming);
      return chat.read(incoming);
    },
    say(said, asked) {
      const ends = 'ends' in said ? said.ends : undefined;
      if (!('input' in asked.body) || ends === 'blocked') return chat.say(said, asked);
      const { turns, body } = asked;
      const summary = body.reasoning?.summary ? [{ type: 'summary_text', text: 'Thinking.' }] : [];
      const message = (phase: string, content: object) => ({
        ...{ type: 'message', id: `msg_${turns}`, role: 'assistant', status: 'completed', phase },
        content: [content],
      });
      const output: object[] = [
        { type: 'reasoning', id: `rs_${turns}`, summary, encrypted_content: encrypts ? ENCRYPTED : null },
      ];
      if (!ends) output.push(message('commentary', { type: 'output_text', text: 'It may be B. ' }));
      if ('text' in said) output.push(message('final_answer', { type: 'output_text', text: said.text }));
      if (ends === 'refusal') output.push(message('final_answer', { type: 'refusal', refusal: 'I cannot help.' }));
      if ('tool' in said)
        output.push({
          ...{ type: 'function_call', id: `fc_${turns}`, call_id: `call_${turns}` },
          ...{ name: said.tool, arguments: JSON.stringify(said.input) },
        });
      const usage = {
        input_tokens: 1000,
        input_tokens_details: { cached_tokens: 600, cache_write_tokens: 100 },
        output_tokens: 10,
        output_tokens_details: { reasoning_tokens: 6 },
      };
      const status = ends === 'length' ? 'incomplete' : 'completed';
      const incomplete_details = ends === 'length' ? { reason: 'max_output_tokens' } : null;
      return { body: { id: 'resp_1', object: 'response', status, output, error: null, incomplete_details, usage } };
    },
  };
}
