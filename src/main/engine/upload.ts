// Puts a picture on the web through the user's own command, which only the model config can name.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf } from '../../shared/errors';
import { clip } from '../../shared/text';
import { Memo } from '../formats/memo';
import { CallError } from '../models/model';
import { Secrets } from '../models/secrets';

const PLACEHOLDER = /\{(?:file|path)\}/g;
const TIMEOUT_MS = 120_000;

function argumentsOf(command: string | string[], file: string): string[] {
  const words =
    typeof command === 'string'
      ? [...command.matchAll(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g)].map(([word]) =>
          word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
        )
      : command;
  const filled = words.map((word) => word.replace(PLACEHOLDER, () => file));
  return filled.some((word, index) => word !== words[index]) ? filled : [...words, file];
}

async function upload(command: string | string[], cwd: string, name: string, jpeg: Buffer): Promise<URL> {
  const folder = await mkdtemp(join(tmpdir(), 'framejudge-upload-'));
  const fault = (what: string) =>
    new CallError('fatal', `upload_command ${what}. Correct it in the model config, then resume.`);
  try {
    const file = join(folder, `${name}.jpg`);
    await writeFile(file, jpeg);
    const [program = '', ...args] = argumentsOf(command, file);
    const { stdout } = await promisify(execFile)(program, args, { cwd, timeout: TIMEOUT_MS }).catch((error) => {
      // Node's own message repeats the command line, which may hold a token.
      const cause = String(error.stderr || error.code || error.signal || messageOf(error));
      throw fault(`failed (${clip(new Secrets().hide(cause).trim(), 300)})`);
    });
    const url = URL.parse(stdout.match(/https?:\/\/[^\s"']+/g)?.at(-1) ?? '');
    if (!url) throw fault("did not print the picture's address");
    return url;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The command gets a JPEG's path, at `{file}` or else last, and prints its address. No shell is involved. */
export function uploader(command: string | string[], cwd: string): (jpeg: Buffer) => Promise<URL> {
  const uploaded = new Memo<string, Promise<URL>>(20_000);
  return (jpeg) => {
    const name = createHash('sha256').update(jpeg).digest('hex').slice(0, 32);
    return uploaded.get(name, () => upload(command, cwd, name, jpeg));
  };
}
