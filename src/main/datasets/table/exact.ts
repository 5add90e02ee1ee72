// Rows that give back the very item, whatever its benchmark. What the plain fields would lose goes in `framejudge.exact`.
import { isDeepStrictEqual } from 'node:util';
import { allMedia, type Item } from '../../../shared/items';
import { Fields, RowFault } from '../../formats/fields';
import type { JsonObject } from '../../formats/json';
import { isFile } from '../../formats/source';
import type { MediaInfo } from '../../store/datasets';
import { DETAILS_FIELD } from '../details';
import { staysInside } from '../writing';
import { type Details, exactSchema } from './details';
import type { MediaFinder } from './media-files';
import { toItem } from './row';

const asJson = <T>(value: T): T => JSON.parse(JSON.stringify(value));

/** The parts of `item` that reading `row` would not give. */
export function lostFrom(row: JsonObject, item: Item): Details['exact'] {
  const [wanted, fields] = [asJson(item), Object.entries(asJson(row))];
  try {
    const read = asJson(toItem(new Fields({ place: '', index: 0, fields }), false));
    const lost = exactSchema.keyof().options.filter((part) => !isDeepStrictEqual(read[part], wanted[part]));
    return lost.length ? Object.fromEntries(lost.map((part) => [part, wanted[part]])) : undefined;
  } catch (error) {
    // The proof of the release names this item.
    if (error instanceof RowFault) return undefined;
    throw error;
  }
}

export const withDetails = (row: JsonObject, more: Details): JsonObject => ({
  ...row,
  [DETAILS_FIELD]: { ...(row[DETAILS_FIELD] as Details), ...more },
});

/** Such a row names its files by their paths, and the item by the names that they had. */
export class ExactItems {
  private readonly places = new Map<string, string>();

  constructor(
    private readonly finder: MediaFinder,
    private readonly mediaInfo: Map<string, MediaInfo>,
  ) {}

  restore(plain: Item, { exact, subtitles, gaze }: Details): Item {
    const item = exact ? { ...plain, ...exact } : plain;
    const places = exact ? allMedia(plain) : [];
    for (const [index, { name }] of places.entries()) this.places.set(allMedia(item)[index]?.name ?? name, name);
    const pathOf = (name = '') => (staysInside(name) ? this.finder.pathOf(name) : undefined);
    const [subtitleFile, gazeFile] = [subtitles?.file, gaze?.file].map((name) =>
      [pathOf(name) ?? []].flat().find(isFile),
    );
    if (subtitleFile || gaze)
      this.mediaInfo.set(item.media.name, {
        ...(subtitleFile && { subtitles: subtitleFile, subtitleOffset: subtitles?.offset }),
        ...(gaze && { gaze: gazeFile ? { path: gazeFile } : undefined, overlayVideo: pathOf(gaze.overlayVideo) }),
      });
    return item;
  }

  pathOf(name: string): string {
    return this.finder.pathOf(this.places.get(name) ?? name);
  }
}
