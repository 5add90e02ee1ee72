// The addresses of one model. Work goes to the least busy, and one that fails is skipped for a cooldown.
import { CallError } from './model';

const FIRST_COOLDOWN_MS = 1000;
const MAX_COOLDOWN_MS = 60_000;

interface Endpoint {
  server: string;
  active: number;
  lastUse: number;
  failures: number;
  cooldownEnd: number;
}

export class Endpoints {
  private readonly all: Endpoint[];
  private uses = 0;

  constructor(servers: string[]) {
    this.all = servers.map((server) => ({ server, active: 0, lastUse: 0, failures: 0, cooldownEnd: 0 }));
  }

  private best(choices: Endpoint[]): Endpoint {
    const now = performance.now();
    const penalty = ({ cooldownEnd, failures }: Endpoint) => (cooldownEnd > now ? failures : 0);
    return choices.toSorted(
      (a, b) => penalty(a) - penalty(b) || a.active - b.active || a.lastUse - b.lastUse,
    )[0] as Endpoint;
  }

  private coolDown(endpoint: Endpoint): void {
    endpoint.cooldownEnd =
      performance.now() + Math.min(MAX_COOLDOWN_MS, FIRST_COOLDOWN_MS * 2 ** (endpoint.failures - 1));
  }

  /** An address that cannot be reached was sent nothing, so the next is tried at once. */
  async use<T>(send: (server: string) => Promise<T>, choices = this.all): Promise<T> {
    const endpoint = this.best(choices);
    // One call finds out whether it is back; the others keep away meanwhile.
    if (endpoint.failures > 0) this.coolDown(endpoint);
    endpoint.active += 1;
    endpoint.lastUse = ++this.uses;
    try {
      const reply = await send(endpoint.server);
      endpoint.failures = 0;
      return reply;
    } catch (error) {
      if (!(error instanceof CallError) || error.failure === 'item' || error.failure === 'fatal') throw error;
      endpoint.failures += 1;
      this.coolDown(endpoint);
      const others = choices.filter((other) => other !== endpoint);
      if (error.failure === 'unreachable' && others.length > 0) return this.use(send, others);
      throw error;
    } finally {
      endpoint.active -= 1;
    }
  }
}
