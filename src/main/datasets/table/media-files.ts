// Finds the files that a table names, with or without their extensions.
import { readdirSync } from 'node:fs';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { type Finding, fileWarning, type Item, type ItemMedia } from '../../../shared/items';
import { count, some } from '../../../shared/text';
import { isFile, statOf } from '../../formats/source';
import { hasMediaExtension, isPictureName } from './row';

function listMedia(folder: string): string[] {
  try {
    return readdirSync(folder).filter(hasMediaExtension);
  } catch {
    return [];
  }
}

export class MediaFinder {
  private readonly paths = new Map<string, string>();
  private readonly listings = new Map<string, Map<string, string[]>>();
  private readonly ambiguous: string[] = [];
  /** Where a missing file is expected: in the first media folder that exists, or else beside the table. */
  private readonly usualFolder: string;

  /** With `arePictures`, a name with no extension is a picture's. Else a video comes before a picture of the same name. */
  constructor(
    private readonly folders: string[],
    private readonly arePictures: boolean,
  ) {
    this.usualFolder = folders.slice(1).find((folder) => statOf(folder)?.isDirectory()) ?? (folders[0] as string);
  }

  private withExtension(path: string): string | undefined {
    const folder = dirname(path);
    const byStem = this.listings.get(folder) ?? Map.groupBy(listMedia(folder), (name) => parse(name).name);
    this.listings.set(folder, byStem);
    const all = byStem.get(basename(path)) ?? [];
    const likely = all.filter((name) => isPictureName(name) === this.arePictures);
    const [only, rival] = likely.length ? likely : all;
    if (rival) this.ambiguous.push(`${only} and ${rival}`);
    return only && !rival ? join(folder, only) : undefined;
  }

  private find(name: string): string {
    const paths = this.folders.map((folder) => resolve(folder, name));
    const first = resolve(this.usualFolder, name);
    if (hasMediaExtension(name)) return (paths.length > 1 && paths.find(isFile)) || first;
    return paths.find(isFile) ?? paths.map((path) => this.withExtension(path)).find(Boolean) ?? first;
  }

  /** Where the file is, or else where it is expected. */
  pathOf(name: string): string {
    const path = this.paths.get(name) ?? this.find(name);
    this.paths.set(name, path);
    return path;
  }

  /** The item, with each medium whose name does not tell its kind taken for what its file is. */
  withKinds(item: Item): Item {
    if (!item.moreMedia && hasMediaExtension(item.media.name)) return item;
    const checked = (medium: ItemMedia): ItemMedia => {
      const path = this.pathOf(medium.name);
      return isPictureName(path) || (this.arePictures && !parse(path).ext) ? { ...medium, kind: 'image' } : medium;
    };
    return { ...item, media: checked(item.media), moreMedia: item.moreMedia?.map(checked) };
  }

  findings(table: string): Finding[] {
    if (this.ambiguous.length === 0) return [];
    const message = `${table}: several files fit ${count(this.ambiguous.length, 'name')} with no extension (${some(this.ambiguous, 2)}), so none is used. Give the extension, as in "{video}.mp4".`;
    return [fileWarning('ambiguous-media', message)];
  }
}
