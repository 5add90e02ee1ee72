// A table or a zip at any web address, and the media that lie beside it there.

import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { extname, join, posix } from 'node:path';
import { unescape as decode } from 'node:querystring';
import { hashOf } from '../../formats/hash';
import { checkBytes } from '../../formats/limits';
import { safeName, writeThrough } from '../../formats/write';
import { type Archive, looseMember } from './archive';
import { HttpError, request, type Target, type Transfer } from './http';
import { RemoteFile } from './remote-file';
import { moveTo, type Staging } from './staging';

const EXTENSIONS: Record<string, string> = {
  'text/csv': '.csv',
  'text/tab-separated-values': '.tsv',
  'application/json': '.json',
  'application/zip': '.zip',
};

/** A query may hold a signature, so it is neither shown nor stored. */
export const withoutQuery = ({ origin, pathname }: URL): string => origin + pathname;

export interface WebFile {
  target: Target;
  name: string;
  /** Null where the server does not say. */
  size: number | null;
  /** Changes with its content. */
  version: string;
}

/** Asks for the file and reads only the headers, since a signed address may refuse HEAD. */
export async function describeWebFile(url: URL, transfer: Transfer): Promise<WebFile> {
  const target = { url: url.href, label: withoutQuery(url) };
  const { headers, body } = await request(target, transfer, { 'Accept-Encoding': 'identity' });
  await body?.cancel();
  const inPath = decode(posix.basename(url.pathname));
  const name = safeName(/filename="?([^";]+)/.exec(headers.get('content-disposition') ?? '')?.[1] ?? inPath);
  const length = headers.has('content-encoding') ? null : headers.get('content-length');
  return {
    target,
    name: extname(name) ? name : name + (EXTENSIONS[headers.get('content-type')?.split(';')[0] ?? ''] ?? ''),
    size: length === null ? null : Number(length),
    version: headers.get('etag') ?? headers.get('last-modified') ?? randomUUID(),
  };
}

export const asRemote = ({ target, size, version }: WebFile, path: string): RemoteFile =>
  new RemoteFile({ path, size: size ?? 0 }, target, undefined, version);

/** Replaces `path` once the new file is whole. */
export async function saveWebFile(file: WebFile, staging: Staging, path: string): Promise<void> {
  if (file.size !== null) {
    const fresh = join(staging.partials, `new-${file.name}`);
    rmSync(fresh, { force: true });
    await staging.saveWhole(asRemote(file, file.name), fresh);
    return moveTo(fresh, path);
  }
  const { body } = await request(file.target, staging.transfer);
  async function* limited() {
    let size = 0;
    for await (const piece of body ?? []) {
      size += piece.length;
      checkBytes(file.target.label, size, undefined, 'Download it yourself, and import the file.');
      yield piece;
    }
  }
  await writeThrough(path, (partial) => writeFile(partial, limited(), { flush: true }));
}

/** Each of these names, looked for in the web folder that the table is in. */
export function besideTable(table: string, names: string[], staging: Staging): Archive[] {
  return names.map((name) => {
    const url = new URL(`./${name.split('/').map(encodeURIComponent).join('/')}`, table);
    const note = `web-${hashOf(url.href).slice(0, 24)}`;
    const list = async () => {
      let file = staging.note<WebFile>(note);
      file ??= await describeWebFile(url, staging.transfer).catch((error) => {
        if (!(error instanceof HttpError) || error.status >= 429) throw error;
        return undefined;
      });
      if (!file?.size) return { members: [] };
      staging.saveNote(note, file);
      return { members: [looseMember(asRemote(file, name), staging)] };
    };
    return { size: 0, list };
  });
}
