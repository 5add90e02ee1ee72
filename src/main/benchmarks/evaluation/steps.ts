// The two calls that an item can need: its answer, and a verdict on that answer.
import { type Item, keyText, optionLines } from '../../../shared/items';
import type { JudgeSettings, PromptFile } from '../../../shared/runs';
import { hashOf } from '../../formats/hash';
import { fillPrompt } from '../../runs/prompts';
import type { Benchmark } from '../benchmark';

export const STEPS = { answer: 'answer', verdict: 'verdict' } as const;
const JUDGE_PROMPTS = { verdict: 'judge-verdict', caption: 'judge-caption' };

export const judgePromptsOf = ({ judging }: Benchmark): string[] =>
  judging ? [judging.prompt] : Object.values(JUDGE_PROMPTS);

/** The job that an item's calls are saved under. Imported results come with a reply for each item. */
export const jobOf = (item: Item, { imported }: { imported: boolean }): string =>
  imported ? item.id : (item.sharedReply ?? item.id);

/** What the tested model is shown. The key is no part of it, so a corrected key leaves the reply standing. */
export function answerBasis({ source, media }: Item): string {
  return hashOf([source.question, media.name, media.start ?? null, media.end ?? null]);
}

/** A caption's judge answers the linked question without seeing its key. Any other judge compares the reply with the key. */
export function verdictRequest(
  { judging }: Benchmark,
  item: Item,
  reply: string,
  judge: JudgeSettings,
): { text: string; basis: string } {
  const { check } = item;
  const [name, values] = judging
    ? [judging.prompt, judging.values(item, reply)]
    : check
      ? [JUDGE_PROMPTS.caption, { reply, question: `${check.question}\n${optionLines(check)}` }]
      : [JUDGE_PROMPTS.verdict, { reply, question: item.source.question, answer: keyText(item) }];
  const text = fillPrompt(judge.prompts[name] as PromptFile, values as Record<string, string>);
  return { text, basis: hashOf([judge.name, judge.model, text]) };
}
