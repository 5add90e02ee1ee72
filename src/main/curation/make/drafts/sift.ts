// Reads what the writer sent, and sets aside the drafts that are incomplete or that repeat a question.
import { z } from 'zod';
import type { DroppedDraft } from '../../../../shared/curation/make-api';
import { type Question, rightAnswer } from '../../../../shared/items';
import { meaning, terms } from '../../../../shared/reading/words';
import { type Span, secondsOf } from '../../../../shared/targets';
import { line } from '../step';
import { overrun } from '../times';

export const OPTIONS = 4;
/** Words that a rewording adds or leaves out. */
const OPENINGS = new Set(terms('what kind type thing object item seen shown visible can picture image'));
const NEGATIONS = new Set(terms('not no never without except'));

export interface Draft {
  /** Its place in the writer's reply. */
  index: number;
  question: string;
  /** The right one is first. */
  answers: string[];
  /** A picture has none. */
  evidence?: Span;
}

/** One faulty draft does not spoil the others, so each is read on its own. */
export const writerReply = z.object({ questions: z.array(z.looseObject({ question: line })) });

const answer = z
  .union([z.string(), z.number()])
  .transform((text) => String(text).replace(/\s+/g, ' '))
  .pipe(line);
const time = z
  .union([z.number(), z.string().transform((text) => secondsOf(text.replace(/\s*s$/, '')))])
  .pipe(z.number().min(0));
const answers = z.object({ right: answer, wrong: z.array(answer) });
const evidence = z.union([z.array(time).min(1), time.transform((moment) => [moment])]);

/** A draft, or what is wrong with it. `seconds` is the video's length. */
function readDraft(said: z.infer<typeof writerReply>['questions'][number], seconds?: number) {
  const given = answers.safeParse(said).data;
  const different = Map.groupBy(given ? [given.right, ...given.wrong] : [], meaning);
  const texts = [...different.values()].map(([first]) => first as string).slice(0, OPTIONS);
  if (texts.length < OPTIONS) return 'It lacks a right answer and three different wrong ones.';
  if (seconds === undefined) return { answers: texts };
  const times = evidence.safeParse(said.evidence).data;
  if (!times) return 'It gives no time for its evidence.';
  const [start, end] = [Math.min(...times), Math.max(...times)];
  const within = (moment: number) => Math.min(moment, Math.floor(100 * seconds) / 100);
  return (
    overrun('The video', seconds, { start: 0, end }) ?? {
      answers: texts,
      evidence: [within(start), within(end)] as Span,
    }
  );
}

/** What is compared of a question. */
interface Asked {
  /** How a report names it. */
  name: string;
  question: string;
  /** The right one is first. */
  answers: string[];
}

export const askedIn = (item: Question & { id: string }): Asked => ({
  name: item.id,
  question: item.question,
  answers: [rightAnswer(item) ?? '', ...item.options.flatMap(({ label, text }) => (label === item.key ? [] : text))],
});

/**
 * The same question with mostly the same options, whatever its key, or nearly the same words with the same key. A stock
 * question ("What happens first?") with other options is another question, and so is one about another thing with the same key.
 */
export function isRepeat(a: Omit<Asked, 'name'>, b: Omit<Asked, 'name'>): boolean {
  const [[key, ...wrong], others] = [a.answers.map(meaning), b.answers.map(meaning)];
  if (key !== others[0])
    return (
      meaning(a.question) === meaning(b.question) &&
      2 * [key, ...wrong].filter((text) => others.includes(text as string)).length > others.length
    );
  const wordsOf = ({ question }: typeof a) => [...new Set(terms(question))].filter((word) => !OPENINGS.has(word));
  const [shorter = [], longer = []] = [wordsOf(a), wordsOf(b)].sort((x, y) => x.length - y.length);
  const added = longer.filter((word) => !shorter.includes(word));
  // One word for another ("left" for "right") makes another question. Added words do so if they deny, or are half of it.
  return (
    shorter.every((word) => longer.includes(word)) &&
    !added.some((word) => NEGATIONS.has(word)) &&
    2 * added.length < (longer.length || 1)
  );
}

export type Dropped = Omit<DroppedDraft, 'media'>;

/** The first of two that are alike is kept. */
export function withoutRepeats<D extends Draft>(drafts: D[], existing: Asked[]): { kept: D[]; dropped: Dropped[] } {
  const [kept, dropped, known]: [D[], Dropped[], Asked[]] = [[], [], [...existing]];
  for (const draft of drafts) {
    const twin = known.find((other) => isRepeat(draft, other));
    if (twin) dropped.push({ question: draft.question, kind: 'duplicate', reason: `It repeats ${twin.name}.` });
    else {
      kept.push(draft);
      known.push({ ...draft, name: `“${draft.question}”` });
    }
  }
  return { kept, dropped };
}

export function readDrafts(
  { questions }: z.infer<typeof writerReply>,
  seconds: number | undefined,
): { kept: Draft[]; dropped: Dropped[] } {
  const read = questions.map((said, index) => ({ index, question: said.question, rest: readDraft(said, seconds) }));
  return {
    kept: read.flatMap(({ rest, ...draft }) => (typeof rest === 'string' ? [] : { ...draft, ...rest })),
    dropped: read.flatMap(({ question, rest }) =>
      typeof rest === 'string' ? { question, kind: 'incomplete' as const, reason: rest } : [],
    ),
  };
}
