// A log's results and scores, as it recorded them.
import type { ScoreReport } from '../../../shared/api';
import { toolUse } from '../../../shared/search';
import { type Benchmark, benchmarkOf } from '../benchmark';
import { toSampleScore } from '../grade';
import { scoreReport } from '../score-report';
import type { Log, LogHead, Sample } from './format';
import { itemIn } from './older-logs';
import type { ResultRecord, RunRecord } from './record';

export const benchmarkIn = (benchmark: string, definition: RunRecord['definition']): Benchmark =>
  benchmarkOf({ benchmark, definition: definition && JSON.stringify(definition) });

/** A search's outcome and its use of tools count as recorded, since its turns are not imported. So does any outcome in an older log. */
export function recordIn(sample: Sample, { settings, record: run }: LogHead): ResultRecord {
  const { outcome, matched, reply, turns, tool_steps: steps } = sample;
  const isSearch = settings.search !== undefined;
  const record = sample.record ?? {
    item: itemIn(sample, isSearch),
    reply: reply === null ? null : { text: reply },
    error: reply === null ? sample.why : undefined,
  };
  if (record.recorded || (run && !isSearch)) return record;
  const search = { calls: turns.length, ...toolUse(steps), found: sample.found_target, ...sample.tokens };
  const correct = outcome === 'correct' || outcome === 'wrong' ? sample.correct : null;
  return {
    ...record,
    recorded: { correct, matched, judge: sample.judge_result?.reply, search: isSearch ? search : undefined },
  };
}

/** The scores as the samples have them, with no reply read again. */
export function reportOf({ head, samples }: Log): ScoreReport {
  const rows = samples.map((sample) => {
    const { item, absent, recorded } = recordIn(sample, head);
    const { outcome, matched, why, values, prediction: read, chosen = read, tie_credit: tieCredit } = sample;
    const score = { outcome, matched, why, values, read, chosen, tieCredit, absent };
    return { item, score, sampleScore: { ...toSampleScore(item, score), search: recorded?.search } };
  });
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
