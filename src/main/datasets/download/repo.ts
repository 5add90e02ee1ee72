// Finds a repository's commit and lists its files: on the hub, in the user's hub cache, or on GitHub.
import { join } from 'node:path';
import type { RepoRef } from '../../../shared/benchmark-source';
import { AppError } from '../../../shared/errors';
import { checkCount } from '../../formats/limits';
import { statOf, walk } from '../../formats/source';
import { addressIn, cacheOf, hubUrl, isOffline, type RepoType, repoPath } from '../../models/hub-settings';
import type { Pin as DatasetPin } from '../../store/downloads';
import { startOf } from '../../store/files';
import { HttpError, request, type Target, type Transfer, termsUrl, unreachable } from './http';
import { type ListedFile, RemoteFile } from './remote-file';

/** Without a `type`, it is a data set's. */
type Pin = DatasetPin & { type?: RepoType };

const COMMIT = /^[\da-f]{40}$/;
const githubApi = (id: string) => `${addressIn('FRAMEJUDGE_GITHUB_API', 'https://api.github.com')}/repos/${id}`;
const githubRaw = (id: string) => `${addressIn('FRAMEJUDGE_GITHUB_RAW', 'https://raw.githubusercontent.com')}/${id}`;

export const hubIds = ({ hub = [] }: RepoRef): string[] => [hub].flat();

export const pageOf = (ref: RepoRef): string =>
  ref.github ? `https://github.com/${ref.github}` : termsUrl(hubIds(ref)[0] ?? '');

const targetOf = ({ host, id, type }: Omit<Pin, 'commit'>, url: string, path?: string): Target => ({
  url,
  label: `${path ? `${path} of ` : ''}${host === 'hub' ? id : `github.com/${id}`}`,
  hubId: host === 'hub' ? id : undefined,
  type,
});

async function jsonAt<T>(target: Target, transfer: Transfer): Promise<T> {
  const response = await request(target, transfer);
  return (response.json() as Promise<T>).catch((error) => {
    throw unreachable(target, error instanceof SyntaxError ? 'the answer is not a hub’s' : error);
  });
}

async function pinAt(repo: Omit<Pin, 'commit'>, url: string, transfer: Transfer): Promise<Pin> {
  const target = targetOf(repo, url);
  const { sha = '' } = await jsonAt<{ sha?: string }>(target, transfer);
  if (!COMMIT.test(sha)) throw unreachable(target, 'the answer names no commit');
  return { ...repo, commit: sha };
}

function cachedPin(id: string, revision: string): Pin | undefined {
  const commit = COMMIT.test(revision) ? revision : startOf(join(cacheOf(id), 'refs', revision), 40);
  return commit && statOf(join(cacheOf(id), 'snapshots', commit)) ? { host: 'hub', id, commit } : undefined;
}

export async function resolvePin(ref: RepoRef, transfer: Transfer, type?: RepoType): Promise<Pin> {
  const { github, revision = github ? 'HEAD' : 'main' } = ref;
  const escaped = encodeURIComponent(revision);
  if (github) return pinAt({ host: 'github', id: github }, `${githubApi(github)}/commits/${escaped}`, transfer);
  const [cached] = isOffline() && type !== 'model' ? hubIds(ref).flatMap((id) => cachedPin(id, revision) ?? []) : [];
  if (cached) return cached;
  let firstError: unknown;
  for (const id of hubIds(ref)) {
    try {
      return await pinAt(
        { host: 'hub', id, type },
        `${hubUrl()}/api/${type ?? 'dataset'}s/${id}/revision/${escaped}`,
        transfer,
      );
    } catch (error) {
      if (!(error instanceof HttpError) || error.code === 'gated' || ![401, 404].includes(error.status)) throw error;
      firstError ??= error;
    }
  }
  throw firstError ?? new AppError('config', 'The download names no repository. Add "hub" or "github" to it.');
}

/** Only what the user's cache holds of it. */
export function listCached({ id, commit }: Pin): ListedFile[] {
  const snapshot = join(cacheOf(id), 'snapshots', commit);
  return (statOf(snapshot) ? walk(snapshot) : []).map((path) => ({
    path,
    size: statOf(join(snapshot, path))?.size ?? 0,
  }));
}

export async function listRepo(pin: Pin, transfer: Transfer): Promise<ListedFile[]> {
  const { host, id, commit } = pin;
  if (host === 'github') {
    type Tree = { tree: { path: string; type: string; sha: string; size: number }[] };
    const { tree } = await jsonAt<Tree>(targetOf(pin, `${githubApi(id)}/git/trees/${commit}?recursive=1`), transfer);
    return tree.filter(({ type }) => type === 'blob').map(({ path, size, sha }) => ({ path, size, hash: sha }));
  }
  const { listFiles } = await import('@huggingface/hub');
  const files: ListedFile[] = [];
  const entries = listFiles({
    ...{ repo: { type: pin.type ?? 'dataset', name: id }, revision: commit, recursive: true, hubUrl: hubUrl() },
    fetch: (url) => request(targetOf(pin, new URL(String(url), hubUrl()).href), transfer),
  });
  try {
    for await (const { type, path, size, oid, lfs } of entries) {
      if (type === 'file') files.push({ path, size: lfs?.size ?? size, hash: lfs?.oid ?? oid });
      checkCount(id, 'files', files.length);
    }
  } catch (error) {
    throw error instanceof AppError ? error : unreachable(targetOf(pin, ''), error);
  }
  // A gated repository hides its hashes behind asterisks from those who have no access.
  return files.map((file) => (/^[\da-f]{40,64}$/.test(file.hash ?? '') ? file : { ...file, hash: undefined }));
}

/** `ids` are all those under which the user's cache may hold the repository. */
export function remoteFile(pin: Pin, ids: string[], listed: ListedFile): RemoteFile {
  const { path, size, hash } = listed;
  const escaped = path.split('/').map(encodeURIComponent).join('/');
  const base = pin.host === 'hub' ? `${hubUrl()}/${repoPath(pin.id, pin.type)}/resolve` : githubRaw(pin.id);
  const cached = (path.split(/[\\/]/).includes('..') ? [] : ids)
    .flatMap((id) => [
      ...(hash ? [join(cacheOf(id, pin.type), 'blobs', hash)] : []),
      join(cacheOf(id, pin.type), 'snapshots', pin.commit, path),
    ])
    .find((copy) => statOf(copy)?.size === size);
  return new RemoteFile(listed, targetOf(pin, `${base}/${pin.commit}/${escaped}`, path), cached);
}
