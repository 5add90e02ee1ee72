// Gemini's Batch API: a resumable upload of the requests, and an operation that names it.
import { createReadStream, statSync } from 'node:fs';
import type { BatchResult } from '../../../shared/batches';
import { fieldsOf } from '../../formats/json';
import { type BatchService, CANCELLED, EXPIRED, NOT_RETURNED } from './service';

const ENDINGS: Record<string, BatchResult> = { SUCCEEDED: NOT_RETURNED, EXPIRED, CANCELLED };
/** The HTTP status for each of gRPC's codes that says more than "try again". */
const STATUSES: Record<number, number> = { 3: 400, 5: 404, 7: 403, 8: 429, 9: 400, 11: 400, 16: 401 };
const GRPC_CANCELLED = 1;

export const geminiBatches: BatchService = {
  limits: { requests: Number.POSITIVE_INFINITY, bytes: 1.9e9 },
  root: (server) => (/\/v1(?:alpha|beta)?$/.test(server) ? server : `${server}/v1beta`),
  headers: (key) => ({ 'x-goog-api-key': key }),
  endpoint: () => 'generateContent',
  line: (key, request) => ({ key, request }),

  async prepare(http, { label, path }) {
    const size = String(statSync(path).size);
    const started = await http.send(`${http.root.replace(/[^/]+$/, 'upload/$&')}/files`, {
      headers: {
        'x-goog-upload-protocol': 'resumable',
        'x-goog-upload-command': 'start',
        'x-goog-upload-header-content-length': size,
        'x-goog-upload-header-content-type': 'application/jsonl',
      },
      json: { file: { displayName: label } },
    });
    // As Google's SDK does, the upload goes to the configured server whatever host the address names.
    const { pathname, search } = new URL(http.text(started.headers.get('x-goog-upload-url'), 'an upload address'));
    const { body } = await http.send(new URL(http.root).origin + pathname + search, {
      headers: { 'content-length': size, 'x-goog-upload-offset': '0', 'x-goog-upload-command': 'upload, finalize' },
      stream: createReadStream(path),
    });
    return http.text(fieldsOf(body.file).name, "the file's name");
  },

  async submit(http, { label }, fileName, commit) {
    const { model } = http.options;
    commit();
    const { body } = await http.send(`${model.includes('/') ? model : `models/${model}`}:batchGenerateContent`, {
      json: { batch: { displayName: label, inputConfig: { fileName } } },
    });
    return http.text(body.name, "the batch's name");
  },

  /** The list has no promised order, so all of it is read. */
  async find(http, { label }) {
    for (let token = ''; ; ) {
      const { body } = await http.send(`batches?pageSize=100${token}`);
      const own = http.list(body.operations ?? []).find(({ metadata }) => fieldsOf(metadata).displayName === label);
      if (own) return { id: http.text(own.name, "the batch's name") };
      if (!body.nextPageToken) return 'absent';
      token = `&pageToken=${encodeURIComponent(String(body.nextPageToken))}`;
    }
  },

  async poll(http, id) {
    const { body } = await http.send(`./${id}`);
    const metadata = fieldsOf(body.metadata);
    const state = http.text(metadata.state, "the batch's state").replace(/^(?:BATCH|JOB)_STATE_/, '');
    const { successfulRequestCount = 0, failedRequestCount = 0 } = fieldsOf(metadata.batchStats);
    const file = fieldsOf(metadata.output ?? body.response).responsesFile;
    const input = fieldsOf(metadata.inputConfig).fileName;
    const error = `The provider turned the batch down: ${fieldsOf(body.error).message ?? 'It gave no reason.'}`;
    return {
      hasEnded: state === 'FAILED' || state in ENDINGS,
      finished: Number(successfulRequestCount) + Number(failedRequestCount) || null,
      // A batch that succeeded must have results, or all of it would be sent again.
      files: file || state === 'SUCCEEDED' ? [`./${http.text(file, 'a file of results')}:download?alt=media`] : [],
      input: input ? `./${input}` : undefined,
      missing: ENDINGS[state] ?? { error, failure: 'fatal' },
    };
  },

  result({ key, response, error, status }) {
    const id = String(key);
    if (response) return { id, status: 200, body: response };
    const code = Number(fieldsOf(error ?? status).code);
    if (code === GRPC_CANCELLED) return { id, skipped: CANCELLED };
    return { id, status: code >= 400 ? code : (STATUSES[code] ?? 500), body: { error: error ?? status } };
  },

  cancelPath: (id) => `./${id}:cancel`,
};
