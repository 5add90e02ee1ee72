// What the pack's folder holds. Its scripts put their values into one object on the window.
import { AppError } from '../../shared/errors';
import { mediumFile, type PackContent, type PackedMedium } from '../../shared/packs/content';

const { framejudgePack: loaded } = window as unknown as { framejudgePack: Record<string, unknown> };

export const content = loaded.content as PackContent;

/** A long video lists many frames, so each medium's facts are loaded when it is shown. */
export async function mediumOf(id: number): Promise<PackedMedium> {
  const src = mediumFile(content.uid, id, 'js');
  if (!loaded[id]) {
    const script = Object.assign(document.createElement('script'), { src });
    await new Promise((done) => document.head.append(Object.assign(script, { onload: done, onerror: done })));
    script.remove();
  }
  if (!loaded[id]) throw new AppError('media', `${src} is missing. Unzip or copy the whole folder.`);
  return loaded[id] as PackedMedium;
}

/** For the app's address of a video, a picture or a part of a picture. A pack's pictures are in full detail. */
export function addressOf(path: string): string {
  const [, kind, id = ''] = /^\/media\/(video|picture)\/(\d+)/.exec(path) ?? [];
  return mediumFile(content.uid, id, kind === 'video' ? 'mp4' : 'jpg');
}
