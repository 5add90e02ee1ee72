// A second model answers each draft from its evidence, and again with nothing to look at.
import type { Reply } from '../../../../shared/calls';
import type { DraftFlag } from '../../../../shared/curation/make-api';
import { letter, optionLines, optionText, type Question } from '../../../../shared/items';
import { readReply } from '../../../../shared/reading/robust';
import type { AskPrompt } from '../../../engine/steps';
import type { MediaRequest } from '../../../media/service';
import { inRandomOrder, randomFor } from '../chance';
import type { Draft } from './sift';

export const EVIDENCE_PROMPT = 'make-check-evidence';
export const BLIND_PROMPT = 'make-check-blind';
export const EVIDENCE_FRAMES = 8;
const NOT_SHOWN = 'None of these, or it is not shown';
const WOULD_GUESS = 'I would only be guessing';

/** What the writer was shown. A picture has no `seconds`. */
export interface Seen {
  media: MediaRequest;
  seconds?: number;
}

/** The writer knows a time only to the nearest of its frames, so the window reaches half way to the next on each side. */
function evidenceOf({ evidence }: Draft, { media, seconds }: Seen): { media: MediaRequest; shown: string } {
  if (!evidence || seconds === undefined) return { media, shown: 'a picture' };
  const margin = seconds / media.frames / 2;
  const [start, end] = [Math.max(0, evidence[0] - margin), Math.min(seconds, evidence[1] + margin)];
  const asDense = Math.ceil((media.frames * (end - start)) / seconds) + 1;
  return {
    media: { ...media, start, end, frames: Math.min(media.frames, Math.max(EVIDENCE_FRAMES, asDense)) },
    shown: `the part from ${start.toFixed(1)} s to ${end.toFixed(1)} s of a video that lasts ${seconds.toFixed(1)} s`,
  };
}

/** The text of the option that was chosen. Null if none can be read, and undefined if the call has to be made again. */
async function choose(
  ask: AskPrompt,
  call: Pick<Parameters<AskPrompt>[0], 'name' | 'prompt' | 'values' | 'media'>,
  question: string,
  texts: string[],
): Promise<string | null | undefined> {
  const options = texts.map((text, index) => ({ label: letter(index), text }));
  const asked: Question = { kind: 'choice', question, options, key: null };
  const isCutOff = (reply: Reply) => reply.finishReason === 'length';
  const read = (reply: Reply) => optionText(asked, readReply(reply.text ?? '', asked, isCutOff(reply)).read);
  const isUsable = (reply: Reply) => read(reply) !== null || (Boolean(reply.text?.trim()) && !isCutOff(reply));
  const values = { ...call.values, question: `${question}\n${optionLines(asked)}` };
  const { reply } = await ask({ ...call, values, isUsable, byChecker: true });
  return reply && isUsable(reply) ? read(reply) : undefined;
}

/**
 * What is wrong with a draft, or undefined if a call failed.
 *
 * A blind model is right one time in four by luck. So it may say that it would be guessing, and it must choose the key with the key
 * in each of the four places. A model that picks at random does that one time in 256, and one that favours a letter never does.
 */
export async function checkDraft(ask: AskPrompt, draft: Draft, seen: Seen): Promise<DraftFlag[] | undefined> {
  const { index, question, answers } = draft;
  const mixed = inRandomOrder(answers, randomFor(question));
  const { media, shown } = evidenceOf(draft, seen);
  const call = { name: `evidence ${index}`, prompt: EVIDENCE_PROMPT, values: { shown }, media: () => [media] };
  const answer = await choose(ask, call, question, [...mixed, NOT_SHOWN]);
  if (answer === undefined) return undefined;
  const said = answer === null ? 'gave no answer that could be read' : `answered “${answer}”`;
  const flags: DraftFlag[] =
    answer === answers[0]
      ? []
      : [{ check: 'evidence', reason: `Shown the evidence, it ${said}, but the key is “${answers[0]}”.` }];

  const medium = media.kind === 'video' ? 'video' : 'picture';
  for (const turn of mixed.keys()) {
    const blind = { name: `blind ${index}.${turn}`, prompt: BLIND_PROMPT, values: { medium }, media: () => [] };
    const guess = await choose(ask, blind, question, [...mixed.slice(turn), ...mixed.slice(0, turn), WOULD_GUESS]);
    if (guess !== answers[0]) return guess === undefined ? undefined : flags;
  }
  const reason = `With no ${medium}, it chose the key in all ${mixed.length} orders of the options.`;
  return [...flags, { check: 'blind', reason }];
}
