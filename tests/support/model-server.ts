// A loopback chat-completions server that holds requests to OpenAI's rules and answers as a test tells it to.
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { z } from 'zod';

const part = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('text'), text: z.string().min(1) }),
  z.strictObject({
    type: z.literal('image_url'),
    image_url: z.strictObject({ url: z.string().regex(/^(?:data:image\/jpeg;base64,\/9j\/|https?:)/) }),
  }),
]);
const message = z.discriminatedUnion('role', [
  z.strictObject({ role: z.literal('system'), content: z.string().min(1) }),
  z.strictObject({ role: z.literal('user'), content: z.union([z.string().min(1), z.array(part).min(1)]) }),
  z.strictObject({
    role: z.literal('assistant'),
    content: z.string().min(1).nullable(),
    tool_calls: z
      .array(z.looseObject({ id: z.string() }))
      .min(1)
      .optional(),
    reasoning_content: z.string().optional(),
  }),
  // Text only: a picture here is refused.
  z.strictObject({ role: z.literal('tool'), tool_call_id: z.string(), content: z.string().min(1) }),
]);

type CallOrResult = { role: string; tool_call_id?: string; tool_calls?: { id: string }[] };

export function answersEveryCall(messages: CallOrResult[]): boolean {
  const open: string[] = [];
  for (const own of messages) {
    if (own.role === 'tool' ? open.shift() !== own.tool_call_id : open.length > 0) return false;
    if (own.role === 'assistant') open.push(...(own.tool_calls ?? []).map(({ id }) => id));
  }
  return open.length === 0;
}

const requestSchema = z.strictObject({
  model: z.string().min(1),
  messages: z.array(message).min(1).refine(answersEveryCall, 'Each tool call must be followed by its tool message.'),
  tools: z
    .array(z.strictObject({ type: z.literal('function'), function: z.looseObject({ name: z.string() }) }))
    .min(1)
    .optional(),
  temperature: z.number().min(0).max(2).optional(),
  max_tokens: z.number().int().positive().optional(),
  max_completion_tokens: z.number().int().positive().optional(),
  top_p: z.number().optional(),
  stream: z.literal(false).optional(),
});

export interface Seen {
  model: string;
  text: string;
  pictures: Buffer[];
  body: z.infer<typeof requestSchema>;
  headers: Record<string, unknown>;
  at: number;
}

export type Answer =
  | string
  | { message: object; finish?: string; promptTokens?: number }
  | { status: number; error?: object; headers?: Record<string, string> }
  | { raw(response: ServerResponse): void };

export const NEVER = new Promise<Answer>(() => undefined);

export class ModelServer {
  /** What it answers to a GET, by path. */
  routes: Record<string, object> = {};
  readonly seen: Seen[] = [];
  key: string | undefined;
  /** Fields of a request that it takes beyond OpenAI's, as a gateway does. */
  takes: string[] = [];
  url = '';
  private readonly server = createServer(async (request, response) => {
    const text = await request.toArray().then(
      (chunks) => Buffer.concat(chunks).toString(),
      () => undefined,
    );
    if (text === undefined) return;
    const send = (status: number, body: object, headers = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    if (request.method === 'GET' && Object.hasOwn(this.routes, request.url ?? ''))
      return send(200, this.routes[request.url ?? '']);
    if (request.method !== 'POST' || request.url !== '/v1/chat/completions')
      return send(404, { error: { message: 'Not found' } });
    const given = request.headers.authorization;
    if (this.key && given !== `Bearer ${this.key}`)
      return send(401, { error: { message: `Incorrect API key provided: ${given}`, code: 'invalid_api_key' } });
    const more: object = Object.fromEntries(this.takes.map((field) => [field, z.unknown().optional()]));
    const parsed = requestSchema.extend(more as Record<never, never>).safeParse(JSON.parse(text));
    if (!parsed.success) return send(400, { error: { message: parsed.error.message } });

    const parts = parsed.data.messages.flatMap(({ content }) =>
      typeof content === 'string' ? [{ type: 'text' as const, text: content }] : (content ?? []),
    );
    const seen: Seen = {
      model: parsed.data.model,
      text: parts.flatMap((own) => (own.type === 'text' ? own.text : [])).join('\n'),
      pictures: parts.flatMap((own) =>
        own.type === 'text' ? [] : Buffer.from(own.image_url.url.split(',')[1] ?? '', 'base64'),
      ),
      body: parsed.data,
      headers: request.headers,
      at: performance.now(),
    };
    this.seen.push(seen);
    const answer = await this.answer(seen);
    const full = typeof answer === 'string' ? { message: { content: answer } } : answer;
    if ('raw' in full) return full.raw(response);
    if ('status' in full)
      return send(
        full.status,
        { error: { message: 'The server is unwell', ...full.error } },
        { 'retry-after-ms': '5', ...full.headers },
      );
    send(200, {
      object: 'chat.completion',
      choices: [{ index: 0, message: { role: 'assistant', ...full.message }, finish_reason: full.finish ?? 'stop' }],
      usage: { prompt_tokens: full.promptTokens ?? 1000, completion_tokens: 10 },
    });
  });

  constructor(public answer: (seen: Seen) => Answer | Promise<Answer> = () => 'A') {}

  async start(port = 0): Promise<this> {
    await once(this.server.listen(port, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`;
    return this;
  }

  callsTo(model: string): Seen[] {
    return this.seen.filter((seen) => seen.model === model);
  }

  /** A config in which each name is a model on this server. */
  config(models: Record<string, object>, defaults = {}): string {
    const entries = Object.entries(models).map(([name, more]) => [
      name,
      { model_type: 'oai', model: name, model_server: this.url, ...more },
    ]);
    return JSON.stringify({ defaults, models: Object.fromEntries(entries) });
  }

  async stop(): Promise<void> {
    if (!this.server.listening) return;
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }
}
