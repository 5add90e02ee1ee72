// A file of a repository, read in ranges: from the user's hub cache if it is there, else over the network.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { AppError } from '../../../shared/errors';
import { hashOf } from '../../formats/hash';
import { RETRY_DELAYS_MS, request, type Target, type Transfer, unreachable } from './http';

export interface ListedFile {
  /** Within its repository. */
  path: string;
  size: number;
  /** SHA-256, or Git's SHA-1 of a blob. */
  hash?: string;
}

/** The server sent the whole file when it was asked for a part. */
export class RangeIgnored extends Error {}

/** What arrived is not what was published. Other files may still be sound. */
export class DamagedDownload extends AppError {
  constructor(label: string, fault: string) {
    super(
      'input',
      `${label} arrived damaged: ${fault}. It was not kept. Try again; if this persists, the source is at fault.`,
    );
  }
}

const STALL_MS = 60_000;

export class RemoteFile {
  /** Tells its content from any other's. */
  readonly key: string;
  /** Where the hub last redirected to. Using it again spares the hub's rate limit. */
  private signedUrl: string | undefined;

  constructor(
    readonly listed: ListedFile,
    readonly target: Target,
    /** A whole copy on this machine. */
    public local?: string,
    version = '',
  ) {
    this.key = hashOf(listed.hash ?? [target.url, listed.size, version]).slice(0, 24);
  }

  private async open(start: number, end: number, transfer: Transfer): Promise<Response> {
    const isWhole = start === 0 && end === this.listed.size;
    const headers = { 'Accept-Encoding': 'identity', ...(!isWhole && { Range: `bytes=${start}-${end - 1}` }) };
    const { signedUrl: url, target } = this;
    // A signature expires, and the hub then gives another.
    const direct = url && (await request({ ...target, url }, transfer, headers).catch(() => undefined));
    const response = direct || (await request(target, transfer, headers));
    this.signedUrl = response.url === new URL(target.url).href ? undefined : response.url;
    const range = response.headers.get('content-range');
    if (response.status === 206 && !range?.startsWith(`bytes ${start}-`))
      throw new DamagedDownload(target.label, 'the server sent another part of it than was asked for');
    return response;
  }

  /**
   * The bytes from `start` up to `end`, however often the connection is cut. Where the server ignores Range, the bytes
   * before `start` are passed over, or with `needsRange` it throws `RangeIgnored`.
   */
  async *read(start: number, end: number, transfer: Transfer, needsRange = false): AsyncGenerator<Buffer> {
    if (start >= end) return;
    if (this.local) return yield* createReadStream(this.local, { start, end: end - 1, signal: transfer.signal });
    for (let at = start, failures = 0; ; ) {
      const stop = new AbortController();
      const response = await this.open(at, end, {
        ...transfer,
        signal: AbortSignal.any([transfer.signal, stop.signal]),
      });
      const isPart = response.status === 206;
      let stall: NodeJS.Timeout | undefined;
      let cause: unknown = 'the connection was cut';
      try {
        if (!isPart && needsRange && end - start < this.listed.size) throw new RangeIgnored();
        const reader = (response.body as ReadableStream<Uint8Array>).getReader();
        for (let position = isPart ? at : 0; at < end; ) {
          stall = setTimeout(() => stop.abort(new Error('the server stopped sending')), STALL_MS);
          const { value } = await reader.read();
          clearTimeout(stall);
          if (!value) break;
          const piece = Buffer.from(value.buffer, value.byteOffset, value.length).subarray(
            at - position,
            end - position,
          );
          position += value.length;
          transfer.onBytes?.(value.length);
          if (piece.length === 0) continue;
          [at, failures] = [at + piece.length, 0];
          yield piece;
        }
        if (at === end) return;
      } catch (error) {
        transfer.signal.throwIfAborted();
        if (error instanceof RangeIgnored) throw error;
        cause = error;
      } finally {
        clearTimeout(stall);
        // A connection that has given all that it was asked for is left open for the next request.
        if (at < end || (!isPart && end < this.listed.size)) stop.abort();
      }
      if (failures === RETRY_DELAYS_MS.length) throw unreachable(this.target, cause);
      this.signedUrl = undefined;
      await sleep(RETRY_DELAYS_MS[failures++], undefined, { signal: transfer.signal });
    }
  }

  /** Passes on the whole file's bytes, and throws after the last if they do not have its hash. */
  async *checked(pieces: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    const { hash, size } = this.listed;
    const digest = hash?.length === 40 ? createHash('sha1').update(`blob ${size}\0`) : createHash('sha256');
    for await (const piece of pieces) {
      digest.update(piece);
      yield piece;
    }
    if (hash && digest.digest('hex') !== hash)
      throw new DamagedDownload(this.target.label, 'its hash is not the published one');
  }
}
