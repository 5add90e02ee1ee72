import type { Cue } from '../../shared/arena/types';
import { AppError } from '../../shared/errors';
import { isObject } from './json';
import type { SourceFile } from './source';
import { parseTime } from './values';

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', nbsp: ' ' };

/** SRT and WebVTT: blocks with a `start --> end` line, then text. Styling tags are dropped. */
function timedBlocks(text: string): unknown[] {
  return text.split(/\n\s*\n/).flatMap((block) => {
    const [, start, end, lines = ''] = /^[ \t]*(\S{1,40})[ \t]*-->[ \t]*(\S+).*\n?([\s\S]*)/m.exec(block) ?? [];
    const line = lines
      .replace(/<[^<>]*>|\{\\[^{}]*\}/g, '')
      .replace(/&(amp|lt|gt|nbsp);/g, (_, name: string) => ENTITIES[name] as string);
    return start === undefined ? [] : { start, end, line };
  });
}

/** From SRT, WebVTT or LongVideoBench's two JSON forms, with `offset` seconds taken off every time. */
export function readSubtitles(file: SourceFile, offset = 0): Cue[] {
  const entries = /^jsonl?$/.test(file.extension) ? file.json() : timedBlocks(file.text());
  const garbled = file.extension === 'srt' && (entries as unknown[]).length === 0 && file.text().trim() !== '';
  if (!Array.isArray(entries) || garbled)
    throw new AppError('input', `${file.path} is not a list of subtitles. Replace it, or remove it.`);
  return entries.flatMap((entry, index): Cue[] => {
    const own = isObject(entry) ? entry : {};
    const [from, to] = Array.isArray(own.timestamp) ? own.timestamp : [own.start, own.end];
    const [start, end] = [parseTime(from), to === null || to === undefined ? null : parseTime(to)];
    if (start === undefined || end === undefined)
      throw new AppError(
        'input',
        `${file.path}, subtitle ${index + 1}: "${from}" to "${to}" is not a span of time. Correct it there.`,
      );
    const text = String(own.text ?? own.line ?? '')
      .replace(/\s+/g, ' ')
      .trim();
    return text === '' ? [] : [{ start: start - offset, end: end === null ? null : end - offset, text }];
  });
}
