// Lays out a figure: for each item its frames, its question, the key and each model's answer.
import type { Point } from '../../../shared/geometry';
import type { Option } from '../../../shared/items';
import type { Outcome } from '../../../shared/outcomes';
import type { Block, Panel } from './content';
import { drawStrips, drawTimeline, GREEN, GREY, RULE } from './layout-media';
import { type Drawing, LEADING, Sheet } from './sheet';
import type { Typesetter } from './text';

const BODY = { size: 7.5 };
const BOLD = { ...BODY, isBold: true };
const RED = '#b3261e';
const GUTTER = 10;
/** The narrowest that a question and its answers are set, where they go beside something else. */
const NARROWEST = 170;
const MARK_WIDTH = 10;

/** Right and wrong differ in shape, so they survive a grey print. */
function drawMark(sheet: Sheet, outcome: Outcome, [x, top]: Point): void {
  const stroke = (colour: string, ...points: Point[]) =>
    sheet.line(
      points.map(([dx, dy]): Point => [x + dx, top + dy]),
      { stroke: colour, lineWidth: 1.2 },
    );
  if (outcome === 'correct') stroke(GREEN, [0.3, 4.8], [2.4, 7], [6.6, 2]);
  else if (outcome === 'wrong') {
    stroke(RED, [1, 2.2], [5.8, 7]);
    stroke(RED, [5.8, 2.2], [1, 7]);
  } else sheet.centred(outcome === 'unread' ? '?' : '!', [x, top], 7, { ...BOLD, colour: GREY });
}

/** Side by side as far as they fit. */
function drawOptions(sheet: Sheet, options: Option[], [x, top]: Point, width: number): number {
  let [left, y, bottom] = [x, top, top];
  const indent = Math.max(...options.map(({ label }) => sheet.type.widthOf(`${label}.`, BODY))) + 2.2;
  const widths = options.map(({ text }) => indent + sheet.type.widthOf(text, BODY));
  const widest = Math.max(...widths) + GUTTER;
  const fitInOne = widths.reduce((sum, own) => sum + own + GUTTER, -GUTTER) <= width;
  for (const [index, { label, text }] of options.entries()) {
    const own = fitInOne ? (widths[index] ?? 0) + GUTTER : widest;
    if (left > x && left + own - GUTTER > x + width + 0.01) [left, y] = [x, bottom];
    sheet.text(`${label}.`, [left, y], width, BODY);
    bottom = sheet.text(text, [left + indent, y], width - indent, BODY);
    left += own;
  }
  return bottom;
}

/** The width of the column of names, with the marks that follow it. */
function namesWidth({ type }: Sheet, { key, answers }: Block, width: number): number {
  const widest = Math.max(...['Key', ...answers.map(({ name }) => name)].map((name) => type.widthOf(name, BOLD)));
  // Long names are wrapped only where the answers need the room.
  const spare =
    width -
    5 -
    MARK_WIDTH -
    Math.max(...[key, ...answers.map(({ text }) => text)].map((text) => type.widthOf(text.slice(0, 400), BODY)));
  return Math.min(widest, Math.max(0.4 * width, spare)) + 5 + MARK_WIDTH;
}

function hasShortAnswers(sheet: Sheet, block: Block, width: number): boolean {
  const room = width - namesWidth(sheet, block, width);
  return [block.key, ...block.answers.map(({ text }) => text)].every(
    (text) => sheet.type.wrap(text, BODY, room, 2).length < 2,
  );
}

function drawQuestion(sheet: Sheet, block: Block, [x, top]: Point, width: number): number {
  const below = sheet.text(block.question, [x, top], width, BODY);
  return drawOptions(sheet, block.options, [x, below], width) + 2.5;
}

function drawAnswers(sheet: Sheet, block: Block, [x, top]: Point, width: number, lines: number): number {
  const names = namesWidth(sheet, block, width);
  const row = (y: number, name: string, text: string, outcome?: Outcome) => {
    if (outcome) drawMark(sheet, outcome, [x + names - MARK_WIDTH, y]);
    const style = outcome === 'failed' ? { ...BODY, colour: GREY } : BODY;
    const left = sheet.text(name, [x, y], names - MARK_WIDTH - 5, BOLD, 3);
    return Math.max(left, sheet.text(text, [x + names, y], width - names, style, lines)) + 1;
  };
  sheet.line(
    [
      [x, top],
      [x + width, top],
    ],
    { stroke: RULE, lineWidth: 0.4 },
  );
  return block.answers.reduce(
    (y, { name, text, outcome }) => row(y, name, text, outcome),
    row(top + 2, 'Key', block.key),
  );
}

/** The blocks' frames, questions and answers each start on one line. Returns the bottom. */
function drawAbreast(sheet: Sheet, blocks: Block[], top: number, whole: number, lines: number): number {
  const width = (whole - GUTTER * (blocks.length - 1)) / blocks.length;
  const each = (draw: (block: Block, x: number) => number) =>
    Math.max(...blocks.map((block, index) => draw(block, index * (width + GUTTER))));
  const [only] = blocks.length === 1 && !blocks[0]?.timeline ? blocks : [];
  // A lone picture leaves the rest of a page's width to the text.
  const isPicture = only?.strips.every(({ isVideo }) => !isVideo) && whole > 2 * NARROWEST;
  let right = 0;
  const frames = each((block, x) => {
    const [end, bottom] = drawStrips(sheet, block.strips, [x, top], isPicture ? whole - NARROWEST - GUTTER : width);
    right = end + GUTTER;
    return block.timeline
      ? drawTimeline(sheet, block.timeline, [x, bottom], width, namesWidth(sheet, block, width))
      : bottom;
  });
  if (only && whole - right >= NARROWEST - 0.01) {
    const asked = drawQuestion(sheet, only, [right, top], whole - right);
    return Math.max(frames, drawAnswers(sheet, only, [right, asked], whole - right, lines));
  }
  // Across a page, short answers go beside their question.
  const half = (whole - GUTTER) / 2;
  if (only && half >= NARROWEST && hasShortAnswers(sheet, only, half)) {
    const answered = drawAnswers(sheet, only, [half + GUTTER, frames], half, lines);
    return Math.max(answered, drawQuestion(sheet, only, [0, frames + 2], half));
  }
  const asked = each((block, x) => drawQuestion(sheet, block, [x, frames], width));
  return each((block, x) => drawAnswers(sheet, block, [x, asked], width, lines));
}

/** How many of a panel's blocks go side by side. */
export const abreastIn = (blocks: number, width: number): number => (width >= blocks * NARROWEST + GUTTER ? blocks : 1);

/** `lines` is the most that the key or an answer takes. */
export function layOut(panels: Panel[], type: Typesetter, width: number, lines: number): Drawing {
  const sheet = new Sheet(type);
  let y = 0;
  for (const [index, panel] of panels.entries()) {
    if (index > 0) y += 6;
    // A letter by which the caption can name it.
    if (panels.length > 1) {
      const middle = y + (BODY.size * LEADING) / 2;
      sheet.line(
        [
          [15, middle],
          [width, middle],
        ],
        { stroke: GREY, lineWidth: 0.4 },
      );
      y = sheet.text(`(${String.fromCharCode(97 + index)})`, [0, y], width, BOLD) + 1.5;
    }
    const rows = abreastIn(panel.length, width) > 1 ? [panel] : panel.map((block) => [block]);
    for (const [row, blocks] of rows.entries()) y = drawAbreast(sheet, blocks, y + (row ? 4 : 0), width, lines);
  }
  return { width, height: Math.ceil(y), shapes: sheet.shapes };
}
