// The Hugging Face hub and GitHub on loopback. Large files lie on a second server, as they lie on another host there.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { walk } from '../../src/main/formats/source';
import { scratch } from './files';
import { startBystander } from './network';

export type Files = Record<string, string | Uint8Array>;

interface RepoOptions {
  /** Only `HUB_TOKEN` may read its files. */
  gated?: boolean;
  /** Ids that redirect to it. */
  formerly?: string[];
}

interface StoredFile {
  bytes: Buffer;
  oid: string;
  /** For a large file. */
  sha256?: string;
}

interface Repo extends RepoOptions {
  /** Oldest first. */
  commits: Map<string, Map<string, StoredFile>>;
}

export interface HubRequest {
  host: 'hub' | 'storage';
  path: string;
  range?: string;
  token?: string;
  /** Of a file's content. */
  bytes: number;
}

export const HUB_TOKEN = 'hf_acceptedTheTerms0123456789';
const LARGE = /\.(?:zip|parquet|mp4|png|jpg|gz|safetensors)$|\.tar/;
const digest = (algorithm: string, ...parts: (string | Buffer)[]) =>
  parts.reduce((hash, part) => hash.update(part), createHash(algorithm)).digest('hex');

function stored(path: string, content: string | Uint8Array, usesLfs: boolean): StoredFile {
  const bytes = Buffer.from(content);
  if (!usesLfs || !LARGE.test(path)) return { bytes, oid: digest('sha1', `blob ${bytes.length}\0`, bytes) };
  const sha256 = digest('sha256', bytes);
  return { bytes, sha256, oid: digest('sha1', sha256) };
}

export class Hub {
  readonly requests: HubRequest[] = [];
  pageSize = 1000;
  ignoresRange = false;
  /** Called before each answer. It may wait, or answer by itself. */
  before?: (request: HubRequest, response: ServerResponse) => unknown;
  /** Changes what is sent of a file: `cut` drops the connection after that many bytes, and `hang` leaves it open. */
  fault?: (request: HubRequest, body: Buffer) => { body?: Buffer; cut?: number; hang?: number } | undefined;
  /** What FrameJudge needs in its environment to use these servers, and none of the developer's own settings. */
  env: Record<string, string> = {};
  private readonly repos = new Map<string, Repo>();
  private readonly servers: Awaited<ReturnType<typeof startBystander>>[] = [];

  async start(): Promise<this> {
    for (const host of ['hub', 'storage'] as const)
      this.servers.push(await startBystander((request, response) => void this.answer(host, request, response)));
    this.env = {
      HF_ENDPOINT: this.url,
      HF_HOME: scratch(),
      ...{ HF_TOKEN: '', HUGGING_FACE_HUB_TOKEN: '', HF_TOKEN_PATH: '', HF_HUB_CACHE: '', HF_HUB_OFFLINE: '' },
      FRAMEJUDGE_GITHUB_API: `${this.url}/github-api`,
      FRAMEJUDGE_GITHUB_RAW: `${this.url}/github-raw`,
    };
    return this;
  }

  stop(): void {
    for (const server of this.servers) server.stop();
  }

  get url(): string {
    return this.servers[0]?.url as string;
  }

  /** The bytes of content that were sent, of the files whose path holds `name`. */
  sent(name = ''): number {
    return this.requests.reduce((sum, { path, bytes }) => sum + (path.includes(name) ? bytes : 0), 0);
  }

  /** Publishes a map of files, or a folder, as a data set's newest commit, and returns that. */
  serve(id: string, files: Files | string, options: RepoOptions = {}): string {
    const entries =
      typeof files === 'string'
        ? walk(files).map((name) => [name, readFileSync(join(files, name))] as const)
        : Object.entries(files);
    const tree = new Map(entries.map(([path, content]) => [path, stored(path, content, !id.startsWith('github:'))]));
    const commit = digest('sha1', ...[...tree].flatMap(([path, { oid }]) => [path, oid]));
    this.repos.set(id, { ...options, commits: (this.repos.get(id)?.commits ?? new Map()).set(commit, tree) });
    return commit;
  }

  serveModel(id: string, files: Files, options?: RepoOptions): string {
    return this.serve(`model:${id}`, files, options);
  }

  serveOnGitHub(id: string, files: Files | string): string {
    return this.serve(`github:${id}`, files);
  }

  private async answer(host: HubRequest['host'], incoming: IncomingMessage, response: ServerResponse) {
    const url = new URL(incoming.url ?? '', this.url);
    const { range, authorization } = incoming.headers;
    const path = decodeURIComponent(url.pathname);
    const request: HubRequest = { host, path, range, token: authorization?.replace('Bearer ', ''), bytes: 0 };
    this.requests.push(request);
    await this.before?.(request, response);
    if (response.headersSent) return;
    const refuse = (status: number, code: string) =>
      void response.writeHead(status, { 'X-Error-Code': code, 'X-Error-Message': code }).end();
    const json = (value: unknown, headers = {}) =>
      void response.writeHead(200, { 'Content-Type': 'application/json', ...headers }).end(JSON.stringify(value));

    const route =
      /^\/(?:(?<site>api\/datasets|api\/models|datasets|storage|github-api\/repos|github-raw)\/)?(?<id>[^/]+\/[^/]+)\/(?:(?<verb>revision|tree|resolve|commits|git\/trees)\/)?(?<rev>[^/]+)\/?(?<rest>.*)/;
    const { site = '', id = '', verb, rev = '', rest = '' } = route.exec(path)?.groups ?? {};
    const isGitHub = site.startsWith('github');
    const isModel = site === '' || site === 'api/models' || (site === 'storage' && !this.repos.has(id));
    const repo = this.repos.get(isGitHub ? `github:${id}` : isModel ? `model:${id}` : id);
    const [renamed] = [...this.repos].find(([, { formerly }]) => formerly?.includes(id)) ?? [];
    if (!repo && renamed) return void response.writeHead(307, { Location: incoming.url?.replace(id, renamed) }).end();
    if (!repo) return refuse(isGitHub || request.token ? 404 : 401, 'RepoNotFound');
    const commit = /^(?:main|HEAD)$/.test(rev) ? ([...repo.commits.keys()].at(-1) as string) : rev;
    const tree = repo.commits.get(commit);
    if (!tree) return refuse(404, 'RevisionNotFound');

    if (verb === 'revision' || verb === 'commits') return json({ id, sha: commit, gated: repo.gated ? 'auto' : false });
    if (verb === 'git/trees')
      return json({
        tree: [...tree].map(([path, { oid, bytes }]) => ({ path, type: 'blob', sha: oid, size: bytes.length })),
      });
    if (verb === 'tree') {
      const listed = [...tree].filter(([path]) => !rest || path.startsWith(`${rest}/`));
      if (listed.length === 0) return refuse(404, 'EntryNotFound');
      const from = Number(url.searchParams.get('cursor'));
      const page = listed.slice(from, from + this.pageSize).map(([path, { oid, sha256, bytes }]) => ({
        ...{ type: 'file', path, oid, size: bytes.length },
        lfs: sha256 && { oid: sha256, size: bytes.length },
      }));
      url.searchParams.set('cursor', String(from + this.pageSize));
      return json(page, from + this.pageSize < listed.length ? { Link: `<${url}>; rel="next"` } : {});
    }

    if (host === 'hub' && repo.gated && request.token !== HUB_TOKEN)
      return refuse(request.token ? 403 : 401, 'GatedRepo');
    const file = tree.get(rest);
    if (!file) return refuse(404, 'EntryNotFound');
    if (host === 'hub') response.setHeader('X-Repo-Commit', commit);
    if (host === 'storage' || !file.sha256) return this.send(request, response, file);
    const Location = `${this.servers[1]?.url}${encodeURI(`/storage/${id}/${commit}/${rest}`)}?signature=${this.requests.length}`;
    response
      .writeHead(302, { Location, 'X-Linked-Size': file.bytes.length, 'X-Linked-Etag': `"${file.sha256}"` })
      .end();
  }

  private send(request: HubRequest, response: ServerResponse, { bytes, oid }: StoredFile): void {
    const range = this.ignoresRange ? null : /^bytes=(\d+)-(\d*)$/.exec(request.range ?? '');
    const [start, end] = [Number(range?.[1] ?? 0), Math.min(bytes.length, Number(range?.[2] || Infinity) + 1)];
    if (range && start >= bytes.length) return void response.writeHead(416).end();
    const asked = bytes.subarray(start, end);
    const { body = asked, cut, hang } = this.fault?.(request, asked) ?? {};
    response.writeHead(range ? 206 : 200, {
      ...{ 'Content-Length': body.length, ETag: `"${oid}"` },
      ...(range && { 'Content-Range': `bytes ${start}-${end - 1}/${bytes.length}` }),
    });
    const part = body.subarray(0, cut ?? hang);
    request.bytes = part.length;
    if (part.length === body.length) response.end(part);
    else response.write(part, () => cut !== undefined && response.destroy());
  }
}
