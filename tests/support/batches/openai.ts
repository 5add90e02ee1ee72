// OpenAI's Files and Batch APIs.
import { z } from 'zod';
import { Broken, checked, type Incoming, type Outgoing } from '../providers/dialect';
import { type Account, areDistinct, type Batch, hasSucceeded, linesIn, pageOf, type Service } from './service';

const endpoint = z.enum(['/v1/chat/completions', '/v1/responses']);
const submit = z.strictObject({
  input_file_id: z.string(),
  endpoint,
  completion_window: z.literal('24h'),
  metadata: z.record(z.string().max(64), z.string().max(512)).optional(),
});
const lines = z
  .array(
    z.strictObject({
      custom_id: z.string().min(1),
      method: z.literal('POST'),
      url: endpoint,
      body: z.looseObject({ model: z.string() }),
    }),
  )
  .min(1)
  .refine((all) => areDistinct(all.map(({ custom_id }) => custom_id)))
  .refine((all) => new Set(all.map(({ body }) => body.model)).size === 1);

const error = (status: number, message: string): Outgoing => ({ status, body: { error: { message } } });

function described({ id, createdAt, entries, given, ending, isCancelling }: Batch) {
  const completed = entries.filter(hasSucceeded).length;
  const failed = ending && ending !== 'queue-full' ? entries.length - completed : 0;
  const queueFull = { code: 'token_limit_exceeded', message: 'Enqueued token limit reached for seer.' };
  return {
    ...given,
    id,
    created_at: Math.floor(createdAt / 1000),
    status: ending === 'queue-full' ? 'failed' : (ending ?? (isCancelling ? 'cancelling' : 'in_progress')),
    errors: ending === 'queue-full' ? { data: [queueFull] } : null,
    request_counts: { total: entries.length, completed, failed },
    output_file_id: ending && completed ? `output-${id}` : null,
    error_file_id: failed ? `errors-${id}` : null,
  };
}

async function upload({ bytes, headers }: Incoming, { files, limits }: Account): Promise<Outgoing> {
  const form = await new Response(new Uint8Array(bytes), { headers: headers as HeadersInit }).formData();
  const file = form.get('file') as File;
  if (form.get('purpose') !== 'batch' || !file.name.endsWith('.jsonl')) throw new Broken(error(400, 'Invalid file.'));
  if (file.size > limits.bytes) throw new Broken(error(413, 'The file is too large.'));
  const id = `file-${crypto.randomUUID()}`;
  files.set(id, Buffer.from(await file.arrayBuffer()));
  return { body: { id } };
}

function create(incoming: Incoming, account: Account): Outgoing {
  const given = checked(submit, incoming, (text) => error(400, text));
  const { data, error: fault } = lines.safeParse(linesIn(account.files.get(given.input_file_id) ?? Buffer.of()));
  if (!data || data.length > account.limits.requests || data.some(({ url }) => url !== given.endpoint))
    throw new Broken(error(400, `Invalid input file. ${fault?.message}`));
  const entries = data.map(({ custom_id: id, url: path, body }) => ({ id, path, body }));
  return { body: described(account.create(entries, given)) };
}

function content({ entries, ending }: Batch, isOutput: boolean) {
  return entries
    .filter((entry) => hasSucceeded(entry) === isOutput)
    .map(({ id, outcome }) => ({
      custom_id: id,
      response: outcome ? { status_code: outcome.status ?? 200, body: outcome.body } : null,
      error: outcome ? null : { code: `batch_${ending}`, message: 'This request could not be executed.' },
    }));
}

export const openAiService: Service = {
  limits: { requests: 50_000, bytes: 200e6 },
  keyOf: ({ headers }) => headers.authorization?.replace('Bearer ', ''),
  isUpload: (path) => path === '/v1/files',
  serve(incoming, account) {
    const { method, url } = incoming;
    const [, kind, id, action] = /^\/v1\/(files|batches)(?:\/([^/]+))?(?:\/(\w+))?$/.exec(url.pathname) ?? [];
    if (!kind) return undefined;
    if (!id && method === 'POST') return kind === 'files' ? upload(incoming, account) : create(incoming, account);
    if (!id) {
      const { page, hasMore } = pageOf(account.batches, url.searchParams.get('after'));
      return { body: { object: 'list', data: page.map(described), has_more: hasMore } };
    }
    if (method === 'DELETE') return { body: { deleted: account.files.delete(id) } };
    const batch = account.look(id.replace(/^(?:output|errors)-/, ''));
    if (!batch) return error(404, `No such object: ${id}`);
    if (action === 'content') return { lines: content(batch, id.startsWith('output-')) };
    if (action === 'cancel' && method === 'POST') {
      if (batch.ending) return error(409, `Cannot cancel a batch with status '${batch.ending}'.`);
      batch.isCancelling = true;
    }
    return { body: described(batch) };
  },
};
