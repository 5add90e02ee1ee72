// A loopback provider with its batch service. Each request of a batch is held to the rules of a plain call.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  type Asked,
  Broken,
  type Dialect,
  type Incoming,
  KEY,
  type Outgoing,
  type Said,
  type Trouble,
} from '../providers/dialect';
import { DIALECTS } from '../providers/server';
import { anthropicService } from './anthropic';
import { geminiService } from './gemini';
import { openAiService } from './openai';
import type { Account, Batch, Ending, Served, Service } from './service';

const SERVICES = { openai: openAiService, anthropic: anthropicService, gemini: geminiService };
export type Kind = keyof typeof SERVICES;
export const KINDS = Object.keys(SERVICES) as Kind[];
/** A valid key of another account. */
export const OTHER_KEY = 'test-key-2';

/** `upload`: before a batch's lines are read. `submitted`: a batch is made, and the reply is due. `download`: half is sent. */
export type Moment = 'upload' | 'submitted' | 'download';

export class BatchServer {
  readonly batches: Batch[] = [];
  /** The requests that were billed. */
  readonly bought = { plain: [] as Asked[], batched: [] as Asked[] };
  readonly broken: string[] = [];
  readonly files = new Map<string, Buffer>();
  readonly limits: Account['limits'];
  /** A batch then stays in progress until the test ends it. Otherwise it ends at the next look. */
  isHolding = false;
  /** The most requests that may be in progress. */
  queue = Number.POSITIVE_INFINITY;
  /** The first time each moment comes, this is called, and what it gives is the answer. With nothing, the connection is cut. */
  readonly at: Partial<Record<Moment, () => Promise<Outgoing | undefined> | Outgoing | undefined>> = {};
  url = '';
  private readonly service: Service;
  private readonly server = createServer((request, response) =>
    this.handle(request, response).catch(() => response.destroy()),
  );

  constructor(
    kind: Kind,
    public script: (asked: Asked) => Said | Trouble | Outgoing,
    private readonly dialect: Dialect = DIALECTS[kind](),
  ) {
    this.service = SERVICES[kind];
    this.limits = { ...this.service.limits };
  }

  private answer(incoming: Incoming, bought: Asked[]): Outgoing {
    const asked = this.dialect.read(incoming);
    if (!('pictures' in asked)) return asked;
    const act = this.script(asked);
    if (typeof act === 'string') return this.dialect.fail(act);
    if ('body' in act) return act;
    bought.push(asked);
    return this.dialect.say(act, asked);
  }

  private complaint(error: unknown): Outgoing {
    if (!(error instanceof Broken)) throw error;
    this.broken.push(error.message);
    return error.outgoing;
  }

  /** Runs its first `count` requests. */
  run(batch: Batch, count = batch.entries.length): void {
    const credentials = { authorization: `Bearer ${KEY}`, 'x-goog-api-key': KEY, 'anthropic-version': '2023-06-01' };
    for (const entry of batch.entries.slice(0, count)) {
      const [url, bytes] = [new URL(entry.path, this.url), Buffer.from(JSON.stringify(entry.body))];
      try {
        entry.outcome ??= this.answer({ method: 'POST', url, bytes, headers: credentials }, this.bought.batched);
      } catch (error) {
        entry.outcome = this.complaint(error);
      }
    }
  }

  end(batch: Batch, ending: Ending = 'completed'): void {
    if (ending === 'completed') this.run(batch);
    batch.ending = ending;
  }

  /** Stops holding batches, and ends those in progress. */
  release(): void {
    this.isHolding = false;
    for (const batch of this.batches) if (!batch.ending) this.end(batch);
  }

  private account(owner: string): Account {
    const batches = this.batches.filter((batch) => batch.owner === owner);
    return {
      ...{ batches, files: this.files, limits: this.limits },
      create: (entries, given) => {
        const batch: Batch = { id: `batch_${this.batches.length}`, owner, createdAt: Date.now(), entries, given };
        const queued = [...batches, batch].flatMap((own) => (own.ending ? [] : own.entries));
        if (queued.length > this.queue) batch.ending = 'queue-full';
        this.batches.push(batch);
        return batch;
      },
      look: (id) => batches.find((own) => own.id === id),
    };
  }

  /** Whether the test has taken over the response. */
  private async interrupts(moment: Moment, response: ServerResponse): Promise<boolean> {
    const hook = this.at[moment];
    if (!hook) return false;
    delete this.at[moment];
    const outgoing = await hook();
    if (outgoing) this.send(outgoing, response);
    else response.destroy();
    return true;
  }

  private send({ status = 200, headers, body }: Outgoing, response: ServerResponse): void {
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  }

  private async serve(incoming: Incoming): Promise<Served> {
    const key = this.service.keyOf(incoming) ?? '';
    try {
      const served = [KEY, OTHER_KEY].includes(key) && (await this.service.serve(incoming, this.account(key)));
      return served || this.answer(incoming, this.bought.plain);
    } catch (error) {
      return this.complaint(error);
    }
  }

  private async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = '', headers } = request;
    const url = new URL(request.url ?? '', this.url);
    if (method === 'POST' && this.service.isUpload(url.pathname) && (await this.interrupts('upload', response))) return;
    const bytes = Buffer.concat(await request.toArray());
    for (const batch of method === 'GET' ? this.batches : [])
      if (!batch.ending && (batch.isCancelling || !this.isHolding))
        this.end(batch, batch.isCancelling ? 'cancelled' : 'completed');
    const before = this.batches.length;
    const served = await this.serve({ method, headers, url, bytes });
    if (this.batches.length > before && (await this.interrupts('submitted', response))) return;
    if (!('lines' in served)) return this.send(served, response);
    // No service keeps the order.
    const file = Buffer.from(served.lines.reduce((text: string, line) => `${JSON.stringify(line)}\n${text}`, ''));
    const half = Math.ceil(file.length * 0.6);
    await new Promise((sent) => response.writeHead(200).write(file.subarray(0, half), sent));
    if (!(await this.interrupts('download', response))) response.end(file.subarray(half));
  }

  async start(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${this.dialect.base}`;
    return this;
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  /** The config's entry for a model on this server. A token costs a millionth of a dollar. */
  entry(more = {}): object {
    const settings = { temperature: null, retry_wait: 0.005, price: { input: 1, output: 1 } };
    return { ...this.dialect.config, model: 'seer', model_server: this.url, api_key: KEY, ...settings, ...more };
  }
}
