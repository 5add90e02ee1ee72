import PQueue from 'p-queue';
import type { SentMedia } from '../../shared/calls';
import { AppError } from '../../shared/errors';
import { viewOf, wholeOf } from '../../shared/geometry';
import { hashOf } from '../formats/hash';
import { Memo } from '../formats/memo';
import type { FileCache } from '../store/file-cache';
import { type Fingerprints, whilePresent } from './fingerprint';
import { drawView, openPicture, type PictureFile } from './picture-file';
import type { Picture } from './pictures';
import type { LoadedMedia, MediaRequest } from './request';

type Wanted = Pick<MediaRequest, 'path' | 'maxSide' | 'view'>;

const cacheName = (fingerprint: string, { maxSide, view }: Wanted): string =>
  `${fingerprint}/${view ? `view-${hashOf(view).slice(0, 16)}` : `${maxSide}--1`}.jpg`;

/** Still pictures and views of them, as JPEG, from the cache or from the file. */
export class PictureSource {
  private readonly streamed = new PQueue({ concurrency: 2 });
  /** An 8,000 x 8,000 picture that is decoded whole takes 200 to 400 MB. */
  private readonly decodedWhole = new PQueue({ concurrency: 1 });
  private readonly headers = new Memo<string, Promise<PictureFile>>(1024);

  constructor(
    private readonly cache: FileCache,
    private readonly fingerprints: Fingerprints,
  ) {}

  async open(path: string): Promise<PictureFile & { fingerprint: string }> {
    const fingerprint = await this.fingerprints.of(path);
    return { ...(await this.headers.get(fingerprint, () => openPicture(path))), path, fingerprint };
  }

  /** The view, or without one the whole picture, shrunk to fit `maxSide`. */
  async get(wanted: Wanted): Promise<Picture & { fingerprint: string }> {
    const file = await this.open(wanted.path);
    const view = wanted.view ?? viewOf(wholeOf(file), wanted.maxSide);
    const name = cacheName(file.fingerprint, wanted);
    const draw = async () => {
      const drawn = await whilePresent(file, drawView(file, view));
      this.cache.write(name, drawn);
      return drawn;
    };
    // The cache is read again in the queue, as another item may have wanted the same picture.
    const queue = file.streams ? this.streamed : this.decodedWhole;
    const jpeg = this.cache.read(name) ?? (await queue.add(() => this.cache.read(name) ?? draw()));
    return { jpeg, fingerprint: file.fingerprint, width: view.width, height: view.height };
  }

  async load(request: MediaRequest): Promise<LoadedMedia> {
    const { path, maxSide, view, url } = request;
    const sent = { path, maxSide, view, url, frames: [] };
    if (url) {
      const facts = { fingerprint: '', width: view?.width ?? 0, height: view?.height ?? 0 };
      return { sent: { ...sent, ...facts }, pictures: [], content: [new URL(url)], warnings: [] };
    }
    const { jpeg, ...facts } = await this.get(request);
    return { sent: { ...sent, ...facts }, pictures: [jpeg], content: [jpeg], warnings: [] };
  }

  /** A picture of an earlier request: from the cache, or drawn again if the file is still the one that was sent. */
  async resend(linked: string, sent: SentMedia): Promise<Buffer> {
    const kept = sent.fingerprint && this.cache.read(cacheName(sent.fingerprint, sent));
    if (kept) return kept;
    const path = await this.fingerprints.placeNow(sent, linked);
    if (!sent.url && (await this.fingerprints.of(path)) !== sent.fingerprint)
      throw new AppError('media', `${path} has changed since it was sent, and the old picture is no longer cached.`);
    return (await this.get({ ...sent, path })).jpeg;
  }
}
