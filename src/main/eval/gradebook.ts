// A run's grades, derived from its saved calls and kept up to date as calls arrive.

import type { Item } from '../../shared/items';
import type { Label } from '../../shared/labels-api';
import type { ReaderName } from '../../shared/outcomes';
import { clip } from '../../shared/text';
import { hashOf } from '../formats/hash';
import { Memo } from '../formats/memo';
import { finish, inSlices, type Steps } from '../formats/slices';
import type { Run } from '../store/runs';
import type { Store } from '../store/store';
import { type AttemptDetail, eachAttempt, type ItemDetail, overAttempts, worstReply } from './attempt-details';
import type { Benchmark } from './benchmark';
import { benchmarkOf } from './benchmark';
import { resultFacts } from './diagnosis/result-facts';
import { gradeItem } from './grade';
import { overruled, shownLabel } from './labels/standing';
import { type Grade, RunGrades, type RunResults, type SampleResult } from './run-grades';
import { jobOf, verdictRequest, verdictStep } from './steps';
import { answerIn, isOver, savedTurns, searchScore } from './turns';

export interface SampleDetail extends ItemDetail {
  label: Label;
}

export type { RunResults, SampleResult };

export class Gradebook {
  private readonly kept = new Memo<string, RunGrades>(200);

  constructor(private readonly store: Store) {}

  benchmark(run: Run): Benchmark {
    return benchmarkOf(this.store.datasets.byId(run.datasetId));
  }

  /** Undefined where the item has not been asked to the end, or has changed since. */
  detail(
    run: Run,
    item: Item,
    reader: ReaderName,
    benchmark = this.benchmark(run),
    label = this.store.labels.get(run.id, item.id),
  ): SampleDetail | undefined {
    const detail = overAttempts(item, run.settings, (asked) => this.byMachine(run, asked, reader, benchmark));
    if (!detail) return undefined;
    const { overrule } = shownLabel(label, item, detail.answer.reply);
    return { ...detail, label, score: overruled(item, detail.score, overrule, reader) };
  }

  private byMachine(run: Run, item: Item, reader: ReaderName, benchmark: Benchmark): AttemptDetail | undefined {
    const turns = savedTurns(this.store.calls, benchmark, run, item);
    const answer = answerIn(benchmark, run, item, turns);
    if (!answer || !isOver(benchmark, run, item, turns)) return undefined;
    const { forJudge, ...score } = gradeItem(benchmark, item, answer, reader, run.settings.search?.multipleChoice);
    const searched = run.settings.search && !run.imported;
    const trace = (searched && benchmark.solver.tools?.trace(item, turns, run.settings)) || null;
    const ruled = { score, answer, turns, trace, verdict: null, awaitsJudge: false };
    if (forJudge === undefined) return ruled;
    const unsettled = (more: string) => ({ ...score, why: `${score.why} ${more}` });
    if (!run.judge) return { ...ruled, score: unsettled('This run has no judge.') };
    const verdict = this.store.calls.current(
      run.id,
      jobOf(item, run),
      verdictStep(item),
      verdictRequest(benchmark, item, forJudge, run.judge).inputHash,
    );
    if (!verdict)
      return { ...ruled, score: unsettled('The judge has not seen it.'), awaitsJudge: reader === run.reader };
    const judged = verdict.reply && benchmark.scorer.judge.score(item, score, verdict.reply.text ?? '');
    return {
      ...ruled,
      score: judged ?? unsettled(verdict.error ? `The judge failed: ${verdict.error}` : 'The judge gave no verdict.'),
      verdict,
    };
  }

  of(run: Run, reader: ReaderName = run.reader): RunResults {
    return finish(this.updating(run, reader));
  }

  /** The same in slices, so that the core goes on answering. Undefined if there is more to grade at `deadline`. */
  prepare(run: Run, reader: ReaderName = run.reader, deadline?: number): Promise<RunResults | undefined> {
    return inSlices(this.updating(run, reader), deadline);
  }

  private *updating(run: Run, reader: ReaderName): Steps<RunResults> {
    const { store } = this;
    const dataset = store.datasets.byId(run.datasetId);
    const { allowed, label, model, selection, ...settings } = run.settings;
    const inputs = hashOf([dataset.benchmark, dataset.definition, run.createdAt, run.judge, run.reader, settings]);
    const grades = this.kept.get(
      `${run.id} ${reader}`,
      () => new RunGrades(store, reader, inputs),
      (known) => known.inputs === inputs && known.rollbacks === store.db.rollbacks,
    );
    const benchmark = benchmarkOf(dataset);
    yield* grades.update(run, (item, label) => {
      const detail = this.detail(run, item, reader, benchmark, label);
      return detail && toGrade(run, item, detail);
    });
    return grades;
  }
}

function toGrade(run: Run, item: Item, detail: SampleDetail): Grade {
  const { score, answer, turns, trace, awaitsJudge, label } = detail;
  const lacksAnswer = !run.imported && eachAttempt(detail).some(({ answer }) => !answer.usable);
  return {
    score,
    search: trace ? searchScore(item, run, turns, trace) : answer.recorded?.search,
    label: shownLabel(label, item, answer.reply),
    ...resultFacts(item, score, worstReply(detail), answer.media[0]?.frames.map(({ time }) => time) ?? []),
    excerpt: clip(answer.reply?.text?.trim() || score.why, 160),
    call: answer.reply
      ? {
          id: answer.id,
          cached: answer.cached,
          fingerprint: answer.fingerprint,
          gazeKey: answer.media[0]?.overlay?.key,
          framesRevision: answer.media[0]?.frames.length ? (answer.media[0].revision ?? '') : undefined,
        }
      : undefined,
    awaitsJudge,
    judged: detail.verdict ? true : undefined,
    retryable: lacksAnswer || eachAttempt(detail).some(({ verdict }) => verdict?.usable === false),
    lacksAnswer,
  };
}
