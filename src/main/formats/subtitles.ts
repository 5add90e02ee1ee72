import { decodeHTMLStrict } from 'entities';
import type { Cue } from '../../shared/arena/types';
import { AppError } from '../../shared/errors';
import { isObject } from './json';
import type { SourceFile } from './source';
import { parseTime } from './values';

/** The forms that are looked for beside a video, in order of preference. */
export const SUBTITLE_EXTENSIONS = ['srt', 'vtt', 'ass', 'ssa'];

interface Block {
  start: string;
  end: string;
  lines: string[];
}

const TIMING = /^[ \t]*(\S{1,40})[ \t]*-->[ \t]*(\S+)/;
const CUE_NUMBER = /^\s*\d+\s*$/;
/** Only the tags that the formats have, and word timings. Any other `<` is text. */
const MARKUP =
  /<\/?(?:[biusc]|ruby|rt)(?:\.[^<>\s]*)?>|<\/?(?:v|lang|font|span)(?:[.\s][^<>]*)?>|<\d[\d:]*\.\d+>|\{\\[^{}]*\}/gi;
/** Rolling captions hold each finished line in a cue of 10 ms. */
const HOLD_SECONDS = 0.02;

const isFilled = (line: string): boolean => line.trim() !== '';
const plainLine = (line: string): string =>
  decodeHTMLStrict(line.replace(/<br ?\/?>/gi, ' ').replace(MARKUP, ''))
    .replace(/\s+/g, ' ')
    .trim();

/** SRT and WebVTT: a `start --> end` line, then text. */
function timedBlocks(text: string, isVtt: boolean): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  let numbered = false;
  let [lastFilled, afterBlank] = ['', true];
  for (const line of text.split('\n')) {
    const [, start, end = ''] = TIMING.exec(line) ?? [];
    // An arrow may be part of a cue's text.
    if (start !== undefined && (/\d:\d/.test(start) || afterBlank || CUE_NUMBER.test(lastFilled))) {
      if (blocks.length === 0) numbered = CUE_NUMBER.test(lastFilled);
      if (numbered && CUE_NUMBER.test(lastFilled)) open?.lines.pop();
      open = { start, end, lines: [] };
      blocks.push(open);
    } else if (isFilled(line)) open?.lines.push(line);
    // In WebVTT, comments, styles and the next cue's label may follow a cue.
    else if (isVtt && (line === '' || open?.lines.length)) open = undefined;
    afterBlank = !isFilled(line);
    if (!afterBlank) lastFilled = line;
  }
  return blocks.map((block) => ({ ...block, lines: block.lines.map(plainLine).filter(isFilled) }));
}

/** In YouTube's automatic captions, each cue begins with the line before it. */
function withoutRolling(blocks: Block[]): Block[] {
  const repeats = ({ lines }: Block, index: number) => lines.length > 0 && lines[0] === blocks[index - 1]?.lines.at(-1);
  const isHold = ({ start, end }: Block) => Number(parseTime(end)) - Number(parseTime(start)) <= HOLD_SECONDS;
  if (!blocks.some((block, index) => repeats(block, index) && isHold(block))) return blocks;
  return blocks.map((block, index) =>
    repeats(block, index) && (block.lines.length > 1 || isHold(block))
      ? { ...block, lines: block.lines.slice(1) }
      : block,
  );
}

/** SubStation Alpha. The `Format` line names the fields of each `Dialogue`, and the text is always the last. */
function dialogueBlocks(text: string): Block[] {
  const events = text.slice(Math.max(0, text.search(/^\[Events\]/im)));
  const format = /^Format:(.*)/im.exec(events)?.[1] ?? 'Layer,Start,End,Style,Name,MarginL,MarginR,MarginV,Effect,Text';
  const names = format.split(',').map((name) => name.trim().toLowerCase());
  const [start, end] = [names.indexOf('start'), names.indexOf('end')];
  return [...events.matchAll(/^Dialogue:(.*)/gim)].flatMap(([, line = '']) => {
    const cells = line.split(',');
    const said = cells.slice(names.length - 1).join(',');
    // After \p1 come the points of a drawing.
    if (/\\p[1-9]/.test(said)) return [];
    return {
      start: cells[start] ?? '',
      end: cells[end] ?? '',
      lines: said.replace(/\{[^{}]*\}/g, '').split(/\\[Nnh]/),
    };
  });
}

function entriesOf(file: SourceFile): unknown {
  if (/^jsonl?$/.test(file.extension)) return file.json();
  const text = file.text();
  const blocks = /^(?:ass|ssa)$/.test(file.extension)
    ? dialogueBlocks(text)
    : withoutRolling(timedBlocks(text, file.extension === 'vtt' || /^\s*WEBVTT/.test(text)));
  if (file.extension === 'srt' && blocks.length === 0 && isFilled(text)) return undefined;
  return blocks.map(({ lines, ...times }) => ({ ...times, text: lines.join(' ') }));
}

/** From SRT, WebVTT, SubStation Alpha or LongVideoBench's two JSON forms, with `offset` seconds taken off every time. */
export function readSubtitles(file: SourceFile, offset = 0): Cue[] {
  const entries = entriesOf(file);
  if (!Array.isArray(entries))
    throw new AppError('input', `${file.path} is not a list of subtitles. Replace it, or remove it.`);
  return entries.flatMap((entry, index): Cue[] => {
    const cue = isObject(entry) ? entry : {};
    const [from, to] = Array.isArray(cue.timestamp) ? cue.timestamp : [cue.start, cue.end];
    const [start, end] = [parseTime(from), to === null || to === undefined ? null : parseTime(to)];
    if (start === undefined || end === undefined)
      throw new AppError(
        'input',
        `${file.path}, subtitle ${index + 1}: "${from}" to "${to}" is not a span of time. Correct it there.`,
      );
    const text = String(cue.text ?? cue.line ?? '')
      .replace(/\s+/g, ' ')
      .trim();
    return text === '' ? [] : [{ start: start - offset, end: end === null ? null : end - offset, text }];
  });
}
