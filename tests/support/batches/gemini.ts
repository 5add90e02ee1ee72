// Gemini's Batch API, and the resumable upload of its input.
import { z } from 'zod';
import { Broken, checked, type Incoming, type Outgoing } from '../providers/dialect';
import { type Account, type Batch, hasSucceeded, linesIn, pageOf, type Service } from './service';

const submit = z.strictObject({
  batch: z.strictObject({ displayName: z.string().min(1), inputConfig: z.strictObject({ fileName: z.string() }) }),
});
const lines = z.array(z.strictObject({ key: z.string(), request: z.looseObject({}) })).min(1);
const STATES = { completed: 'SUCCEEDED', expired: 'EXPIRED', cancelled: 'CANCELLED', 'queue-full': 'FAILED' };
const GRPC_CODES: Record<string, number> = { INVALID_ARGUMENT: 3, RESOURCE_EXHAUSTED: 8, UNAVAILABLE: 14 };

const error = (code: number, status: string, message: string): Outgoing => ({
  status: code,
  body: { error: { code, status, message } },
});
const invalid = (message: string) => error(400, 'INVALID_ARGUMENT', message);

/** Only a batch that succeeded has results. */
const described = ({ id, given, ending, entries }: Batch) => ({
  name: `batches/${id}`,
  done: ending && true,
  metadata: {
    ...given,
    state: `BATCH_STATE_${ending ? STATES[ending] : 'RUNNING'}`,
    batchStats: { successfulRequestCount: String(entries.filter(hasSucceeded).length) },
    output: ending === 'completed' ? { responsesFile: `files/output-${id}` } : undefined,
  },
});

function upload({ url, headers, bytes }: Incoming, { files, limits }: Account): Outgoing | undefined {
  if (url.pathname === '/upload/v1beta/files' && headers['x-goog-upload-header-content-type'] === 'application/jsonl') {
    const size = Number(headers['x-goog-upload-header-content-length']);
    if (headers['x-goog-upload-protocol'] !== 'resumable' || headers['x-goog-upload-command'] !== 'start')
      throw new Broken(invalid('Not the start of a resumable upload.'));
    if (!(size <= limits.bytes)) throw new Broken(invalid('The file is too large.'));
    return { body: {}, headers: { 'x-goog-upload-url': `${url.origin}/batch-session?size=${size}` } };
  }
  if (url.pathname !== '/batch-session') return undefined;
  if (headers['x-goog-upload-offset'] !== '0' || headers['x-goog-upload-command'] !== 'upload, finalize')
    throw new Broken(invalid('The upload is not whole.'));
  if (bytes.length !== Number(url.searchParams.get('size'))) throw new Broken(invalid('The size is not as announced.'));
  const name = `files/input-${crypto.randomUUID()}`;
  files.set(name, bytes);
  return { body: { file: { name, state: 'ACTIVE' } } };
}

export const geminiService: Service = {
  limits: { requests: Number.POSITIVE_INFINITY, bytes: 2e9 },
  keyOf: ({ headers }) => headers['x-goog-api-key'] as string,
  isUpload: (path) => path === '/batch-session',
  serve(incoming, account) {
    const { method, url } = incoming;
    const path = url.pathname.replace('/v1beta/', '');
    if (path.endsWith(':batchGenerateContent')) {
      const { batch } = checked(submit, incoming, invalid);
      const { data } = lines.safeParse(linesIn(account.files.get(batch.inputConfig.fileName) ?? Buffer.of()));
      if (!data) throw new Broken(invalid('Invalid input file.'));
      const plain = url.pathname.replace('batchGenerate', 'generate');
      const entries = data.map(({ key, request }) => ({ id: key, path: plain, body: request }));
      return { body: described(account.create(entries, batch)) };
    }
    if (path === 'batches') {
      const { page, hasMore } = pageOf(account.batches, url.searchParams.get('pageToken'));
      const operations = page.length ? page.map(described) : undefined;
      return { body: { operations, nextPageToken: hasMore ? page.at(-1)?.id : undefined } };
    }
    if (method === 'DELETE') return { body: { deleted: account.files.delete(path) } };
    const [, id, action] = /^(?:batches\/|files\/output-)([\w-]+)(?::(\w+))?$/.exec(path) ?? [];
    if (!id) return upload(incoming, account);
    const batch = account.look(id);
    if (!batch) return error(404, 'NOT_FOUND', 'Not found');
    if (action === 'cancel' && method === 'POST') batch.isCancelling = true;
    if (action !== 'download') return { body: action ? {} : described(batch) };
    if (url.search !== '?alt=media') throw new Broken(invalid('alt=media is missing.'));
    return {
      lines: batch.entries.map(({ id: key, outcome }) => {
        const { error: failure } = (outcome as Outgoing).body as { error?: { status: string; message: string } };
        if (!failure) return { key, response: outcome?.body };
        return { key, error: { code: GRPC_CODES[failure.status] ?? 13, message: failure.message } };
      }),
    };
  },
};
