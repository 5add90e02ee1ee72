import { writeFile } from 'node:fs/promises';
import { AppError, messageOf } from '../../shared/errors';
import { writeThrough } from '../formats/write';
import { openPicture } from './picture-file';

const MAX_MEGABYTES = 500;
const TIMEOUT_MS = 300_000;

async function* capped(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_MEGABYTES * 2 ** 20) throw new Error(`it is over ${MAX_MEGABYTES} MB`);
    yield chunk;
  }
}

/** Saves the picture at `url` as `path`. What is not a picture is not kept. */
export async function fetchPicture(url: string, path: string): Promise<void> {
  let partial = path;
  try {
    await writeThrough(path, async (file) => {
      partial = file;
      const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
      if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
      await writeFile(file, capped(response.body));
      await openPicture(file);
    });
  } catch (error) {
    if (error instanceof AppError) throw new AppError('media', error.message.replace(partial, url));
    const cause = error instanceof Error && error.cause ? error.cause : error;
    throw new AppError('media', `${url} could not be fetched (${messageOf(cause)}). Check the address, then retry.`);
  }
}
