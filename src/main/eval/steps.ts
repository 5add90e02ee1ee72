// The calls that an item can need: the turns of its answer, and a verdict on that answer.
import { type AskedItem, stepIn } from '../../shared/attempts';
import type { Item } from '../../shared/items';
import type { JudgeSettings, PromptFile } from '../../shared/runs';
import { inputHashOf, STEPS } from '../datasets/replies';
import { fillPrompt } from '../engine/prompts';
import { hashOf } from '../formats/hash';
import type { SavedCall } from '../store/calls';
import type { Benchmark } from './benchmark';

/** The job that an item's calls are saved under. Imported results come with a reply for each item. */
export const jobOf = (item: Item, { imported }: { imported: boolean }): string =>
  imported ? item.id : (item.sharedReply ?? item.id);

export const nextTurnHash = (itemHash: string, lastCall: number): string => hashOf([itemHash, lastCall]);

export const verdictHash = ({ name, model }: JudgeSettings, text: string): string => hashOf([name, model, text]);

/** A later turn rests on the very call before it, so a turn that is asked again leaves all that followed it stale. */
export function turnStep(
  item: AskedItem,
  earlier: Pick<SavedCall, 'id' | 'originalId'>[],
): { name: string; inputHash: string } {
  const [last, name] = [earlier.at(-1), stepIn(item, STEPS.answer)];
  if (!last) return { name, inputHash: inputHashOf(item) };
  return {
    name: `${name}-${earlier.length + 1}`,
    inputHash: nextTurnHash(inputHashOf(item), last.originalId ?? last.id),
  };
}

export const verdictStep = (item: AskedItem): string => stepIn(item, STEPS.verdict);

export function verdictRequest(
  { scorer }: Benchmark,
  item: Item,
  reply: string,
  judge: JudgeSettings,
): { text: string; inputHash: string } {
  const { prompt, values } = scorer.judge.question(item, reply);
  const text = fillPrompt(judge.prompts[prompt] as PromptFile, values);
  return { text, inputHash: verdictHash(judge, text) };
}
