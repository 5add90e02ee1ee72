// Files are known by their content: moving one keeps its frames and paid replies, and changing any byte does not.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { AppError, messageOf } from '../../shared/errors';
import { hashOf } from '../formats/hash';
import { Memo } from '../formats/memo';
import { statOf } from '../formats/source';
import type { FileCache } from '../store/file-cache';

const CHUNK = 2 ** 18;
const SAMPLE_CHUNKS = 128;
const digests = new Memo<string, Promise<string>>(20_000);

/** `stamp` changes whenever the content may have. */
function present(path: string): { size: number; stamp: string } {
  const stats = statOf(path);
  if (!stats?.isFile())
    throw new AppError(
      'media',
      `${path} is missing. Connect its drive, relink it from the dataset's page, or import again with --videos DIR.`,
    ).coded('media-missing');
  return { size: stats.size, stamp: [path, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join('\0') };
}

const unreadable = (path: string) => (error: unknown) => {
  throw new AppError('media', `${path} cannot be read (${messageOf(error)}). Check its permissions.`);
};

async function digestOf(size: number, chunks: AsyncIterable<Uint8Array>): Promise<string> {
  const hash = createHash('sha256').update(String(size));
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex').slice(0, 32);
}

/** 32 MB, taken evenly from the start of a larger file to its end. */
async function* sampleOf(path: string, size: number): AsyncIterable<Uint8Array> {
  const file = await open(path);
  const buffer = Buffer.allocUnsafe(CHUNK);
  const stride = (size - CHUNK) / (SAMPLE_CHUNKS - 1);
  try {
    for (let i = 0; i < SAMPLE_CHUNKS; i++)
      yield buffer.subarray(0, (await file.read(buffer, 0, CHUNK, Math.round(i * stride))).bytesRead);
  } finally {
    await file.close();
  }
}

/** A digest of every byte. */
export async function fingerprintOf(path: string): Promise<string> {
  const { size, stamp } = present(path);
  const highWaterMark = Math.min(size + 1, 4 * CHUNK);
  return digests.get(stamp, () => digestOf(size, createReadStream(path, { highWaterMark }))).catch(unreadable(path));
}

/** Gives the digest of the first content that was seen with this sample, which is `content` if there was none. */
export type FirstContent = (sample: string, content: string) => string | Promise<string>;

/**
 * The fingerprints that a workspace stores. Request keys name a file over 32 MB by a sample of it, so the first content
 * that is seen with a sample keeps that name, and any other gets the digest of all its bytes.
 */
export class Fingerprints {
  private readonly large = new Memo<string, Promise<string>>(20_000);

  constructor(
    private readonly cache: FileCache,
    private readonly firstContent: FirstContent,
  ) {}

  readonly of = async (path: string): Promise<string> => {
    const { size, stamp } = present(path);
    if (size <= CHUNK * SAMPLE_CHUNKS) return fingerprintOf(path);
    return this.large.get(stamp, async () => {
      const name = `measures/${hashOf(['digests', stamp])}`;
      const kept = this.cache.readJson<[string, string]>(name);
      const [sample, content] = kept ?? [
        await digestOf(size, sampleOf(path, size)).catch(unreadable(path)),
        await whilePresent({ path }, fingerprintOf(path)),
      ];
      if (!kept) this.cache.write(name, JSON.stringify([sample, content]));
      return (await this.firstContent(sample, content)) === content ? sample : content;
    });
  };

  /** Undefined where the file is missing or cannot be read. */
  ifPresent(path: string): Promise<string | undefined> {
    return this.of(path).catch(() => undefined);
  }

  /** Where a file that was sent is now: in its old place if it is unchanged there, else where its dataset has it. */
  async placeNow(sent: { path: string; fingerprint: string }, linked: string): Promise<string> {
    return (await this.ifPresent(sent.path)) === sent.fingerprint ? sent.path : linked;
  }
}

/**
 * The result of `read`, if the file is still there and the same afterwards. ffmpeg takes a drive that is pulled out for the
 * end of the file, and what it then gives must be neither sent to a model nor cached.
 */
export function whilePresent<T>({ path }: { path: string }, read: Promise<T>): Promise<T> {
  const before = statOf(path);
  return read.finally(() => {
    if (present(path).size !== before?.size || statOf(path)?.mtimeMs !== before.mtimeMs)
      throw new AppError('media', `${path} changed while it was being read. Try again.`);
  });
}
