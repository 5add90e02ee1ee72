// Anthropic's Message Batches API.
import { z } from 'zod';
import { Broken, checked, type Outgoing } from '../providers/dialect';
import { areDistinct, type Batch, type Entry, pageOf, type Service } from './service';

const submit = z.strictObject({
  requests: z
    .array(z.strictObject({ custom_id: z.string().regex(/^[a-zA-Z0-9_-]{1,64}$/), params: z.looseObject({}) }))
    .min(1)
    .refine((all) => areDistinct(all.map(({ custom_id }) => custom_id))),
});

const error = (status: number, type: string, message: string): Outgoing => ({
  status,
  body: { type: 'error', error: { type, message } },
});
const invalid = (message: string) => error(400, 'invalid_request_error', message);

function resultOf({ outcome }: Entry, { ending }: Batch) {
  if (!outcome) return { type: ending === 'cancelled' ? 'canceled' : 'expired' };
  return outcome.status ? { type: 'errored', error: outcome.body } : { type: 'succeeded', message: outcome.body };
}

function described(batch: Batch, origin: string) {
  const { id, createdAt, entries, ending, isCancelling } = batch;
  const counts: Record<string, number> = { processing: 0, succeeded: 0, errored: 0, canceled: 0, expired: 0 };
  for (const entry of entries) counts[ending ? resultOf(entry, batch).type : 'processing'] += 1;
  return {
    id,
    created_at: new Date(createdAt).toISOString(),
    archived_at: null,
    processing_status: ending ? 'ended' : isCancelling ? 'canceling' : 'in_progress',
    request_counts: counts,
    results_url: ending ? `${origin}/v1/messages/batches/${id}/results` : null,
  };
}

export const anthropicService: Service = {
  limits: { requests: 100_000, bytes: 256e6 },
  keyOf: ({ headers }) => headers['x-api-key'] as string,
  isUpload: (path) => path === '/v1/messages/batches',
  serve(incoming, account) {
    const { method, url, bytes, headers } = incoming;
    const [isOwn, id, action] = /^\/v1\/messages\/batches(?:\/([^/]+))?(?:\/(\w+))?$/.exec(url.pathname) ?? [];
    if (!isOwn) return undefined;
    if (!headers['anthropic-version']) throw new Broken(invalid('anthropic-version: header is required'));
    if (!id && method === 'POST') {
      if (bytes.length > account.limits.bytes) throw new Broken(error(413, 'request_too_large', 'Too large.'));
      const { requests } = checked(submit, incoming, invalid);
      if (requests.length > account.limits.requests) throw new Broken(invalid('Too many requests in the batch.'));
      const entries = requests.map(({ custom_id, params }) => ({ id: custom_id, path: '/v1/messages', body: params }));
      return { body: described(account.create(entries), url.origin) };
    }
    if (!id) {
      const { page, hasMore } = pageOf(account.batches, url.searchParams.get('after_id'));
      return { body: { data: page.map((batch) => described(batch, url.origin)), has_more: hasMore } };
    }
    const batch = account.look(id);
    if (!batch) return error(404, 'not_found_error', 'Not found');
    if (action === 'results') {
      if (!batch.ending) throw new Broken(invalid('The batch has not ended.'));
      return { lines: batch.entries.map((entry) => ({ custom_id: entry.id, result: resultOf(entry, batch) })) };
    }
    if (action === 'cancel' && method === 'POST') {
      if (batch.ending) return invalid('The batch has already ended.');
      batch.isCancelling = true;
    }
    return { body: described(batch, url.origin) };
  },
};
