// Anthropic's Message Batches API: all the requests go in the submit itself, and a batch carries no label.
import { createReadStream, statSync } from 'node:fs';
import { fieldsOf, type JsonObject } from '../../formats/json';
import type { BatchHttp } from './http';
import { type BatchService, CANCELLED, EXPIRED, earliestCreation, NOT_RETURNED } from './service';

const BATCHES = 'v1/messages/batches';
const [NEWLINE, COMMA] = Buffer.from('\n,');
const STATUSES: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
  rate_limit_error: 429,
};

const pathOf = (id: unknown) => `${BATCHES}/${encodeURIComponent(String(id))}`;
/** Behind a gateway, the address that Anthropic gives is not the server's. */
const resultsOf = (http: BatchHttp, { id, results_url }: JsonObject) =>
  http.within(results_url) ?? `${pathOf(id)}/results`;
const sizeOf = ({ request_counts }: JsonObject) =>
  Object.values(fieldsOf(request_counts)).reduce((sum: number, requests) => sum + Number(requests), 0);

async function hasLabel(http: BatchHttp, batch: JsonObject, label: string): Promise<boolean> {
  for await (const { custom_id } of http.lines(resultsOf(http, batch))) return String(custom_id).startsWith(label);
  return false;
}

export const anthropicBatches: BatchService = {
  limits: { requests: 100_000, bytes: 250e6 },
  root: (server) => server.replace(/\/v1(?:\/messages)?$/, ''),
  headers: (key) => ({ authorization: `Bearer ${key}`, 'x-api-key': key, 'anthropic-version': '2023-06-01' }),
  endpoint: () => '/v1/messages',
  line: (id, params) => ({ custom_id: id, params }),

  /** A wrong address fails here, where it leaves no doubt about a submit. */
  prepare: (http) => http.send(`${BATCHES}?limit=1`).then(() => undefined),

  async submit(http, { path }, _input, commit) {
    const [head, tail] = [Buffer.from('{"requests":['), Buffer.from(']}')];
    // All but the last line's end, which would become a trailing comma.
    const size = statSync(path).size - 1;
    async function* stream() {
      yield head;
      for await (const chunk of createReadStream(path, { end: size - 1 }) as AsyncIterable<Buffer>) {
        for (let at = chunk.indexOf(NEWLINE as number); at >= 0; at = chunk.indexOf(NEWLINE as number, at))
          chunk[at] = COMMA as number;
        yield chunk;
      }
      commit();
      yield tail;
    }
    const headers = { 'content-type': 'application/json', 'content-length': String(head.length + size + tail.length) };
    return http.text((await http.send(BATCHES, { headers, stream: stream() })).body.id, "the batch's id");
  },

  /** Someone else's batch may have the same time and size, so only the ids in its results settle it. */
  async find(http, intent) {
    let isUnsure = false;
    for (let after = ''; ; ) {
      const { body, headers } = await http.send(`${BATCHES}?limit=100${after}`);
      const batches = http.list(body.data);
      const earliest = earliestCreation(intent, headers);
      const recent = batches.filter(({ created_at }) => !(Date.parse(String(created_at)) < earliest));
      for (const batch of recent) {
        const id = http.text(batch.id, "a batch's id");
        if (sizeOf(batch) !== intent.requests || intent.isOther(id)) continue;
        if (batch.processing_status !== 'ended') isUnsure = true;
        else if (!batch.archived_at && (await hasLabel(http, batch, intent.label))) return { id };
      }
      if (!body.has_more || recent.length === 0 || recent.length < batches.length)
        return isUnsure ? 'unsure' : 'absent';
      after = `&after_id=${encodeURIComponent(String(batches.at(-1)?.id))}`;
    }
  },

  async poll(http, id) {
    const { body } = await http.send(pathOf(id));
    return {
      hasEnded: http.text(body.processing_status, "the batch's status") === 'ended',
      finished: sizeOf(body) - Number(fieldsOf(body.request_counts).processing) || null,
      // An archived batch has no results any more.
      files: body.archived_at ? [] : [resultsOf(http, { ...body, id })],
      missing: NOT_RETURNED,
    };
  },

  result({ custom_id, result }) {
    const id = String(custom_id);
    const { type, message, error } = fieldsOf(result);
    if (type === 'succeeded') return { id, status: 200, body: message };
    if (type !== 'errored') return { id, skipped: type === 'canceled' ? CANCELLED : EXPIRED };
    return { id, status: STATUSES[String(fieldsOf(fieldsOf(error).error ?? error).type)] ?? 500, body: error };
  },

  cancelPath: (id) => `${pathOf(id)}/cancel`,
};
