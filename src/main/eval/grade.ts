// The one function that grades an item, for a live run, a stored run and a results file alike.
import { repeatScores } from '../../shared/attempts';
import type { RecordedVerdict, Reply } from '../../shared/calls';
import type { ErrorCode } from '../../shared/errors';
import { clipName, type Item, isTestPoint, isWithheld, optionText } from '../../shared/items';
import type { ReaderName, SampleScore, Score } from '../../shared/outcomes';
import { withoutReasoning } from '../../shared/reading/clean';
import { readPicks } from '../../shared/reading/verdict';
import { meaning } from '../../shared/reading/words';
import { forecastOf } from '../../shared/stats/calibration';
import type { Benchmark } from './benchmark';
import { outcomeOf, type RuleScore, type Scorer, unread } from './scorers/scorer';

/** What there is to grade: a reply, or why there is none, and the verdict that a results file records. */
export interface Answered {
  reply: Reply | null;
  error: string | null;
  errorCode?: ErrorCode | null;
  recorded: RecordedVerdict | null;
}

const WITHHELD = "Its key is withheld, so it counts in no score. Export the run's submission to have it scored.";

export const scorerFor = ({ scorer, officialScorer }: Benchmark, reader: ReaderName): Scorer =>
  (reader === 'official' && officialScorer) || scorer;

function whyNoAnswer({ text, reasoning, refusal, finishReason, toolCalls }: Reply): string {
  if (refusal) return `The model refused: ${refusal}`;
  if (finishReason === 'content_filter') return "The provider's content filter withheld the reply.";
  if (finishReason === 'length')
    return 'The model reached its token limit before it gave an answer. Raise its max_tokens.';
  if (toolCalls?.length || text?.includes('<tool_call>'))
    return 'The model was still calling tools when its turns ran out.';
  return reasoning || text?.trim() ? 'The reply holds reasoning but no answer.' : 'The reply is empty.';
}

function asRecorded(
  benchmark: Benchmark,
  item: Item,
  text: string,
  { correct, matched, judge }: RecordedVerdict,
): RuleScore {
  const { scorer } = benchmark;
  const by = (reader: ReaderName) => scorerFor(benchmark, reader).score(item, text, { reader });
  // The verdict was ruled on a key that has since been corrected. Only a grading question's judge never saw the key.
  if (item.sourceKey !== undefined)
    return (item.check && scorer.judge.score(item, by('robust'), judge ?? '')) || by('robust');
  const official = by('official');
  if (scorer.judge.decidesAll)
    return (
      scorer.judge.score(item, official, judge ?? '') ?? {
        ...official,
        why: 'No verdict could be read from what the file records.',
      }
    );
  const { read } = official.read === null ? by('robust') : official;
  if (correct === null)
    return {
      ...unread('The file records no verdict on this reply.', item.kind === 'open' ? read : null),
      forJudge: official.forJudge,
    };
  const picks = item.check && judge ? readPicks(judge, item.check) : null;
  const chosen = item.check ? (picks?.length === 1 ? (picks[0] as string) : null) : read;
  const why = `The file records it as ${outcomeOf(correct)}, ${matched ? 'by rule' : 'by a judge'}.`;
  return { outcome: outcomeOf(correct), read, chosen, matched, why };
}

/** A score with `forJudge` stands only until a judge has ruled. With `letters`, an open question's option letter is an answer. */
export function gradeItem(
  benchmark: Benchmark,
  item: Item,
  { reply, error, errorCode, recorded }: Answered,
  reader: ReaderName,
  letters = false,
): RuleScore {
  const scorer = scorerFor(benchmark, reader);
  const text = (reply && benchmark.solver.answerText(reply)) ?? '';
  const scored = (): RuleScore => {
    if (!reply)
      return {
        ...unread(error ?? 'There is no reply.'),
        outcome: 'failed',
        absent: errorCode === 'not-asked' || errorCode === 'media-missing',
      };
    if (isWithheld(item) && withoutReasoning(text) !== '') return unread(WITHHELD);
    if (recorded && (reader === 'recorded' || scorer.judge.decidesAll))
      return asRecorded(benchmark, item, reply.text ?? '', recorded);
    if (!scorer.readsEmpty && withoutReasoning(text) === '') return unread(whyNoAnswer(reply));
    return scorer.score(item, text, { reader, letters, isCutOff: reply.finishReason === 'length' });
  };
  const values = scorer.values?.(item, text);
  const probabilities = reply?.probabilities;
  return { ...scored(), ...(values && { values }), ...(probabilities && { probabilities }) };
}

export function toSampleScore(
  item: Item,
  { outcome, matched, chosen, read, tieCredit, values, probabilities, machineOutcome, attempts }: Score,
): SampleScore {
  const repeats = attempts?.at(-1)?.repeat && !machineOutcome ? repeatScores(attempts) : undefined;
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
    facets: item.facets,
    values,
    outcome,
    matched,
    tieCredit,
    ...(machineOutcome && { byHand: true }),
    ...(repeats && { repeats: repeats.map((repeat) => toSampleScore(item, repeat)) }),
    conflict,
    forecast: probabilities && item.key !== null ? forecastOf(probabilities, item.key) : undefined,
    yesNo:
      item.kind === 'yes-no'
        ? {
            due: item.key === 'yes',
            given: machineOutcome ? (outcome === 'correct') === (item.key === 'yes') : chosen === 'yes',
            isTestPoint: isTestPoint(item),
          }
        : undefined,
  };
}
