// Every reply goes to a judge, who watches the video and weighs the reply against a reference answer.
import { OVERALL, type Winner } from '../../../shared/arena/types';
import { withoutReasoning } from '../../../shared/reading/clean';
import { readSections, readWinner } from '../../../shared/reading/sections';
import { type Judge, type Scorer, unread } from '../../eval/scorers/scorer';

const PROMPT = 'videoautobench-judge';

/** The authors' rule: after the last heading, `B>A` is a win, else `=` a tie, else a loss. A verdict in other words is read too. */
function winnerOf(verdict: string): Winner | null {
  const text = withoutReasoning(verdict);
  const closing = text.split(`[${OVERALL}]`).at(-1) ?? '';
  if (closing.includes('B>A')) return 'b';
  if (/A ?= ?B|B ?= ?A/.test(closing)) return 'tie';
  return closing.includes('A>B') ? 'a' : readWinner(readSections(text, [OVERALL])[OVERALL] ?? '');
}

const judge: Judge = {
  prompts: [PROMPT],
  sees: { frames: 128, maxSide: 512 },
  decidesAll: true,
  // The reference is always A, as the benchmark has it.
  question: ({ persona = '', question, key }, reply) => ({
    prompt: PROMPT,
    values: { persona, question, answer_a: key ?? '', answer_b: reply },
  }),
  score({ task }, { read }, verdict) {
    const winner = winnerOf(verdict);
    const judged = { read, chosen: null, matched: false };
    if (winner === null) return null;
    if (winner === 'b')
      return { ...judged, outcome: 'correct', why: `The judge preferred the reply to the ${task} answer.` };
    if (winner === 'a') return { ...judged, outcome: 'wrong', why: `The judge preferred the ${task} answer.` };
    const why = `The judge called a tie with the ${task} answer, which earns ${task === 'selected' ? 'half a point' : 'nothing'}.`;
    return { ...judged, outcome: 'wrong', tieCredit: task === 'selected' ? 0.5 : 0, why };
  },
};

export const scorer: Scorer = {
  score({ key }, reply) {
    const said = withoutReasoning(reply);
    if (key === null)
      return unread("The reference answer is not in this source. Import the benchmark's questions first.", said);
    return { ...unread('Only a judge can weigh it against the reference answer.', said), forJudge: said };
  },
  judge,
};
