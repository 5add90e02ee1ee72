// Fetches the questions at a hub or web address, for the ordinary import to read.

import { existsSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { unescape as decode } from 'node:querystring';
import type { DownloadSource } from '../../../shared/benchmark-source';
import { AppError } from '../../../shared/errors';
import { some } from '../../../shared/text';
import { SHARD } from '../../formats/find-table';
import { hashOf } from '../../formats/hash';
import { statOf } from '../../formats/source';
import { safeName } from '../../formats/write';
import { hubUrl } from '../../models/hub-settings';
import { BENCHMARK_FILE } from '../benchmark-file';
import { MANIFEST_FILE, OWN_TABLE } from '../manifest';
import { type DownloadFolder, pinKey } from './folder';
import { type Agree, fetchQuestions, unpackZip } from './questions';
import { RemoteFile } from './remote-file';
import { resolvePin } from './repo';
import { describeWebFile, saveWebFile, withoutQuery } from './web';

const HUB_ADDRESS =
  /^hf:(?:\/\/)?(?:datasets\/)?(?<id>\w[\w.-]*\/\w[\w.-]*)(?:@(?<revision>[^/]+))?(?:\/(?<path>.*))?$/i;
const HUB_PAGE =
  /^\/datasets\/(?<id>\w[\w.-]*\/\w[\w.-]*)(?:\/(?:tree|blob|resolve)\/(?<revision>[^/]+)(?:\/(?<path>.*))?|\/viewer.*|\/)?$/;
const TABLE = /\.(?:parquet|jsonl?|ndjson|[ct]sv|xlsx)$/i;
const NOT_QUESTIONS = /(?:^|\/)(?:\.|dataset_(?:infos?|dict)\.json$|state\.json$)/;
const RELEASE_FILES = /^(?:questions\.jsonl$|subtitles\/|gaze\/)/;
const TABLES_OFFERED = 12;

export interface Address {
  /** Of its download's folder. */
  name: string;
  /** Gives the path to import. `table` chooses among several. */
  fetch(folder: DownloadFolder, agree: Agree, table?: string): Promise<string>;
}

function chooseTable(id: string, tables: string[], chosen: string | undefined): string[] {
  const byName = Map.groupBy(tables, (path) => path.replace(SHARD, ''));
  const names = [...byName.keys()];
  const parts = byName.get(chosen ?? (names.length === 1 ? (names[0] as string) : ''));
  if (parts) return parts;
  if (names.length === 0)
    throw new AppError('not-found', `${id} has no table there (Parquet, JSON, CSV, TSV or XLSX). Check the address.`);
  throw new AppError(
    'input',
    `${id} has several tables: ${some(names, TABLES_OFFERED)}. Name one, as in hf:${id}/${names[0]}.`,
    {
      title: 'Which table?',
      text: `${id} has ${names.length} tables. Choose the one with the questions, or put its path in the address.`,
      answers: names.slice(0, TABLES_OFFERED).map((label) => ({ label, input: { table: label } })),
    },
  );
}

/** Moves to the newest commit. Tables that changed are fetched again, and so is everything if a medium or an archive did. */
async function update(folder: DownloadFolder, repo: { hub: string; revision?: string }): Promise<void> {
  const key = pinKey(repo);
  const earlier = folder.record.pins[key];
  const pin = earlier && (await resolvePin(repo, folder.staging.transfer));
  if (!pin || pin.commit === earlier.commit) return;
  const now = new Map((await folder.filesAt(pin)).map(({ path, hash }) => [path, hash]));
  const changed = (await folder.filesAt(earlier)).filter(({ path, hash }) => now.get(path) !== hash);
  const isText = (path: string) => TABLE.test(path) || /\.(?:md|ya?ml|py)$|(?:^|\/)\./i.test(path);
  folder.free(changed.every(({ path }) => isText(path)) ? changed.map(({ path }) => path) : undefined);
  folder.update({ pins: { [key]: pin } });
}

function onHub({ id = '', revision: named, path: given = '' }: Record<string, string | undefined>): Address {
  const revision = named === 'main' ? undefined : named;
  const path = given.replace(/\/+$/, '');
  const repo = { hub: id, revision };
  return {
    name: `${id.replace('/', '--')}${revision ? `@${safeName(revision)}` : ''}`,
    async fetch(folder, agree, table) {
      await update(folder, repo);
      const all = (await folder.listing(repo)).files.map((file) => file.path).sort();
      const within = all.filter(
        (name) => !path || name.startsWith(`${path}/`) || [name, name.replace(SHARD, '')].includes(path),
      );
      const beside = [MANIFEST_FILE, BENCHMARK_FILE]
        .map((name) => posix.join(path, name))
        .filter((name) => all.includes(name));
      // A release with a table of its own may hold other tools' tables too, which can be large.
      const isOwnTable = (name: string) => RELEASE_FILES.test(posix.relative(path, name));
      const hasOwnTable = beside.length === 2 && all.includes(posix.join(path, OWN_TABLE));
      const tables = within.filter((name) =>
        hasOwnTable ? isOwnTable(name) : TABLE.test(name) && !NOT_QUESTIONS.test(name) && !beside.includes(name),
      );
      // A folder that is named is read as a folder on disk would be, and so is a release of FrameJudge's.
      const isFolder = tables.length > 0 && (beside.length > 0 || tables[0]?.startsWith(`${path}/`));
      const chosen = isFolder ? [...tables, ...beside] : chooseTable(id, tables, table);
      const first = chosen[0] as string;
      // Shards get a folder to themselves, since a folder is what is imported.
      const shards = !isFolder && chosen.length > 1 ? first.replace(SHARD, '').replace(TABLE, '') : undefined;
      const home = shards ?? (hasOwnTable ? path || '.' : posix.dirname(first));
      const earlier = folder.record.source.media ?? [];
      const folders = new Set([home, ...earlier.map((entry) => entry.folder)].filter((name) => name !== '.'));
      const source: DownloadSource = {
        ...repo,
        questions: [{ files: chosen, folder: shards }],
        media: [...[...folders].sort().reverse(), '.'].map((name) => ({ files: '**', folder: name })),
      };
      folder.update({ source });
      await fetchQuestions(folder, agree);
      return join(folder.path, isFolder ? path : (shards ?? first));
    },
  };
}

function onWeb(url: URL): Address {
  // Sheets of one spreadsheet differ only in the query.
  const name = `${safeName(url.hostname)}-${hashOf(TABLE.test(url.pathname) ? withoutQuery(url) : url.href).slice(0, 8)}`;
  return {
    name,
    async fetch(folder, agree) {
      const { staging } = folder;
      const file = await describeWebFile(url, staging.transfer);
      const isZip = /\.zip$/i.test(file.name);
      const stem = file.name.replace(/\.zip$/i, '');
      const path = join(folder.path, stem);
      if (staging.note('version') === file.version && existsSync(path) && folder.bytes > 0) return path;
      agree(1, file.size);
      const media = isZip ? [] : [{ files: '**', folder: '.' }];
      folder.update({ url: withoutQuery(url), source: { questions: [], media } });
      const saved = isZip ? join(staging.partials, file.name) : folder.claim(file.name);
      await saveWebFile(file, staging, saved);
      if (isZip) {
        folder.free(folder.written);
        const zip = new RemoteFile(
          { path: file.name, size: statOf(saved)?.size ?? 0 },
          file.target,
          saved,
          file.version,
        );
        await unpackZip(folder, zip, stem).finally(() => rmSync(saved, { force: true }));
      }
      staging.saveNote('version', file.version);
      return path;
    },
  };
}

export function parseAddress(given: string): Address {
  const short = HUB_ADDRESS.exec(given.trim())?.groups;
  if (short) return onHub(short);
  const url = /^https?:/i.test(given.trim()) ? URL.parse(given.trim()) : null;
  if (!url || url.username || url.password)
    throw new AppError(
      'input',
      'That is not an address. Give hf:OWNER/NAME for a data set on the hub, or a web address with no password in it.',
    );
  const isHub = ['https://huggingface.co', 'https://hf.co', new URL(hubUrl()).origin].includes(url.origin);
  const page = isHub ? HUB_PAGE.exec(url.pathname)?.groups : undefined;
  if (!page) return onWeb(url);
  return onHub(Object.fromEntries(Object.entries(page).map(([name, part]) => [name, part && decode(part)])));
}
