// Talks to a batch service. The SDKs are not used: they hold uploads and downloads in memory, and nothing here may retry.
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { fieldsOf, type JsonObject } from '../../formats/json';
import { CallError } from '../model';
import { exchange, fetchWithin } from '../provider';
import { failureOf } from '../refusals';
import type { ServerOptions } from '../server-options';

/** An HTTP error. Under 500, the server has not acted on the request. */
export class BatchRefusal extends CallError {
  constructor(
    readonly status: number,
    { failure, message, waitMs }: CallError,
  ) {
    // No single item is at fault.
    super(failure === 'item' ? 'fatal' : failure, message, waitMs);
  }
}

interface Sent {
  method?: string;
  headers?: Record<string, string>;
  json?: object;
  stream?: AsyncIterable<Uint8Array>;
}

export class BatchHttp {
  constructor(
    readonly options: ServerOptions,
    readonly root: string,
    private readonly headers: Record<string, string>,
    private readonly signal: AbortSignal,
  ) {}

  private refusal(status: number, headers: Headers, body: string): BatchRefusal {
    const { server, location } = this.options;
    const text = `${server} answered HTTP ${status} when asked about batches, so it may have no batch service. Check model and model_server of ${location}, or run without --batch.`;
    const isAbsent = status === 404 || status === 405 || status === 501;
    return new BatchRefusal(
      status,
      isAbsent ? new CallError('fatal', text) : failureOf({ status, headers, body }, this.options),
    );
  }

  /** Turns a broken connection into a CallError. */
  private guarded<T>(work: () => Promise<T>): Promise<T> {
    return exchange(this.options, this.signal, work);
  }

  private async open(path: string, { method, headers, json, stream }: Sent, signal: AbortSignal): Promise<Response> {
    const url = new URL(path, `${this.root}/`);
    const init = {
      method: method ?? (json || stream ? 'POST' : 'GET'),
      headers: { ...this.headers, ...(json && { 'content-type': 'application/json' }), ...headers },
      signal,
    };
    // Unless it is told to refuse redirects, fetch keeps a copy of all that it sends.
    const streamed = { ...init, body: stream, duplex: 'half', redirect: 'error', window: null };
    const response = await (stream
      ? fetch(url, streamed as RequestInit)
      : fetchWithin(this.options.server, url, { ...init, body: json && JSON.stringify(json) }));
    if (!response.ok) throw this.refusal(response.status, response.headers, await response.text());
    return response;
  }

  /** An upload may take any time. Anything else gets the model's timeout. */
  send(path: string, sent: Sent = {}): Promise<{ body: JsonObject; headers: Headers }> {
    const { signal } = this;
    return this.guarded(async () => {
      const limit = sent.stream ? [] : [AbortSignal.timeout(Math.ceil(this.options.timeoutSeconds * 1000))];
      const response = await this.open(path, sent, AbortSignal.any([signal, ...limit]));
      return { body: fieldsOf(JSON.parse((await response.text()) || '{}')), headers: response.headers };
    });
  }

  /** The objects of a JSON Lines file, as they arrive. */
  async *lines(path: string): AsyncGenerator<JsonObject> {
    const { body } = await this.guarded(() => this.open(path, {}, this.signal));
    const input = Readable.from(body ?? []);
    const lines = createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })[Symbol.asyncIterator]();
    const next = async () => {
      for (let line = await lines.next(); !line.done; line = await lines.next())
        if (line.value.trim()) return fieldsOf(JSON.parse(line.value));
      return undefined;
    };
    try {
      for (let line = await this.guarded(next); line; line = await this.guarded(next)) yield line;
    } finally {
      input.on('error', () => undefined).destroy();
    }
  }

  /** An address that a response names is used only on this server, since it is sent the key. */
  within(address: unknown): string | undefined {
    const url = URL.parse(String(address));
    return url?.origin === new URL(this.root).origin ? url.href : undefined;
  }

  /** A field without which a response makes no sense. */
  text(value: unknown, what: string): string {
    if (typeof value === 'string' && value) return value;
    throw new CallError('transient', `${this.options.server} answered without ${what}.`);
  }

  /** A list that cannot be read must not be taken for an empty one. */
  list(value: unknown): JsonObject[] {
    if (Array.isArray(value)) return value.map(fieldsOf);
    throw new CallError('transient', `${this.options.server} answered without a list of batches.`);
  }
}
