import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { unzipSync } from 'fflate';

export const ROOT = resolve(import.meta.dirname, '../..');

/** The benchmarks' real files, which are not part of the project. Tests that need them skip without. */
export const REFERENCE = process.env.FRAMEJUDGE_REFERENCE_DATA ? resolve(process.env.FRAMEJUDGE_REFERENCE_DATA) : '';

const made: string[] = [];

export function scratch(): string {
  // The native form also spells out Windows's short names, such as RUNNER~1.
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'framejudge-test-')));
  made.push(folder);
  return folder;
}

export function removeScratch(): void {
  for (const folder of made.splice(0)) {
    try {
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    } catch (error) {
      // Windows keeps a database that a test has left open.
      if (process.platform !== 'win32') throw error;
    }
  }
}

/** Anything but text or bytes is written as JSON. Returns the path. */
export function write(path: string, content: unknown): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(
    path,
    typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content, null, 1),
  );
  return path;
}

export const jsonLines = (rows: object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
export const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
export const readLines = (path: string) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

function holds(bytes: Uint8Array, text: string): boolean {
  const own = Buffer.from(bytes);
  const isZip = own.toString('latin1', 0, 4) === 'PK\x03\x04';
  return own.includes(text) || (isZip && Object.values(unzipSync(own)).some((member) => holds(member, text)));
}

/** The files under `folder` whose bytes hold `text`, or that are zips with such a file in them. */
export function filesHolding(folder: string, text: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => {
    const path = join(folder, name);
    return statSync(path, { throwIfNoEntry: false })?.isFile() && holds(readFileSync(path), text);
  });
}
