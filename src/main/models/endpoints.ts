// The addresses of one model. Work goes to the least busy, and one that fails is rested.
import { CallError } from './model';

const FIRST_REST_MS = 1000;
const LONGEST_REST_MS = 60_000;

interface Endpoint {
  server: string;
  active: number;
  lastUse: number;
  failures: number;
  restsUntil: number;
}

export class Endpoints {
  private readonly all: Endpoint[];
  private uses = 0;

  constructor(servers: string[]) {
    this.all = servers.map((server) => ({ server, active: 0, lastUse: 0, failures: 0, restsUntil: 0 }));
  }

  private best(choices: Endpoint[]): Endpoint {
    const now = performance.now();
    const rest = ({ restsUntil, failures }: Endpoint) => (restsUntil > now ? failures : 0);
    return choices.toSorted((a, b) => rest(a) - rest(b) || a.active - b.active || a.lastUse - b.lastUse)[0] as Endpoint;
  }

  private rest(endpoint: Endpoint): void {
    endpoint.restsUntil = performance.now() + Math.min(LONGEST_REST_MS, FIRST_REST_MS * 2 ** (endpoint.failures - 1));
  }

  /** An address that cannot be reached was sent nothing, so the next is tried at once. */
  async use<T>(send: (server: string) => Promise<T>, choices = this.all): Promise<T> {
    const endpoint = this.best(choices);
    // One call finds out whether it is back; the others keep away meanwhile.
    if (endpoint.failures > 0) this.rest(endpoint);
    endpoint.active += 1;
    endpoint.lastUse = ++this.uses;
    try {
      const reply = await send(endpoint.server);
      endpoint.failures = 0;
      return reply;
    } catch (error) {
      if (!(error instanceof CallError) || error.failure === 'item' || error.failure === 'fatal') throw error;
      endpoint.failures += 1;
      this.rest(endpoint);
      const others = choices.filter((other) => other !== endpoint);
      if (error.failure === 'unreachable' && others.length > 0) return this.use(send, others);
      throw error;
    } finally {
      endpoint.active -= 1;
    }
  }
}
