import { hash } from 'node:crypto';

/** A 128-bit digest of anything that JSON can hold. */
export function hashOf(value: unknown): string {
  return hash('sha256', JSON.stringify(value)).slice(0, 32);
}
