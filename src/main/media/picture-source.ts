import type { SentMedia } from '../../shared/calls';
import type { FileCache } from '../store/file-cache';
import { fingerprintOf } from './fingerprint';
import { loadPicture, sizeOf } from './pictures';
import type { LoadedMedia, MediaRequest } from './service';

type Wanted = Pick<MediaRequest, 'path' | 'maxSide' | 'view'>;

export class PictureSource {
  constructor(private readonly cache: FileCache) {}

  async get({ path, maxSide }: Wanted) {
    const fingerprint = await fingerprintOf(path);
    const name = `${fingerprint}/${maxSide}--1.jpg`;
    const kept = this.cache.read(name);
    if (kept) return { jpeg: kept, fingerprint, ...(await sizeOf(kept)) };
    const picture = await loadPicture(path, maxSide);
    this.cache.write(name, picture.jpeg);
    return { ...picture, fingerprint };
  }

  async load(request: MediaRequest): Promise<LoadedMedia> {
    const { jpeg, ...facts } = await this.get(request);
    const sent = { ...facts, path: request.path, maxSide: request.maxSide, frames: [] };
    return { sent, pictures: [jpeg], content: [jpeg], warnings: [] };
  }

  async resend(linked: string, sent: SentMedia): Promise<Buffer> {
    return (await this.get({ ...sent, path: linked })).jpeg;
  }

  async file({ path }: Wanted): Promise<string> {
    return path;
  }
}
