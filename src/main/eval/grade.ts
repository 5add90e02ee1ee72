// From a reply, and a verdict where there is one, to an outcome. Nothing here calls a model or is stored.

import type { RecordedVerdict, Reply } from '../../shared/calls';
import type { ErrorCode } from '../../shared/errors';
import { clipName, type Item, keyText, optionText } from '../../shared/items';
import type { ReaderName, SampleScore, Score } from '../../shared/outcomes';
import { cutToCaption } from '../../shared/reading/caption';
import { withoutReasoning } from '../../shared/reading/clean';
import { readReply } from '../../shared/reading/robust';
import { matchAnswer } from '../../shared/reading/short-answer';
import { readPicks, readVerdict } from '../../shared/reading/verdict';
import { meaning } from '../../shared/reading/words';
import type { Benchmark } from './benchmark';

export interface Evidence {
  reply: Reply | null;
  error: string | null;
  errorCode?: ErrorCode | null;
  recorded: RecordedVerdict | null;
}

/** A grade by rule alone. `forJudge` is the text to put before a judge, where one could settle it. */
export interface RuleGrade extends Score {
  forJudge?: string;
}

export const NULL_REPLY = 'The results file holds no reply for this item.';
export const NOT_ASKED = {
  error: 'The results file has no entry for this item: its video was missing.',
  errorCode: 'not-asked',
} as const;

const unread = (why: string, read: string | null = null): Score => ({
  outcome: 'unread',
  read,
  chosen: null,
  matched: false,
  why,
});
const outcomeOf = (correct: boolean) => (correct ? 'correct' : 'wrong');

/** Whether there is anything outside the reasoning to read. */
export const hasAnswer = (reply: Reply): boolean => withoutReasoning(reply.text ?? '') !== '';

function whyNoAnswer({ text, reasoning, refusal, finishReason, toolCalls }: Reply): string {
  if (refusal) return `The model refused: ${refusal}`;
  if (finishReason === 'content_filter') return "The provider's content filter withheld the reply.";
  if (finishReason === 'length')
    return 'The model reached its token limit before it gave an answer. Raise its max_tokens.';
  if (toolCalls?.length || text?.includes('<tool_call>'))
    return 'The model was still calling tools when its turns ran out.';
  return reasoning || text?.trim() ? 'The reply holds reasoning but no answer.' : 'The reply is empty.';
}

function byRule(
  benchmark: Benchmark,
  item: Item,
  text: string,
  reader: ReaderName,
  { letters = false, isCutOff = false } = {},
): RuleGrade {
  if (benchmark.judging) {
    const said = withoutReasoning(text);
    if (item.key === null)
      return unread("The reference answer is not in this source. Import the benchmark's questions first.", said);
    return { ...unread('Only a judge can weigh it against the reference answer.', said), forJudge: said };
  }
  if (item.check !== undefined) {
    const caption = cutToCaption(text);
    if (item.check?.key) return { ...unread('A caption can only be graded by a judge.', caption), forJudge: caption };
    return unread('A caption is graded on its multi-choice question, which this source lacks.', caption);
  }
  const spoken = withoutReasoning(text);
  if (reader === 'official' && benchmark.readOfficially) {
    const match = benchmark.readOfficially(item, text);
    if (!match) return { ...unread(`None of ${benchmark.title}'s own rules reads the reply.`), forJudge: spoken };
    const why = `${benchmark.title}'s own rule reads ${match.read}. The key is ${keyText(item)}.`;
    return { outcome: outcomeOf(match.correct), read: match.read, chosen: match.read, matched: true, why };
  }
  const { read, why } = readReply(text, item, isCutOff);
  if (item.key === null) return unread('The item has no valid key to grade against.', read);
  if (read === null) return { ...unread(why), forJudge: spoken };
  const match =
    item.kind === 'open'
      ? matchAnswer(read, item, { letters, byValue: reader !== 'official' })
      : { correct: read === item.key, why };
  if (!match)
    return {
      ...unread(`The reply differs from the key, "${item.key}". Only a judge can say whether it means the same.`, read),
      // A search's last turn may weigh several readings before its tag commits to one.
      forJudge: benchmark.dialogue ? read : spoken,
    };
  return {
    outcome: outcomeOf(match.correct),
    read,
    chosen: read,
    matched: true,
    why: `${match.why} The key is ${keyText(item).replace(/\.$/, '')}.`,
  };
}

function asRecorded(
  benchmark: Benchmark,
  item: Item,
  text: string,
  { correct, matched, judge }: RecordedVerdict,
): RuleGrade {
  const official = byRule(benchmark, item, text, 'official');
  if (benchmark.judging)
    return (
      gradeByJudge(benchmark, item, official, { text: judge ?? '' }) ?? {
        ...official,
        why: 'No verdict could be read from what the file records.',
      }
    );
  const { read } = official.read === null ? byRule(benchmark, item, text, 'robust') : official;
  if (correct === null)
    return {
      ...unread('The file records no verdict on this reply.', item.kind === 'open' ? read : null),
      forJudge: official.forJudge,
    };
  const picks = item.check && judge ? readPicks(judge, item.check) : null;
  const chosen = item.check ? (picks?.length === 1 ? (picks[0] as string) : null) : read;
  return {
    outcome: outcomeOf(correct),
    read,
    chosen,
    matched,
    why: `The file records it as ${outcomeOf(correct)}, ${matched ? 'by rule' : 'by a judge'}.`,
  };
}

export function gradeByRule(
  benchmark: Benchmark,
  item: Item,
  { reply, error, errorCode, recorded }: Evidence,
  reader: ReaderName,
  /** An open question's option letter counts as an answer. */
  letters = false,
): RuleGrade {
  if (!reply)
    return {
      outcome: 'failed',
      read: null,
      chosen: null,
      matched: false,
      why: error ?? 'There is no reply.',
      absent: errorCode === 'not-asked' || errorCode === 'media-missing',
    };
  // Such a benchmark has no rule but its judge, so its recorded verdicts serve every reader.
  if (recorded && (reader === 'recorded' || benchmark.judging)) {
    if (item.sourceKey === undefined) return asRecorded(benchmark, item, reply.text ?? '', recorded);
    // The verdict was ruled on a key that has since been corrected. Only a caption's judge never saw the key.
    const rule = byRule(benchmark, item, reply.text ?? '', 'robust');
    return (item.check && gradeByJudge(benchmark, item, rule, { text: recorded.judge ?? '' })) || rule;
  }
  const text = benchmark.dialogue?.spoken(reply) ?? reply.text;
  if (hasAnswer({ text }))
    return byRule(benchmark, item, text ?? '', reader, { letters, isCutOff: reply.finishReason === 'length' });
  return unread(whyNoAnswer(reply));
}

/** The grade that a judge's reply gives, or null if it holds no verdict. */
export function gradeByJudge({ judging }: Benchmark, item: Item, rule: Score, verdict: Reply): Score | null {
  if (judging) {
    const ruling = judging.grade(item, verdict.text ?? '');
    return ruling && { ...ruling, read: rule.read, chosen: null, matched: false };
  }
  const judged = (correct: boolean, chosen: string | null, why: string): Score => ({
    outcome: outcomeOf(correct),
    read: rule.read,
    chosen,
    matched: false,
    why,
  });
  if (!item.check) {
    const correct = readVerdict(verdict.text ?? '');
    return correct === null
      ? null
      : judged(
          correct,
          correct ? item.key : null,
          `No rule settled it, and the judge ruled it ${correct ? 'correct' : 'incorrect'}.`,
        );
  }
  const picks = readPicks(verdict.text ?? '', item.check);
  if (picks === null) return null;
  const chosen = picks.length === 1 ? (picks[0] as string) : null;
  return judged(
    chosen === item.check.key,
    chosen,
    `From the caption alone, the judge picked ${picks.join(' and ') || 'no option'}. The key is ${keyText(item.check).replace(/\.$/, '')}.`,
  );
}

export function toMark(item: Item, { outcome, matched, chosen, read, tieCredit }: Score): SampleScore {
  const question = item.check ?? item;
  const sense = (label: string) => meaning(optionText(question, label) ?? label);
  const given = chosen ?? (item.kind === 'open' && !item.check ? read : null);
  const conflict =
    item.conflict && question.key !== null
      ? {
          ...item.conflict,
          clip: clipName(item.media),
          keyPlace:
            question.kind === 'choice'
              ? String(question.options.findIndex(({ label }) => label === question.key))
              : question.key,
          key: sense(question.key),
          answer: given === null ? null : sense(given),
        }
      : undefined;
  return {
    id: item.id,
    task: item.task,
    cluster: item.media.name,
    groups: item.groups,
    subgroup: item.subgroup,
    outcome,
    matched,
    tieCredit,
    conflict,
    alert: item.testPoint ? { due: item.key === 'yes', given: chosen === 'yes' } : undefined,
  };
}
