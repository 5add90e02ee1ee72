// A log's results and scores, as it recorded them.

import type { ScoreReport } from '../../../shared/api';
import { toolUse } from '../../../shared/search';
import { type Benchmark, benchmarkOf } from '../benchmark';
import { resultFacts } from '../diagnosis/result-facts';
import { toSampleScore } from '../grade';
import { scoreReport } from '../score-report';
import type { Log, LogHead, Sample } from './format';
import { itemIn } from './older-logs';
import type { ResultRecord, RunRecord } from './record';

export const benchmarkIn = (benchmark: string, definition: RunRecord['definition']): Benchmark =>
  benchmarkOf({ benchmark, definition: definition && JSON.stringify(definition) });

/** A search's outcome and its use of tools count as recorded, since its turns are not imported. So does any outcome in an older log. */
export function recordIn(sample: Sample, { settings, record: run }: LogHead): ResultRecord {
  const { reply, turns, tool_steps: steps } = sample;
  const isSearch = settings.search !== undefined;
  const record = sample.record ?? {
    item: itemIn(sample, isSearch),
    reply: reply === null ? null : { text: reply },
    error: reply === null ? sample.why : undefined,
  };
  if (record.recorded || (run && !isSearch)) return record;
  const search = { calls: turns.length, ...toolUse(steps), found: sample.found_target, ...sample.tokens };
  const [first = { ...sample, outcome: sample.machine_outcome ?? sample.outcome }, ...later] = sample.attempts ?? [];
  const verdictOf = ({ outcome, matched }: Pick<Sample, 'outcome' | 'matched'>) => ({
    correct: outcome === 'correct' || (outcome === 'wrong' ? false : null),
    matched,
  });
  return {
    ...record,
    recorded: { ...verdictOf(first), judge: sample.judge_result?.reply, search: isSearch ? search : undefined },
    further: record.further?.map((attempt, index) => ({ ...attempt, recorded: verdictOf(later[index] ?? first) })),
  };
}

/** The results as the samples have them, with no reply read again. */
export function resultsOf({ head, samples }: Log) {
  return samples.map((sample) => {
    const { item, reply, absent, recorded } = recordIn(sample, head);
    const { outcome, matched, why, values, prediction: read, chosen = read, tie_credit: tieCredit } = sample;
    const score = {
      outcome,
      matched,
      why,
      values,
      read,
      chosen,
      tieCredit,
      absent,
      machineOutcome: sample.machine_outcome,
      attempts: sample.attempts,
    };
    const times = sample.frames.flatMap(({ time, media = sample.media }) =>
      media === sample.media ? (time ?? []) : [],
    );
    const sampleScore = { ...toSampleScore(item, score), search: recorded?.search };
    return { item, score, sampleScore, ...resultFacts(item, score, reply, times) };
  });
}

export function reportOf(log: Log): ScoreReport {
  const { head } = log;
  const rows = resultsOf(log);
  const reader = head.record?.reader ?? head.request.reader ?? 'robust';
  return scoreReport(
    benchmarkIn(head.benchmark, head.record?.definition),
    head.model,
    reader,
    () => rows,
    [],
    head.request,
  );
}
