import { isUtf8 } from 'node:buffer';
import { AppError } from '../../shared/errors';

const UTF8_LETTER = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}/;
/** Western text has accents among plain letters. Chinese, Korean or Russian code pages have nothing but high bytes. */
const OTHER_SCRIPT = /([\xa1-\xff])(?!\1{3})[\xa1-\xff]{3}/;

function wideEncoding([first, second]: Uint8Array): string | undefined {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return undefined;
}

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

/** Any bytes decode as Windows-1252, so text that is plainly something else is refused here rather than garbled. */
function notUtf8(bytes: Uint8Array, file: string): string {
  const raw = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
  const fault = (offset: number, what: string) =>
    new AppError('input', `${file}, line ${lineAt(raw, offset)}: ${what}. Save it as UTF-8 ("CSV UTF-8" in Excel).`);
  let [whole, stray, firstStray] = [0, 0, 0];
  for (const { 1: letter, index } of raw.matchAll(new RegExp(`(${UTF8_LETTER.source})|[\\x80-\\xff]`, 'g'))) {
    if (letter) whole++;
    else if (stray++ === 0) firstStray = index;
    if (stray > whole + 1000) break;
  }
  // A log whose writer was killed may end within a letter.
  if (whole > 0 && stray > 0 && firstStray >= raw.length - 3) return new TextDecoder().decode(bytes);
  if (whole >= stray) throw fault(firstStray, 'the text is partly UTF-8 and partly another encoding');
  const foreign = raw.search(OTHER_SCRIPT);
  if (foreign >= 0) throw fault(foreign, 'the text is not UTF-8, UTF-16 or Windows-1252');
  return new TextDecoder('windows-1252').decode(bytes);
}

/** Text in UTF-8, UTF-16 or Windows-1252, with no byte-order mark and with `\n` line ends. */
export function decodeText(bytes: Uint8Array, file: string): string {
  const wide = wideEncoding(bytes);
  const binary = () => new AppError('input', `${file} is not a text file. Save it as UTF-8 text.`);
  if (!wide && bytes.includes(0)) throw binary();
  const text = wide || isUtf8(bytes) ? new TextDecoder(wide).decode(bytes) : notUtf8(bytes, file);
  if (text.includes('\0')) throw binary();
  // Files that were joined end to end have a mark at each joint.
  return text.replace(/^\uFEFF+/gm, '').replace(/\r\n?/g, '\n');
}
