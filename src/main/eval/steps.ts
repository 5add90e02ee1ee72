// The calls that an item can need: the turns of its answer, and a verdict on that answer.
import { type Item, keyText, optionLines } from '../../shared/items';
import type { JudgeSettings, PromptFile } from '../../shared/runs';
import { fillPrompt } from '../engine/prompts';
import { hashOf } from '../formats/hash';
import type { Benchmark } from './benchmark';

export const STEPS = { answer: 'answer', verdict: 'verdict' } as const;
const JUDGE_PROMPTS = { verdict: 'judge-verdict', caption: 'judge-caption' };

export const judgePromptsOf = ({ judging, dialogue }: Benchmark): string[] =>
  judging ? [judging.prompt] : dialogue ? [dialogue.judgePrompt] : Object.values(JUDGE_PROMPTS);

/** The job that an item's calls are saved under. Imported results come with a reply for each item. */
export const jobOf = (item: Item, { imported }: { imported: boolean }): string =>
  imported ? item.id : (item.sharedReply ?? item.id);

/** What the tested model is shown. The key is no part of it, so a corrected key leaves the reply standing. */
export function inputHashOf({ source, media }: Item): string {
  return hashOf([source.question, media.name, media.start ?? null, media.end ?? null]);
}

/** A later turn rests on the very call before it, so a turn that is asked again leaves all that followed it stale. */
export function turnStep(item: Item, earlier: { id: number }[]): { name: string; inputHash: string } {
  const last = earlier.at(-1);
  if (!last) return { name: STEPS.answer, inputHash: inputHashOf(item) };
  return { name: `${STEPS.answer}-${earlier.length + 1}`, inputHash: hashOf([inputHashOf(item), last.id]) };
}

const listed = (answers: string[] = []): string => answers.join(' | ') || '(none listed)';

/** A caption's judge answers the linked question without seeing its key. Any other judge compares the reply with the key. */
export function verdictRequest(
  { judging, dialogue }: Benchmark,
  item: Item,
  reply: string,
  judge: JudgeSettings,
): { text: string; inputHash: string } {
  const { check } = item;
  const [name, values] = judging
    ? [judging.prompt, judging.values(item, reply)]
    : check
      ? [JUDGE_PROMPTS.caption, { reply, question: `${check.question}\n${optionLines(check)}` }]
      : [
          dialogue?.judgePrompt ?? JUDGE_PROMPTS.verdict,
          {
            reply,
            question: item.source.question,
            answer: keyText(item),
            also_right: listed(item.alsoRight),
            always_wrong: listed(item.alwaysWrong),
          },
        ];
  const text = fillPrompt(judge.prompts[name] as PromptFile, values as Record<string, string>);
  return { text, inputHash: hashOf([judge.name, judge.model, text]) };
}
