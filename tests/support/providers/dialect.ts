// What a provider's loopback server is made of. Its rules are written from the provider's documentation and SDK types.
import type { IncomingHttpHeaders } from 'node:http';
import type { z } from 'zod';

export const KEY = 'test-key-1';

export interface Incoming {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
}

export interface Outgoing {
  status?: number;
  body: unknown;
  headers?: Record<string, string>;
}

/** A request that broke no rule, in the same shape for every provider. */
export interface Asked {
  system: string | undefined;
  /** All the other text. */
  text: string;
  pictures: Buffer[];
  clips: Buffer[];
  /** The replies that it holds already. */
  turns: number;
  hasTools: boolean;
  // biome-ignore lint/suspicious/noExplicitAny: each provider's own JSON, for a test to look into.
  body: any;
}

/** Each comes with the reasoning "Thinking.", where the provider shows any. */
export type Said = { text: string } | { tool: string; input: object } | { ends: 'length' | 'refusal' | 'blocked' };
export type Trouble = 'rate' | 'server' | 'credit';

export interface Dialect {
  /** Follows the host in the config's address. */
  base: string;
  config: object;
  /** A question for the model, or the answer to anything else. A broken rule is thrown. */
  read(incoming: Incoming): Asked | Outgoing;
  say(said: Said, asked: Asked): Outgoing;
  fail(trouble: Trouble): Outgoing;
}

export class Broken extends Error {
  constructor(readonly outgoing: Outgoing) {
    super(JSON.stringify(outgoing.body));
  }
}

export function checked<T>(schema: z.ZodType<T>, { bytes }: Incoming, complain: (message: string) => Outgoing): T {
  const parsed = schema.safeParse(JSON.parse(bytes.toString()));
  if (parsed.success) return parsed.data;
  throw new Broken(complain(parsed.error.issues.map(({ path, code }) => `${path.join('.')}: ${code}`).join('; ')));
}

export const JPEG = /^\/9j\//;
export const decoded = (data: string): Buffer => Buffer.from(data.split(',').at(-1) ?? '', 'base64');
