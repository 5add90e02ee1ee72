// Finds uv, or fetches the wheel that its makers publish on PyPI, and runs it.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { AppError } from '../../shared/errors';
import { request, type Transfer } from '../datasets/download/http';
import { RemoteFile } from '../datasets/download/remote-file';
import { Staging } from '../datasets/download/staging';
import { isFile } from '../formats/source';
import { writeWhole } from '../formats/write';
import { readZip } from '../formats/zip';
import { addressIn } from '../models/hub-settings';
import { environmentPaths } from '../models/transformers/environment';

interface IndexedFile {
  filename: string;
  url: string;
  size: number;
  hashes: { sha256?: string };
}

export const UV_VERSION = '0.14.0';
/** An earlier one does not know the present builds of torch. */
const OLDEST_MINOR = 10;
const PROGRAM = process.platform === 'win32' ? 'uv.exe' : 'uv';
const WHEEL_TAGS: Record<string, RegExp> = {
  'linux x64': /manylinux.*x86_64/,
  'linux arm64': /manylinux.*aarch64/,
  'darwin arm64': /macosx.*arm64/,
  'darwin x64': /macosx.*x86_64/,
  'win32 x64': /win_amd64/,
  'win32 arm64': /win_arm64/,
};
const LINES_SHOWN = 15;
const UNITS: Record<string, number> = { KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 };

async function isRecentUvOnPath(): Promise<boolean> {
  const { stdout = '' } = await promisify(execFile)('uv', ['--version']).catch(() => ({ stdout: undefined }));
  const [, major, minor] = /^uv (\d+)\.(\d+)/.exec(stdout) ?? [];
  return Number(major) > 0 || Number(minor) >= OLDEST_MINOR;
}

async function wheelOnIndex(transfer: Transfer): Promise<RemoteFile> {
  const target = { url: `${addressIn('UV_DEFAULT_INDEX', 'https://pypi.org/simple')}/uv/`, label: 'uv' };
  const response = await request(target, transfer, { Accept: 'application/vnd.pypi.simple.v1+json' });
  const { files = [] } = (await response.json().catch(() => ({}))) as { files?: IndexedFile[] };
  const tag = WHEEL_TAGS[`${process.platform} ${process.arch}`];
  const wheel = files.find(({ filename }) => filename.startsWith(`uv-${UV_VERSION}-`) && tag?.test(filename));
  if (!wheel?.hashes.sha256 || !wheel.size)
    throw new AppError(
      'config',
      `The package index lists no uv ${UV_VERSION} for this computer. Install uv yourself (https://docs.astral.sh/uv/), and try again.`,
    );
  const listed = { path: wheel.filename, size: wheel.size, hash: wheel.hashes.sha256 };
  return new RemoteFile(listed, { ...target, url: new URL(wheel.url, response.url).href });
}

export async function findUv(transfer: Transfer): Promise<string> {
  const folder = join(environmentPaths().home, `uv-${UV_VERSION}`);
  const [own, wheel] = [join(folder, PROGRAM), join(folder, 'uv.whl')];
  if (isFile(own)) return own;
  if (await isRecentUvOnPath()) return 'uv';
  await new Staging(folder, transfer).saveWhole(await wheelOnIndex(transfer), wheel);
  const program = readZip(wheel).find(({ name }) => name.endsWith(`/scripts/${PROGRAM}`));
  if (!program) throw new AppError('config', `${wheel} does not hold uv. Install uv yourself, and try again.`);
  writeWhole(own, program.read(), { mode: 0o755 });
  rmSync(wheel);
  return own;
}

/** uv keeps each package that it has fetched whole, so a second try goes on from there. */
export async function runUv(uv: string, args: string[], { signal, onBytes }: Transfer): Promise<void> {
  // In this folder, no project's own settings for uv apply.
  const child = spawn(uv, [...args, '--color', 'never'], {
    cwd: environmentPaths().home,
    signal,
    stdio: ['ignore', 'ignore', 'pipe'],
    windowsHide: true,
  });
  const sizes = new Map<string, number>();
  const said: string[] = [];
  createInterface({ input: child.stderr }).on('line', (line) => {
    const [, verb, name = '', size, unit = ''] =
      /^\s*(Downloading|Downloaded) (\S+)(?:.* \(([\d.]+)(\w+)\))?/.exec(line) ?? [];
    if (verb === 'Downloading') sizes.set(name, Number(size) * (UNITS[unit] ?? 0) || 0);
    else if (verb) onBytes?.(sizes.get(name) ?? 0);
    else said.push(line);
  });
  const [status] = await once(child, 'close');
  if (status !== 0)
    throw new AppError(
      'config',
      `The Python environment could not be set up. Check the connection and try again, or name a Python that has torch and transformers in FRAMEJUDGE_PYTHON. uv said:\n${said.slice(-LINES_SHOWN).join('\n')}`,
    );
}
