// Anthropic's Messages and Files APIs, with the prompt cache.
import { z } from 'zod';
import { Broken, checked, type Dialect, decoded, type Incoming, JPEG, KEY, type Outgoing } from './dialect';

export const PICTURE_TOKENS = 200;
export const TEXT_TOKENS = 50;

const mark = { cache_control: z.strictObject({ type: z.literal('ephemeral') }).optional() };
const text = z.strictObject({ type: z.literal('text'), text: z.string().trim().min(1), ...mark });
const image = z.strictObject({
  type: z.literal('image'),
  source: z.discriminatedUnion('type', [
    z.strictObject({ type: z.literal('base64'), media_type: z.literal('image/jpeg'), data: z.string().regex(JPEG) }),
    z.strictObject({ type: z.literal('file'), file_id: z.string() }),
  ]),
  transformations: z.strictObject({ oversized_image: z.enum(['downsize', 'error']) }).optional(),
  ...mark,
});
const block = z.discriminatedUnion('type', [
  text,
  image,
  z.strictObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.literal('c2lnbmVk') }),
  z.strictObject({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.looseObject({}) }),
  z.strictObject({
    type: z.literal('tool_result'),
    tool_use_id: z.string(),
    content: z.array(z.union([text, image])),
    ...mark,
  }),
]);
const request = z.strictObject({
  model: z.string(),
  max_tokens: z.number().int().positive(),
  system: z.string().trim().min(1).optional(),
  messages: z.array(z.strictObject({ role: z.enum(['user', 'assistant']), content: z.array(block).min(1) })).min(1),
  tools: z
    .array(
      z.strictObject({
        name: z.string(),
        description: z.string(),
        input_schema: z.looseObject({ type: z.literal('object') }),
      }),
    )
    .optional(),
  temperature: z.number().optional(),
  output_config: z.strictObject({ effort: z.string() }).optional(),
});
type Request = z.infer<typeof request>;

const error = (status: number, type: string, message: string): Outgoing => ({
  status,
  body: { type: 'error', error: { type, message } },
  headers: { 'retry-after': '0' },
});
const invalid = (message: string) => error(400, 'invalid_request_error', message);

/** From a baseline JPEG's frame header. */
function longSide(jpeg: Buffer): number {
  const at = jpeg.indexOf('ffc0', 0, 'hex');
  return at < 0 ? 0 : Math.max(jpeg.readUInt16BE(at + 5), jpeg.readUInt16BE(at + 7));
}

function checkTurns({ messages }: Request): void {
  messages.forEach(({ role, content }, index) => {
    if (role !== (index % 2 ? 'assistant' : 'user')) throw new Broken(invalid('roles must alternate'));
    const calls = content.filter((own) => own.type === 'tool_use');
    if (calls.length && content[0]?.type !== 'thinking')
      throw new Broken(invalid('an assistant message that used a tool must start with its thinking block'));
    const next = messages[index + 1]?.content ?? [];
    if (calls.some(({ id }, at) => next[at]?.type !== 'tool_result' || next[at].tool_use_id !== id))
      throw new Broken(invalid('tool_use ids were found without tool_result blocks immediately after'));
  });
}

export function anthropicDialect(): Dialect & { files: Map<string, Buffer> } {
  const files = new Map<string, Buffer>();
  const cache = new Set<string>();
  const fileOf = (id: string) => {
    const file = files.get(id);
    if (file) return file;
    throw new Broken(error(404, 'not_found_error', `File not found: ${id}`));
  };

  const upload = ({ bytes }: Incoming): Outgoing => {
    const id = `file_${crypto.randomUUID()}`;
    files.set(id, bytes.subarray(bytes.indexOf('ffd8ff', 0, 'hex'), bytes.lastIndexOf('ffd9', undefined, 'hex') + 2));
    return { body: { id, type: 'file' } };
  };

  /** The opening up to its mark is cached once a request with it has been answered. */
  const usageOf = ({ messages }: Request, pictures: number) => {
    const opening = messages[0]?.content ?? [];
    const marked = opening.slice(0, opening.findIndex((own) => 'cache_control' in own) + 1);
    const tokens = PICTURE_TOKENS * marked.filter((own) => own.type === 'image').length;
    const known = cache.has(JSON.stringify(marked));
    cache.add(JSON.stringify(marked));
    return {
      input_tokens: TEXT_TOKENS + PICTURE_TOKENS * pictures - tokens,
      cache_read_input_tokens: known ? tokens : 0,
      cache_creation_input_tokens: known ? 0 : tokens,
      output_tokens: 10,
    };
  };

  return {
    base: '',
    config: { model_type: 'claude' },
    files,
    read(incoming) {
      const { headers, url } = incoming;
      if (headers.authorization !== `Bearer ${KEY}` && headers['x-api-key'] !== KEY)
        throw new Broken(error(401, 'authentication_error', 'invalid x-api-key'));
      if (!headers['anthropic-version']) throw new Broken(invalid('anthropic-version: header is required'));
      if (url.pathname === '/v1/models') return { body: { data: [{ id: 'seer' }, { id: 'other' }], has_more: false } };
      if (url.pathname === '/v1/files') return upload(incoming);
      if (url.pathname !== '/v1/messages') throw new Broken(error(404, 'not_found_error', 'Not found'));
      const body = checked(request, incoming, invalid);
      if ((body.temperature ?? 1) !== 1) throw new Broken(invalid('`temperature` is deprecated for this model.'));
      checkTurns(body);
      const blocks = body.messages
        .flatMap(({ content }) => content)
        .flatMap((own) => (own.type === 'tool_result' ? [own, ...own.content] : [own]));
      if (blocks.filter((own) => 'cache_control' in own).length > 4)
        throw new Broken(invalid('At most 4 cache marks.'));
      const pictures = blocks
        .filter((own) => own.type === 'image')
        .map(({ source }) => (source.type === 'file' ? fileOf(source.file_id) : decoded(source.data)));
      if (pictures.length > (/[a-z]-5/.test(body.model) ? 600 : 100))
        throw new Broken(invalid('too much media: too many images'));
      if (incoming.bytes.length > 128e6) throw new Broken(error(413, 'request_too_large', 'The request is too large.'));
      if (pictures.some(({ length }) => (4 * length) / 3 > 10e6))
        throw new Broken(invalid('image exceeds 10 MB maximum'));
      if (pictures.length > 20 && pictures.some((picture) => longSide(picture) > 3000))
        throw new Broken(invalid('Image dimensions exceed max allowed size for many-image requests: 3000 pixels'));
      return {
        system: body.system,
        text: blocks.flatMap((own) => (own.type === 'text' ? own.text : [])).join('\n'),
        pictures,
        clips: [],
        turns: (body.messages.length - 1) / 2,
        hasTools: body.tools !== undefined,
        body,
      };
    },
    say(said, { body, turns, pictures }) {
      const content: object[] = [{ type: 'thinking', thinking: 'Thinking.', signature: 'c2lnbmVk' }];
      if ('text' in said) content.push({ type: 'text', text: said.text });
      if ('tool' in said) content.push({ type: 'tool_use', id: `toolu_${turns}`, name: said.tool, input: said.input });
      const ended = 'ends' in said ? (said.ends === 'length' ? 'max_tokens' : 'refusal') : undefined;
      const stop_reason = ended ?? ('tool' in said ? 'tool_use' : 'end_turn');
      return {
        body: { type: 'message', role: 'assistant', content, stop_reason, usage: usageOf(body, pictures.length) },
      };
    },
    fail(trouble) {
      if (trouble === 'credit') return invalid('Your credit balance is too low to access the Anthropic API.');
      return trouble === 'rate'
        ? error(429, 'rate_limit_error', 'Slow down.')
        : error(500, 'api_error', 'Internal error');
    },
  };
}
