import { AppError } from '../../shared/errors';

const MARKS: Record<string, string> = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };

/** Bytes that are not text in the encoding that they were read in. */
export class EncodingError extends AppError {
  constructor(file: string, message: string) {
    super('input', message);
    this.undecoded = file;
  }
}

function markOf(bytes: Uint8Array): string | undefined {
  const start = Buffer.from(bytes.subarray(0, 3)).toString('hex');
  return MARKS[start] ?? MARKS[start.slice(0, 4)];
}

/** Text with `\n` line ends. A byte-order mark overrides `named`. `flag` is how a refusal says to name an encoding. */
export function decodeText(bytes: Uint8Array, file: string, named = 'utf-8', flag = '--encoding NAME'): string {
  const encoding = markOf(bytes) ?? named;
  try {
    // A log whose writer was killed may end within a letter. Its last line is then reported, and the others are read.
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes, {
      stream: /\.(?:jsonl|ndjson)$/i.test(file),
    });
    // Files that were joined end to end have a mark at each joint.
    const unmarked = text.includes('\uFEFF') ? text.replace(/^\uFEFF+/gm, '') : text;
    if (!text.includes('\0')) return unmarked.replace(/\r\n?/g, '\n');
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  const [readable = '', stray] = new TextDecoder(encoding).decode(bytes).split(/([\0\uFFFD])/, 2);
  const cause = stray === '\0' ? ', as it holds a NUL' : '';
  throw new EncodingError(
    file,
    `${file}, line ${readable.split(/\r\n?|\n/).length}: this is not ${encoding.toUpperCase()} text${cause}. Save the file as UTF-8, or name its encoding (such as windows-1252, shift_jis or utf-16le) with ${flag}.`,
  );
}
