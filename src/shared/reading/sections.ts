// Replies that come in named sections, and the verdict of a judge who compares two answers.
import type { Winner } from '../arena/types';
import { plainText, withoutReasoning } from './clean';
import { sentences } from './words';

export const withoutFences = (text: string): string => text.replace(/^[`\s]+|(?<![`\s])[`\s]+$/g, '');

/** The text under each heading of `names`: `[Name]` anywhere, or `Name:` or `## Name` at the start of a line. A repeated heading's last text stands. */
export function readSections(reply: string, names: readonly string[]): Record<string, string> {
  const text = withoutReasoning(reply);
  const any = names.join('|');
  const headings = [
    ...text.matchAll(
      new RegExp(String.raw`(?:#{1,9} {0,9})?\*{0,9}\[(${any})\]\**:?|^[#* \t]*(${any})(?:\**:\**|\**[ \t]*$)`, 'gim'),
    ),
  ];
  // Where the reply uses brackets, a line such as "Accuracy: 3" inside a section is not a heading.
  const used = headings.some((heading) => heading[1]) ? headings.filter((heading) => heading[1]) : headings;
  const sections = used.map((heading, index) => {
    const name = names.find((name) => name.toLowerCase() === (heading[1] ?? heading[2])?.toLowerCase()) as string;
    return [
      name,
      withoutFences(text.slice(heading.index + heading[0].length, used[index + 1]?.index).replace(/```\w*\s*$/, '')),
    ] as const;
  });
  return Object.fromEntries(sections);
}

const SIDE = String.raw`(?:\b(?:[Mm]odel|[Aa]nswer|[Rr]esponse|[Aa]ssistant)[ _]([ABab])\b|\b([AB])\b)`;
const PRAISED = new RegExp(
  String.raw`${SIDE}(?:['’]s(?: \w+)?)? (?:is |was )?(?:\w+ly |much |the |overall )*(?:[Bb]etter|[Bb]est|[Ss]uperior|[Ss]tronger|[Pp]refer\w+|[Ww]ins|[Ww]inner|outperforms|beats)\b|\b(?:[Ww]inner|[Vv]erdict|prefer|choose|better (?:answer|response|model|one))(?: is|:)? ${SIDE}`,
  'g',
);

function winnerIn(text: string): Winner | null | undefined {
  const praised = new Set([...text.matchAll(PRAISED)].map((match) => match.slice(1).find(Boolean)?.toLowerCase()));
  const tie =
    /(?<!\bnot (?:a )?|\bno )\b(?:tied?|draw)\b|\bboth ?(?:are )?(?:equally )?(?:good|bad)\b|\bequally (?:good|bad)\b/i.test(
      text,
    );
  if (tie && (praised.size !== 1 || /^\W*(?:tie|draw)\b/i.test(text)))
    return /\bboth ?(?:are |answers are )?(?:equally )?bad\b|\bequally bad\b/i.test(text) ? 'bad' : 'tie';
  if (praised.size)
    return praised.size === 1 && !/\b(?:neither|whether|if|or)\b/i.test(text) ? ([...praised][0] as Winner) : null;
  const alone = /^\W*(?:(?:model|answer|response|assistant)[ _])?([ab])\W*$/i.exec(text)?.[1];
  return alone ? (alone.toLowerCase() as Winner) : undefined;
}

/** Null where the text names no winner, or more than one. "Model A is Better" is A, whatever capitals follow. */
export function readWinner(verdict: string): Winner | null {
  const text = plainText(withoutFences(verdict));
  const marks = new Set(
    [...text.matchAll(/\b([AB]) ?(>+|=) ?[AB]\b/g)].map(([, side, sign]) =>
      sign === '=' ? 'tie' : side?.toLowerCase(),
    ),
  );
  if (marks.size) return marks.size === 1 ? ([...marks][0] as Winner) : null;
  for (const part of [sentences(text)[0] ?? '', text]) {
    const winner = winnerIn(part);
    if (winner !== undefined)
      return /\b(?:A|B),? (?:or|\/) (?:Model )?(?:B|tie)\b|\bA, B\b/i.test(part) ? null : winner;
  }
  return null;
}
