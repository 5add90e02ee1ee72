// The two calls that an item can need: its answer, and a verdict on that answer.
import { type Item, keyText, optionLines } from '../../../shared/items';
import type { JudgeSettings, PromptFile, RunSettings } from '../../../shared/runs';
import { hashOf } from '../../formats/hash';
import type { MediaRequest } from '../../media/service';
import { fillPrompt, JUDGE_PROMPTS } from './prompts';

export const STEPS = { answer: 'answer', verdict: 'verdict' } as const;

/** What the tested model is shown. The key is no part of it, so a corrected key leaves the reply standing. */
export function answerBasis({ source, media }: Item): string {
  return hashOf([source.question, media.name, media.start ?? null, media.end ?? null]);
}

export function mediaRequest(
  { media }: Item,
  path: string,
  sampling: NonNullable<RunSettings['sampling']>,
): MediaRequest {
  const { kind, start, end } = media;
  return {
    path,
    kind,
    start,
    end,
    frames: sampling.frames,
    maxSide: kind === 'video' ? sampling.frameSide : sampling.pictureSide,
  };
}

/** A caption's judge answers the linked question without seeing its key. Any other judge compares the reply with the key. */
export function verdictRequest(item: Item, reply: string, judge: JudgeSettings): { text: string; basis: string } {
  const { check } = item;
  const prompt = judge.prompts[check ? JUDGE_PROMPTS.caption : JUDGE_PROMPTS.verdict] as PromptFile;
  const text = fillPrompt(
    prompt,
    check
      ? { reply, question: `${check.question}\n${optionLines(check)}` }
      : { reply, question: item.source.question, answer: keyText(item) },
  );
  return { text, basis: hashOf([judge.name, judge.model, text]) };
}
