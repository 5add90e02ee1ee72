// Where one model's key comes from: typed, an environment variable, or the config.
import { AppError } from '../../shared/errors';
import type { KeySource } from '../../shared/models';
import type { Keys } from './keys';
import type { Settings } from './settings';

/** A typed key belongs to one model on its servers, so that editing an address never sends it elsewhere. */
export function keyId(settings: Settings): string {
  const origins = new Set(settings.servers().map((server) => new URL(server).origin));
  return [settings.name, ...[...origins].sort()].join(' ');
}

export async function findKey(keys: Keys, settings: Settings): Promise<{ key?: string; source: KeySource }> {
  const typed = await keys.find(keyId(settings));
  if (typed) return typed;
  const variable = settings.keyVariable();
  if (variable)
    return process.env[variable]?.trim()
      ? { key: process.env[variable].trim(), source: 'variable' }
      : { source: 'unset' };
  const written = settings.entry.api_key && settings.expand('api_key', settings.entry.api_key).trim();
  return written ? { key: written, source: 'file' } : { source: 'none' };
}

export async function keyFor(keys: Keys, settings: Settings, given?: string): Promise<string | undefined> {
  const { key, source } = given ? { key: given, source: 'typed' } : await findKey(keys, settings);
  if (source === 'unset') {
    throw new AppError(
      'config',
      `The environment variable ${settings.keyVariable()} is not set, and ${settings.location} takes its key from it. Set it and start again, or type the key on the Models screen.`,
    );
  }
  if (key && /[^\x21-\x7e]/.test(key))
    throw new AppError(
      'config',
      `The key of ${settings.location} holds a space or an unusual character. Copy it again.`,
    );
  return key;
}
