import { AppError } from '../../shared/errors';

/** Far above any question set, and below the longest string that the runtime can hold. */
export const MAX_TEXT_BYTES = 400 * 2 ** 20;

export function checkSize(file: string, bytes: number): void {
  if (bytes <= MAX_TEXT_BYTES) return;
  throw new AppError(
    'input',
    `${file} holds ${Math.round(bytes / 2 ** 20)} MB, over the limit of ${MAX_TEXT_BYTES / 2 ** 20} MB. Split it into smaller files.`,
  );
}

function wideEncoding([first, second]: Uint8Array): string | undefined {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return undefined;
}

/** Text in UTF-8, UTF-16 or Windows-1252, with no byte-order mark and with `\n` line ends. */
export function decodeText(bytes: Uint8Array, file: string): string {
  let text: string;
  try {
    text = new TextDecoder(wideEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    text = new TextDecoder('windows-1252').decode(bytes);
  }
  if (text.includes('\0')) throw new AppError('input', `${file} is not a text file. Save it as UTF-8 text.`);
  return text.replace(/^\uFEFF+/, '').replace(/\r\n?/g, '\n');
}
