// A loopback server that speaks as one provider, holds requests to its rules, and answers as a test tells it to.
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { anthropicDialect } from './anthropic';
import { CHAT_DIALECTS } from './chat';
import { type Asked, Broken, type Dialect, KEY, type Outgoing, type Said, type Trouble } from './dialect';
import { geminiDialect } from './gemini';
import { ollamaDialect } from './ollama';

export const DIALECTS = { ...CHAT_DIALECTS, anthropic: anthropicDialect, gemini: geminiDialect, ollama: ollamaDialect };
export type Provider = keyof typeof DIALECTS;
export const PROVIDERS = Object.keys(DIALECTS) as Provider[];

export type Script = (asked: Asked) => Act | Promise<Act>;
export type Act = Said | Trouble | 'cut' | 'stall';

export class ProviderServer<D extends Dialect = Dialect> {
  readonly asked: Asked[] = [];
  /** Its complaint about each request that broke a rule. */
  readonly broken: string[] = [];
  readonly headers: IncomingMessage['headers'][] = [];
  url = '';
  private readonly server = createServer(async (request, response) => {
    const outgoing = await this.handle(request).catch((error) => {
      if (!(error instanceof Broken)) return 'cut' as const;
      this.broken.push(error.message);
      return error.outgoing;
    });
    const json = { 'content-type': 'application/json' };
    if (outgoing === 'cut') response.destroy();
    else if (outgoing === 'stall') response.writeHead(200, json).write('{');
    else
      response.writeHead(outgoing.status ?? 200, { ...json, ...outgoing.headers }).end(JSON.stringify(outgoing.body));
  });

  constructor(
    readonly dialect: D,
    public script: Script = () => ({ text: 'A' }),
  ) {}

  private async handle(request: IncomingMessage): Promise<Outgoing | 'cut' | 'stall'> {
    const { method = '', headers } = request;
    this.headers.push(headers);
    const bytes = Buffer.concat(await request.toArray());
    const read = this.dialect.read({ method, headers, bytes, url: new URL(request.url ?? '', this.url) });
    if (!('pictures' in read)) return read;
    this.asked.push(read);
    const act = await this.script(read);
    if (act === 'cut' || act === 'stall') return act;
    return typeof act === 'string' ? this.dialect.fail(act) : this.dialect.say(act, read);
  }

  async start(port = 0): Promise<this> {
    await once(this.server.listen(port, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${this.dialect.base}`;
    return this;
  }

  /** The config's entry for a model on this server. */
  entry(more = {}): object {
    return { ...this.dialect.config, model: 'seer', model_server: this.url, api_key: KEY, retry_wait: 0.005, ...more };
  }

  async stop(): Promise<void> {
    if (!this.server.listening) return;
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }
}
