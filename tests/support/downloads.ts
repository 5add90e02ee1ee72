// A loopback hub for one test, and the archives that it serves.
import { buffer } from 'node:stream/consumers';
import { pack } from 'tar-stream';
import { onTestFinished, vi } from 'vitest';
import { type Files, Hub } from './hub';

/** This process, and any that it starts, downloads from it alone. Zips come from `zipOf` in saving.ts. */
export async function startHub(): Promise<Hub> {
  const hub = await new Hub().start();
  for (const [name, value] of Object.entries(hub.env)) vi.stubEnv(name, value);
  onTestFinished(() => {
    hub.stop();
    vi.unstubAllEnvs();
  });
  return hub;
}

export function tarOf(files: Files): Promise<Buffer> {
  const tar = pack();
  for (const [name, content] of Object.entries(files)) tar.entry({ name }, Buffer.from(content));
  tar.finalize();
  return buffer(tar);
}

/** As `split` cuts a file: `${prefix}aa`, `${prefix}ab`, and so on. */
export function inParts(prefix: string, whole: Buffer, parts: number): Files {
  const size = Math.ceil(whole.length / parts);
  return Object.fromEntries(
    Array.from({ length: parts }, (_, index) => [
      `${prefix}a${String.fromCharCode(97 + index)}`,
      whole.subarray(index * size, (index + 1) * size),
    ]),
  );
}
