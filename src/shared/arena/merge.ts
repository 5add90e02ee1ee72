// What an import does to an arena, in counts and in words.
import { count, some } from '../text';

export interface MergeChanges {
  /** How much of the source the arena holds already. */
  overlap: { questions: number; battles: number; votes: number };
  /** `answers` and `evolutions` are those of battles that the arena holds already. */
  added: { videos: number; questions: number; battles: number; answers: number; evolutions: number; votes: number };
  /** Answers to attention checks that are new, or newly undone. Only a pack's file has them. */
  checks?: number;
  /** Whose votes are added. */
  judges: string[];
  /** Votes in the arena that are undone or gone in the source, that it reads differently, or that it shows not to be blind. */
  votes: { withdrawn: number; corrected: number; unblinded: number };
  /** Battles on questions that were rejected or withdrawn here, and their votes. */
  leftOut: { battles: number; votes: number };
  /** Battles that the source evolves in another way than the arena does. */
  conflicts: number;
  /** People whom the source spells in another way. */
  renamed: { from: string; to: string }[];
}

export interface Merge {
  id: number;
  path: string;
  time: number;
  changes: MergeChanges;
}

/** As "2 battles, 5 votes", for plural keys. */
const listed = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .flatMap(([name, number]) => (number ? count(number, name.slice(0, -1)) : []))
    .join(', ');

const sentences = (...all: (string | number | false)[]): string[] =>
  all.filter((one): one is string => typeof one === 'string' && one !== '');

/** A sentence for each kind of change. Empty if there is none. */
export function changeSentences({ added, judges, votes, checks = 0 }: MergeChanges, tense: 'will' | 'did'): string[] {
  const [adds, withdraws, corrects, marks, records] =
    tense === 'will'
      ? ['Adds', 'Withdraws', 'Corrects', 'Marks', 'Records']
      : ['Added', 'Withdrew', 'Corrected', 'Marked', 'Recorded'];
  return sentences(
    listed(added) && `${adds} ${listed(added)}${judges.length ? ` by ${some(judges, 3)}` : ''}.`,
    votes.withdrawn && `${withdraws} ${count(votes.withdrawn, 'vote')}.`,
    votes.corrected && `${corrects} ${count(votes.corrected, 'vote')}.`,
    votes.unblinded && `${marks} ${count(votes.unblinded, 'earlier vote')} as not blind.`,
    checks && `${records} ${count(checks, 'attention check')}.`,
  );
}

/** What of the source is not taken as it stands. */
export function noteSentences({ leftOut, conflicts, renamed }: MergeChanges): string[] {
  return sentences(
    listed(leftOut) && `Left out, as the question was rejected or withdrawn here: ${listed(leftOut)}.`,
    conflicts && `${count(conflicts, 'battle is', 'battles are')} evolved differently there: the decisions here stand.`,
    renamed.length &&
      `One person each: ${some(
        renamed.map(({ from, to }) => `“${from}” is “${to}”`),
        3,
      )}.`,
  );
}

export function previewText(arena: string, changes: MergeChanges): string {
  const overlap = listed(changes.overlap);
  const news = changeSentences(changes, 'will');
  return [
    overlap ? `“${arena}” already holds ${overlap} of it.` : `No question, battle or vote of it is in “${arena}” yet.`,
    ...(news.length ? news : ['Nothing changes.']),
    ...noteSentences(changes),
  ].join(' ');
}

export function undoneText({ path, kept }: { path: string; kept: number }): string {
  const stay = kept ? ` ${count(kept, 'battle has', 'battles have')} been worked on since, and stayed.` : '';
  return `Undid the merge of ${path}.${stay}`;
}
