// The fonts of a figure: the user's, the bundled one, and this machine's for the scripts that those lack.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { create, type Font } from 'fontkit';
import { AppError } from '../../../shared/errors';
import { Memo } from '../../formats/memo';
import { diskFile } from '../../formats/source';

export interface Face {
  font: Font;
  /** A file that holds this font alone. */
  bytes: Buffer;
}

const loaded = new Memo<string, Face>(8);

/** Of a collection, the first font: its table directory is copied to the file's start, from where its offsets count. */
function faceOf(file: Buffer): Face {
  if (file.toString('latin1', 0, 4) === 'ttcf') {
    const start = file.readUInt32BE(12);
    file.copyWithin(0, start, start + 12 + 16 * file.readUInt16BE(start + 4));
  }
  const font = create(file) as Font;
  const { tables } = (font as unknown as { directory: { tables: object } }).directory;
  // Colour and bitmap fonts have no outlines that all three formats can draw.
  if (!('glyf' in tables || 'CFF ' in tables) || ['COLR', 'sbix', 'CBDT'].some((name) => name in tables))
    throw new Error('It has no plain outlines.');
  return { font, bytes: file };
}

const faceAt = (path: string): Face => loaded.get(path, () => faceOf(readFileSync(path)));

const bundled = (name: string): Face =>
  faceAt(createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/${name}.ttf`));

function givenFace(path: string): Face {
  const bytes = Buffer.from(diskFile(path).bytes());
  try {
    return faceOf(bytes);
  } catch {
    throw new AppError('input', `${path} is not a font with plain outlines. Give a .ttf, .otf or .ttc file.`);
  }
}

const FOLDERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['/System/Library/Fonts', '/Library/Fonts', join(homedir(), 'Library/Fonts')],
  win32: [join(process.env.WINDIR ?? 'C:\\Windows', 'Fonts'), join(homedir(), 'AppData/Local/Microsoft/Windows/Fonts')],
};
const UNIX_FOLDERS = [
  '/usr/share/fonts',
  '/usr/local/share/fonts',
  join(homedir(), '.local/share/fonts'),
  join(homedir(), '.fonts'),
];
/** Upright sans-serif fonts of wide reach, which are tried first. */
const PREFERRED =
  /^(?:NotoSans.*-Regular|Hiragino Sans GB|Arial Unicode|msyh\.|malgun\.|Nirmala\.|LeelawUI\.|seguisym)/i;

function installedFiles(): string[] {
  const files = (FOLDERS[process.platform] ?? UNIX_FOLDERS).flatMap((folder) => {
    try {
      return readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));
    } catch {
      return [];
    }
  });
  const rank = (path: string) => Number(!PREFERRED.test(basename(path)));
  return files
    .filter((path) => /\.(?:ttf|otf|ttc)$/i.test(path) && !/bold|italic|oblique|LastResort/i.test(basename(path)))
    .sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
}

const has = ({ font }: Face, letter: string): boolean =>
  [...letter].every(
    (sign) => font.hasGlyphForCodePoint(sign.codePointAt(0) ?? 0) || /\p{Default_Ignorable_Code_Point}/u.test(sign),
  );

/** A search may read every font on the machine, and the preview is drawn at each change. */
const found = new Memo<string, string>(4096);

function installedFace(letter: string): Face | undefined {
  const holds = (path: string) => {
    try {
      return has(faceOf(readFileSync(path)), letter);
    } catch {
      return false;
    }
  };
  const path = found.get(letter, () => installedFiles().find(holds) ?? '');
  return path ? faceAt(path) : undefined;
}

export class Fonts {
  /** The characters that no font has. */
  readonly lacking = new Set<string>();
  private readonly regular: Face[];
  private readonly bold: Face[];
  private readonly installed: Face[] = [];

  /** The user's `files` are a regular font and, if there are two, its bold. */
  constructor(files: string[] = []) {
    const [regular, bold = regular] = files.map(givenFace);
    this.regular = [...(regular ? [regular] : []), bundled('DejaVuSansCondensed')];
    this.bold = [...(bold ? [bold] : []), bundled('DejaVuSansCondensed-Bold')];
  }

  /** `letter` is one character, with any marks on it. One that no font has becomes a box. */
  glyphFor(letter: string, isBold: boolean): { face: Face; letter: string } {
    const own = isBold ? this.bold : this.regular;
    const known = [...own, ...this.regular, ...this.installed].find((face) => has(face, letter));
    const face = known ?? installedFace(letter);
    if (!face) this.lacking.add(letter);
    else if (!known) this.installed.push(face);
    return face ? { face, letter } : { face: own.at(-1) as Face, letter: '□' };
  }
}
