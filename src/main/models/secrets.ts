// Takes keys out of what is saved or shown. Servers quote them back, and Python models print their environment.
import type { ModelIdentity } from '../../shared/runs';
import { hashOf } from '../formats/hash';

const HIDDEN = '[key]';
const KEY_VARIABLE = /(?:^|_)(?:(?:API)?KEY|TOKEN|SECRET|PASSWORD)$/i;
/** Not `eos_token` or `prompt_cache_key`, which are settings. */
const KEY_FIELD =
  /api[-_]?key|authorization|secret|password|(?:^|(?:access|auth|api|subscription)[-_]?)(?:token|key)$/i;

/** Local servers are given stand-ins such as `EMPTY` or `ollama`, which a model may well say for its own reasons. */
const isDistinct = (key: string): boolean => key.length >= 20 || (key.length >= 7 && /\d/.test(key) && /\D/.test(key));

/** A copy of plain data with each text changed. `field` is the name of the nearest field that holds it. */
function mapTexts<T>(value: T, change: (text: string, field: string) => string, field = ''): T {
  if (typeof value === 'string') return change(value, field) as T;
  if (Array.isArray(value)) return value.map((own) => mapTexts(own, change, field)) as T;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, own]) => [name, mapTexts(own, change, name)])) as T;
}

/** The credentials among a request's parameters, where some gateways take them. */
export function keysAmong(parameters: unknown): string[] {
  const found: string[] = [];
  mapTexts(parameters, (text, field) => {
    if (KEY_FIELD.test(field)) found.push(text.replace(/^(?:Bearer|Basic) /i, ''));
    return text;
  });
  return found;
}

/** The given keys, and the values of the environment's variables that are named like one. */
export class Secrets {
  private readonly keys: string[];

  constructor(given: (string | undefined)[] = []) {
    const around = Object.entries(process.env).flatMap(([name, value]) => (KEY_VARIABLE.test(name) ? value : []));
    const keys = [...given, ...around].map((key = '') => key.trim()).filter(isDistinct);
    // Longest first, as one key may hold another.
    this.keys = [...new Set(keys)].sort((a, b) => b.length - a.length);
  }

  hide<T>(value: T, standIn: (key: string) => string = () => HIDDEN): T {
    return mapTexts(value, (text) => this.keys.reduce((rest, key) => rest.replaceAll(key, standIn), text));
  }

  /** The work's result, or its error, with no key in it. */
  async hideIn<T>(work: Promise<T>): Promise<T> {
    try {
      return this.hide(await work);
    } catch (error) {
      if (error instanceof Error && this.hide(error.message) !== error.message)
        Object.defineProperties(error, {
          message: { value: this.hide(error.message) },
          stack: { value: this.hide(error.stack) },
        });
      throw error;
    }
  }

  /** For text that arrives in pieces. An end that may be the start of a key waits for the next piece, or for `end`. */
  stream(write: (text: string) => void): { push(piece: string): void; end(): void } {
    let held = '';
    return {
      push: (piece) => {
        const text = this.hide(held + piece);
        let cut = Math.max(0, text.length - (this.keys[0]?.length ?? 0));
        while (cut < text.length && !this.keys.some((key) => key.startsWith(text.slice(cut)))) cut += 1;
        held = text.slice(cut);
        write(text.slice(0, cut));
      },
      end: () => write(held),
    };
  }
}

/** An identity as a run records it. A key within it becomes a digest, which still tells one from another. */
export function onRecord(identity: ModelIdentity): ModelIdentity {
  const keys = keysAmong(identity.parameters).filter((key) => !key.startsWith('[key '));
  const { server, parameters } = new Secrets(keys).hide(identity, (key) => `[key ${hashOf(key).slice(0, 8)}]`);
  return { ...identity, ...(server && { server }), ...(parameters && { parameters }) };
}

/** An address as it is written, but for a password or a query. Neither is ever used, and either may be a key. */
export const shownAddress = (written: string): string =>
  written.replace(/(?<=^|\/\/)[^/\s]*@/, `${HIDDEN}@`).replace(/\?.+/s, `?${HIDDEN}`);
