// Takes keys out of what is saved or shown. Servers quote them back, and Python models print their environment.
import { AppError } from '../../shared/errors';
import type { ModelIdentity } from '../../shared/runs';
import { hashOf } from '../formats/hash';

const HIDDEN = '[key]';
const KEY_VARIABLE = /(?:^|_)(?:(?:API)?KEY|TOKEN|SECRET|PASSWORD)$/i;
/** Not `eos_token` or `prompt_cache_key`, which are settings. */
const KEY_FIELD =
  /api[-_]?key|authorization|secret|password|(?:^|(?:access|auth|api|subscription)[-_]?)(?:token|key)$/i;

/** What a backup's config holds in place of a value. */
export const LEFT_OUT = 'LEFT-OUT';
/** Begins the name of the variable that it holds in place of a model's key. */
export const KEY_PLACEHOLDER = 'FRAMEJUDGE_KEY_';
export const hasPlaceholder = (value: unknown): boolean =>
  [LEFT_OUT, KEY_PLACEHOLDER].some((placeholder) => JSON.stringify(value).includes(placeholder));

/** Request fields whose values are known to be settings. Under any other name, a value may be a secret. */
const SETTING_FIELDS = new Set(
  `reasoning_effort effort verbosity summary type detail service_tier stop stop_sequences guided_choice guided_regex
   tool_choice thinking_level media_resolution category threshold order only ignore sort quantizations data_collection
   ttl keep_alive bbox_order bbox_scale fncall_prompt_type function_choice lang seed top_k num_ctx num_predict`.split(
    /\s+/,
  ),
);
/** Fields whose numbers are sizes or times. */
const AMOUNT_FIELD = /(?:tokens|token_ids?|pixels|budget|timeout|frames|edge|width|height|length)$/;
/** A number below this is too easily guessed to be a secret. */
const SMALL_NUMBER = 1000;
/** The parts of providers' paths. Any other may be a secret, as some gateways take theirs there. */
const PATH_PART =
  /^(?:|v\d[a-z\d]{0,6}|api|openai|anthropic|gemini|compatible-mode|inference|paas|deployments|models|chat|completions)$/;
const DIGEST = /^\[key [\da-f]{8}\]$/;

/** Local servers are given stand-ins such as `EMPTY` or `ollama`, which a model may well say for its own reasons. */
const isDistinct = (key: string): boolean => key.length >= 20 || (key.length >= 7 && /\d/.test(key) && /\D/.test(key));

/** A copy of plain data with each text and number changed. `field` is the name of the nearest field that holds it. */
export function mapValues<T>(value: T, change: (value: string | number, field: string) => unknown, field = ''): T {
  if (typeof value === 'string' || typeof value === 'number') return change(value, field) as T;
  if (Array.isArray(value)) return value.map((inner) => mapValues(inner, change, field)) as T;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, mapValues(inner, change, name)])) as T;
}

export const mapTexts = <T>(value: T, change: (text: string, field: string) => string): T =>
  mapValues(value, (inner, field) => (typeof inner === 'string' ? change(inner, field) : inner));

/** Whether a value among a request's parameters is known not to be a secret. Its looks never make it so. */
export function isSetting(value: string | number, field: string): boolean {
  const name = field.replace(/[A-Z]/g, '_$&').toLowerCase();
  if (SETTING_FIELDS.has(name) || value === '') return true;
  return typeof value === 'number' && (Math.abs(value) < SMALL_NUMBER || AMOUNT_FIELD.test(name));
}

/** An address with each part of its path that is not a usual one changed. */
export const mapUnknownPath = (address: string, change: (part: string) => string): string =>
  address.replace(/^(\w+:\/\/)?[^/]*|([^/]+)/g, (whole, _, part) =>
    !part || PATH_PART.test(part) ? whole : change(part),
  );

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

/**
 * An identity in which whatever may be a secret is a digest, which still tells one value from another. It gives the same
 * for a model's identity and for any version's record of it. `onHidden` is told each value that it takes out.
 */
export function withDigests(identity: ModelIdentity, onHidden?: (value: string) => void): ModelIdentity {
  const digest = (value: string | number) => {
    if (DIGEST.test(String(value))) return String(value);
    onHidden?.(String(value));
    return `[key ${hashOf(value).slice(0, 8)}]`;
  };
  // Stored runs hold these digests of keys within longer texts, so they come first.
  const keys = keysAmong(identity.parameters).filter((key) => !key.startsWith('[key '));
  const { server, parameters } = new Secrets(keys).hide(identity, digest);
  // Without a server, the parameters are FrameJudge's own.
  if (!server) return { ...identity, ...(parameters && { parameters }) };
  const settings = mapValues(parameters, (value, field) => (isSetting(value, field) ? value : digest(value)));
  return { ...identity, server: mapUnknownPath(server, digest), ...(settings && { parameters: settings }) };
}

/** An identity as a run records it. No run is made with a value that is still missing after a restore. */
export function redactSecrets(identity: ModelIdentity): ModelIdentity {
  if (hasPlaceholder(identity))
    throw new AppError(
      'config',
      `The settings of ${identity.model} came from a backup, which left some out. Fill in each ${LEFT_OUT} and ${KEY_PLACEHOLDER} of that model in the model config.`,
    );
  return withDigests(identity);
}

/** An address as it is written, but for a password or a query. Neither is ever used, and either may be a key. */
export const shownAddress = (written: string): string =>
  written.replace(/(?<=^|\/\/)[^/\s]*@/, `${HIDDEN}@`).replace(/\?.+/s, `?${HIDDEN}`);
