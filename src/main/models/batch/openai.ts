// OpenAI's Batch API: an uploaded file of requests, and a batch that names it.
import { createReadStream, statSync } from 'node:fs';
import { fieldsOf, type JsonObject } from '../../formats/json';
import { type BatchService, CANCELLED, EXPIRED, earliestCreation, NOT_RETURNED } from './service';
import type { RemoteBatch } from './types';

const ENDINGS: Record<string, RemoteBatch['missing']> = {
  completed: NOT_RETURNED,
  expired: EXPIRED,
  cancelled: CANCELLED,
};
const SKIPPED: Record<string, RemoteBatch['missing']> = { batch_expired: EXPIRED, batch_cancelled: CANCELLED };

function failed({ errors }: JsonObject): Pick<RemoteBatch, 'missing' | 'isQueueFull'> {
  const { code, message = 'It gave no reason.' } = fieldsOf([fieldsOf(errors).data].flat()[0]);
  return {
    missing: { error: `The provider turned the batch down: ${message}`, failure: 'fatal' },
    isQueueFull: code === 'token_limit_exceeded',
  };
}

export const openAiBatches: BatchService = {
  limits: { requests: 50_000, bytes: 195e6 },
  root: (server) => server,
  headers: (key) => ({ authorization: `Bearer ${key}` }),
  endpoint: (body) => ('messages' in body ? '/v1/chat/completions' : '/v1/responses'),
  line: (id, body, url) => ({ custom_id: id, method: 'POST', url, body }),

  async prepare(http, { label, path }) {
    const part = (name: string) => `--${label}-part\r\nContent-Disposition: form-data; name=${name}\r\n`;
    const head = Buffer.from(
      `${part('"purpose"')}\r\nbatch\r\n${part(`"file"; filename="${label}.jsonl"`)}Content-Type: application/jsonl\r\n\r\n`,
    );
    const tail = Buffer.from(`\r\n--${label}-part--\r\n`);
    async function* stream() {
      yield head;
      yield* createReadStream(path);
      yield tail;
    }
    const headers = {
      'content-type': `multipart/form-data; boundary=${label}-part`,
      'content-length': String(head.length + statSync(path).size + tail.length),
    };
    return http.text((await http.send('files', { headers, stream: stream() })).body.id, "the file's id");
  },

  async submit(http, { label, endpoint }, input, commit) {
    commit();
    const json = { input_file_id: input, endpoint, completion_window: '24h', metadata: { framejudge: label } };
    return http.text((await http.send('batches', { json })).body.id, "the batch's id");
  },

  async find(http, intent) {
    for (let after = ''; ; ) {
      const { body, headers } = await http.send(`batches?limit=100${after}`);
      const batches = http.list(body.data);
      const own = batches.find(({ metadata }) => fieldsOf(metadata).framejudge === intent.label);
      if (own) return { id: http.text(own.id, "the batch's id") };
      const last = batches.at(-1);
      if (!body.has_more || !last || 1000 * Number(last.created_at) < earliestCreation(intent, headers))
        return 'absent';
      after = `&after=${encodeURIComponent(String(last.id))}`;
    }
  },

  async poll(http, id) {
    const { body } = await http.send(`batches/${encodeURIComponent(id)}`);
    const status = http.text(body.status, "the batch's status");
    const counts = fieldsOf(body.request_counts);
    const fileAt = (file: unknown) => `files/${encodeURIComponent(String(file))}`;
    return {
      hasEnded: status === 'failed' || status in ENDINGS,
      finished: Number(counts.completed) + Number(counts.failed) || null,
      files: [body.output_file_id, body.error_file_id].flatMap((file) => (file ? `${fileAt(file)}/content` : [])),
      input: body.input_file_id ? fileAt(body.input_file_id) : undefined,
      ...(status === 'failed' ? failed(body) : { missing: ENDINGS[status] ?? NOT_RETURNED }),
    };
  },

  result({ custom_id, response, error }) {
    const id = String(custom_id);
    const { status_code: status, body } = fieldsOf(response);
    if (status) return { id, status: Number(status), body };
    const skipped = SKIPPED[String(fieldsOf(error).code)];
    return skipped ? { id, skipped } : { id, status: 500, body: { error } };
  },

  cancelPath: (id) => `batches/${encodeURIComponent(id)}/cancel`,
};
