import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { AppError, messageOf } from '../../shared/errors';
import { statOf } from '../formats/source';
import { Memo } from '../store/memo';

const OR_RELINK = "it from the dataset's page, or import again with --videos DIR.";

/** Also for the errors of saved calls, in the words of the version that saved them. */
export const saysMissing = (error: string): boolean => error.endsWith(OR_RELINK);

const CHUNK = 2 ** 18;
const MAX_CHUNKS = 128;
const known = new Memo<string, Promise<string>>(20_000);

/** Up to 32 MB, all of the file; beyond that, its size and 32 MB taken evenly from start to end. */
async function digest(path: string, size: number): Promise<string> {
  const hash = createHash('sha256').update(String(size));
  const chunks = Math.min(MAX_CHUNKS, Math.ceil(size / CHUNK));
  const stride = size > CHUNK * MAX_CHUNKS ? (size - CHUNK) / (chunks - 1) : CHUNK;
  const buffer = Buffer.allocUnsafe(CHUNK);
  const file = await open(path);
  try {
    for (let i = 0; i < chunks; i++) {
      const { bytesRead } = await file.read(buffer, 0, CHUNK, Math.round(i * stride));
      hash.update(buffer.subarray(0, bytesRead));
    }
  } finally {
    await file.close();
  }
  return hash.digest('hex').slice(0, 32);
}

/** Identifies a file by content: moving it keeps its frames and paid replies, and replacing it does not. */
export async function fingerprintOf(path: string): Promise<string> {
  const stats = statOf(path);
  if (!stats?.isFile()) throw new AppError('media', `${path} is missing. Connect its drive, relink ${OR_RELINK}`);
  const stamp = [path, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join('\0');
  return known
    .get(stamp, () => digest(path, stats.size))
    .catch((error) => {
      throw new AppError('media', `${path} cannot be read (${messageOf(error)}). Check its permissions.`);
    });
}

/**
 * The result of `read`, if the file is still there and the same afterwards. ffmpeg takes a drive that is pulled out for the
 * end of the file, and what it then gives must be neither sent to a model nor cached.
 */
export function whilePresent<T>(
  { path, fingerprint }: { path: string; fingerprint: string },
  read: Promise<T>,
): Promise<T> {
  return read.finally(async () => {
    if ((await fingerprintOf(path)) !== fingerprint)
      throw new AppError('media', `${path} changed while it was being read. Try again.`);
  });
}

/** Where a file that was sent is now: in its old place if it is unchanged there, else where its dataset has it. */
export async function placeNow(sent: { path: string; fingerprint: string }, linked: string): Promise<string> {
  return (await fingerprintOf(sent.path).catch(() => undefined)) === sent.fingerprint ? sent.path : linked;
}
