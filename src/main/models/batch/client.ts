// One model's batches: its provider's service, with the same request bodies and the same reading of replies as a plain call.
import type { BatchResult } from '../../../shared/batches';
import type { Reply } from '../../../shared/calls';
import { hashOf } from '../../formats/hash';
import { type CallContext, CallError, type Model, type ModelRequest, type RateLimiter } from '../model';
import type { Provider } from '../provider';
import { failureOf } from '../refusals';
import { withRetries } from '../retry';
import type { ServerOptions } from '../server-options';
import { anthropicBatches } from './anthropic';
import { geminiBatches } from './gemini';
import { BatchHttp, BatchRefusal } from './http';
import { openAiBatches } from './openai';
import type { BatchService } from './service';
import type { BatchFile, Intent, RemoteBatch, Submission } from './types';

const SERVICES: Record<string, BatchService> = {
  chat: openAiBatches,
  anthropic: anthropicBatches,
  gemini: geminiBatches,
};

/** `known`: its provider has a batch service. `possible`: a server of unknown make, which may offer OpenAI's. */
export type BatchSupport = 'known' | 'possible' | undefined;

export function batchSupport(provider: string, { preset }: Pick<ServerOptions, 'preset'>): BatchSupport {
  if (provider !== 'chat') return provider in SERVICES ? 'known' : undefined;
  return preset === 'openai' ? 'known' : preset === 'custom' ? 'possible' : undefined;
}

/** What a batch shares with the model's plain calls. */
export interface BatchedModel {
  route(request: ModelRequest): { provider: Provider; options: ServerOptions };
  /** Reads a response to `endpoint`, or the error that `respond` throws. Undefined if the request is to be sent anew. */
  readBatched(endpoint: string, turn: number, respond: (options: ServerOptions) => unknown): Reply | undefined;
  rateLimiter: RateLimiter;
}

type Client = NonNullable<Model['batch']>;

export class ServedBatches implements Client {
  private readonly service: BatchService;
  private readonly options: ServerOptions;
  readonly server: string;
  readonly account: string;

  constructor(
    provider: string,
    private readonly model: BatchedModel,
  ) {
    this.service = SERVICES[provider] as BatchService;
    this.options = model.route({ parts: [] }).options;
    this.server = hashOf(this.options.server).slice(0, 8);
    this.account = hashOf([this.options.key]).slice(0, 8);
  }

  get limits() {
    return this.service.limits;
  }

  private http(signal: AbortSignal): BatchHttp {
    const { service, options } = this;
    return new BatchHttp(options, service.root(options.server), service.headers(options.key ?? 'none'), signal);
  }

  async entry(request: ModelRequest, context: CallContext) {
    const { provider, options } = this.model.route(request);
    const body = await provider.bodyOf(request, context, options);
    const endpoint = this.service.endpoint(body);
    return { endpoint, line: (id: string) => `${JSON.stringify(this.service.line(id, body, endpoint))}\n` };
  }

  async submit(batch: BatchFile, { halt, abort, commit }: Submission): Promise<string | undefined> {
    const { service } = this;
    let input: string | undefined;
    const attempt = async () => {
      halt.throwIfAborted();
      const upload = new AbortController();
      const stop = () => upload.abort(halt.reason);
      halt.addEventListener('abort', stop);
      const http = this.http(AbortSignal.any([abort, upload.signal]));
      let isCommitted = false;
      try {
        input ??= await service.prepare(http, batch);
        return await service.submit(http, batch, input, () => {
          halt.throwIfAborted();
          commit();
          isCommitted = true;
          halt.removeEventListener('abort', stop);
        });
      } catch (error) {
        const isTurnedDown = error instanceof BatchRefusal && error.status < 500 && error.status !== 408;
        if (isCommitted && !isTurnedDown) return undefined;
        throw error;
      } finally {
        halt.removeEventListener('abort', stop);
      }
    };
    return withRetries(attempt, 0, halt, this.model.rateLimiter);
  }

  find(intent: Intent, signal: AbortSignal) {
    return this.service.find(this.http(signal), intent);
  }

  async poll(id: string, signal: AbortSignal): Promise<RemoteBatch | undefined> {
    try {
      const batch = await this.service.poll(this.http(signal), id);
      return { ...batch, missing: this.options.secrets?.hide(batch.missing) ?? batch.missing };
    } catch (error) {
      if (error instanceof BatchRefusal && error.status === 404) return undefined;
      throw error;
    }
  }

  private read(endpoint: string, turn: number, status: number, body: unknown): BatchResult {
    let refusal: CallError | undefined;
    try {
      const reply = this.model.readBatched(endpoint, turn, (options) => {
        if (status < 300) return body;
        refusal = failureOf({ status, headers: new Headers(), body: JSON.stringify(body ?? null) }, options);
        throw refusal;
      });
      return reply ? { reply } : { error: refusal?.message ?? 'It was refused.', failure: 'transient' };
    } catch (error) {
      if (!(error instanceof CallError)) return { error: 'Its result in the batch is malformed.', failure: 'item' };
      const { message, failure, usage } = error;
      return {
        error: this.options.secrets?.hide(message) ?? message,
        failure: failure === 'unreachable' ? 'transient' : failure,
        usage,
      };
    }
  }

  async *results({ files }: RemoteBatch, endpoint: string, signal: AbortSignal) {
    for (const file of files)
      for await (const json of this.http(signal).lines(file)) {
        const line = this.service.result(json);
        const read = (turn: number) =>
          'skipped' in line ? line.skipped : this.read(endpoint, turn, line.status, line.body);
        yield { id: line.id, read };
      }
  }

  async cancel(id: string, signal: AbortSignal): Promise<void> {
    try {
      await this.http(signal).send(this.service.cancelPath(id), { method: 'POST' });
    } catch (error) {
      // It has just ended, or is being cancelled already.
      if (!(error instanceof BatchRefusal && [400, 409].includes(error.status))) throw error;
    }
  }

  async discard({ input }: RemoteBatch, signal: AbortSignal): Promise<void> {
    // The provider deletes it by itself within a month.
    if (input)
      await this.http(signal)
        .send(input, { method: 'DELETE' })
        .catch(() => undefined);
  }
}
