// The Hugging Face settings in the environment, read as the hub's Python client reads them.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { AppError } from '../../shared/errors';
import { startOf } from '../store/files';

const variable = (name: string): string | undefined => process.env[name]?.trim() || undefined;

function pathIn(name: string): string | undefined {
  return variable(name)?.replace(/^~(?=$|[\\/])/, homedir());
}

export function addressIn(name: string, usual: string): string {
  const address = (variable(name) ?? usual).replace(/\/+$/, '');
  if (!/^https?:\/\//.test(address) || !URL.canParse(address))
    throw new AppError('config', `${name} is not a web address. Write it as ${usual} is written.`);
  return address;
}

export const hubUrl = (): string => addressIn('HF_ENDPOINT', 'https://huggingface.co');

export const isOffline = (): boolean => /^(?:1|on|yes|true)$/i.test(variable('HF_HUB_OFFLINE') ?? '');

const home = (): string =>
  pathIn('HF_HOME') ?? join(pathIn('XDG_CACHE_HOME') ?? join(homedir(), '.cache'), 'huggingface');

export type RepoType = 'dataset' | 'model';

export const repoPath = (id: string, type?: RepoType): string => (type === 'model' ? id : `datasets/${id}`);

/** A repository's folder in the user's hub cache. */
export const cacheOf = (id: string, type: RepoType = 'dataset'): string =>
  join(pathIn('HF_HUB_CACHE') ?? join(home(), 'hub'), `${type}s--${id.replace('/', '--')}`);

export function usersToken(): { key: string; source: 'environment' | 'file' } | undefined {
  const given = variable('HF_TOKEN') ?? variable('HUGGING_FACE_HUB_TOKEN');
  if (given) return { key: given, source: 'environment' };
  const saved = startOf(pathIn('HF_TOKEN_PATH') ?? join(home(), 'token'), 4096).trim();
  return saved ? { key: saved, source: 'file' } : undefined;
}
