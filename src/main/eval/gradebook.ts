// A run's grades, derived from its saved calls and kept up to date as calls arrive.

import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Item } from '../../shared/items';
import type { ShownLabel } from '../../shared/labels';
import type { Label } from '../../shared/labels-api';
import type { ReaderName, SampleScore, Score } from '../../shared/outcomes';
import { clip } from '../../shared/text';
import { hashOf } from '../formats/hash';
import { Memo } from '../formats/memo';
import type { SavedCall } from '../store/calls';
import type { Run } from '../store/runs';
import type { Store } from '../store/store';
import { type AttemptDetail, eachAttempt, type ItemDetail, overAttempts, worstReply } from './attempt-details';
import type { Benchmark } from './benchmark';
import { benchmarkOf } from './benchmark';
import type { ResultFacts } from './diagnosis/result-facts';
import { resultFacts } from './diagnosis/result-facts';
import { gradeItem, toSampleScore } from './grade';
import { overruled, shownLabel } from './labels/standing';
import { jobOf, verdictRequest, verdictStep } from './steps';
import { answerIn, isOver, savedTurns, searchScore } from './turns';

export interface SampleDetail extends ItemDetail {
  label: Label;
}

export interface SampleResult extends ResultFacts {
  label: ShownLabel;
  item: Item;
  score: Score;
  sampleScore: SampleScore;
  /** The start of the reply, or of the error. */
  excerpt: string;
  /** The call that holds the reply. Absent where there is no reply. */
  call?: Pick<SavedCall, 'id' | 'cached' | 'fingerprint'> & { gazeKey?: string; framesRevision?: string };
  awaitsJudge: boolean;
  retryable: boolean;
  /** It is the model's call that a retry would make again, not the judge's. */
  lacksAnswer: boolean;
}

export interface RunResults {
  /** The run's items, in the source's order. */
  items: Item[];
  /** Those that have a current reply or failure, in the same order. */
  rows: SampleResult[];
  byId: Map<string, SampleResult>;
}

interface Page extends RunResults {
  stamp: string;
  lastCall: number;
  labels: Map<string, Label>;
  labelVersion: number;
  byJob: Map<string, Item[]>;
  /** Items with a call that has yet to be graded. */
  pending: Set<Item>;
}

const TURN_MS = 25;

export class Gradebook {
  private readonly pages = new Memo<string, Page>(200);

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
    return this.store.db.read(() => this.updated(run, reader));
  }

  /** Does the work of `of` a little at a time, so that the core goes on answering while thousands of replies are read. */
  async prepare(run: Run, reader: ReaderName = run.reader): Promise<void> {
    while (this.store.db.read(() => this.updated(run, reader, performance.now() + TURN_MS)).pending.size)
      await nextTurn();
  }

  private updated(run: Run, reader: ReaderName, until = Number.POSITIVE_INFINITY): Page {
    const dataset = this.store.datasets.items(run.datasetId);
    const stamp = hashOf([dataset.revision, run.judge, run.reader, this.store.runs.itemCount(run.id)]);
    const blank = (): Page => {
      const ids = this.store.runs.itemIds(run.id);
      const items = dataset.list.filter((item) => ids.has(item.id));
      return {
        stamp,
        lastCall: 0,
        labels: new Map(),
        labelVersion: 0,
        pending: new Set(),
        items,
        rows: [],
        byId: new Map(),
        byJob: Map.groupBy(items, (item) => jobOf(item, run)),
      };
    };
    const page = this.pages.get(`${run.id} ${reader}`, blank, (known) => known.stamp === stamp);
    const changed = this.store.calls.jobsSince(run.id, page.lastCall);
    page.lastCall = changed.reduce((last, { id }) => Math.max(last, id), page.lastCall);
    for (const item of changed.flatMap(({ job }) => page.byJob.get(job) ?? [])) page.pending.add(item);
    for (const [id, label] of this.store.labels.of(run.id, page.labelVersion)) {
      page.labels.set(id, label);
      const item = page.byId.get(id)?.item;
      if (item) page.pending.add(item);
    }
    page.labelVersion = this.store.labels.version(run.id);
    if (page.pending.size === 0) return page;
    const benchmark = this.benchmark(run);
    let graded = 0;
    for (const item of page.pending) {
      if (graded++ > 0 && performance.now() > until) return page;
      const examined = this.detail(run, item, reader, benchmark, page.labels.get(item.id) ?? {});
      page.pending.delete(item);
      if (!examined) {
        page.byId.delete(item.id);
        continue;
      }
      const { score, answer, turns, trace, awaitsJudge, label } = examined;
      const lacksAnswer = !run.imported && eachAttempt(examined).some(({ answer }) => !answer.usable);
      const search = trace ? searchScore(item, run, turns, trace) : answer.recorded?.search;
      page.byId.set(item.id, {
        item,
        score,
        sampleScore: { ...toSampleScore(item, score), ...(search && { search }) },
        label: shownLabel(label, item, answer.reply),
        ...resultFacts(item, score, worstReply(examined), answer.media[0]?.frames.map(({ time }) => time) ?? []),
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
        retryable: lacksAnswer || eachAttempt(examined).some(({ verdict }) => verdict?.usable === false),
        lacksAnswer,
      });
    }
    page.rows = page.items.flatMap((item) => page.byId.get(item.id) ?? []);
    return page;
  }
}
