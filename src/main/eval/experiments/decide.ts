// Asks the runs of a comparison the same videos, round by round in a seeded order, until a sequential test settles it.
// A decision is derived from the replies of whole rounds, so it is the same whichever came back first, and is never stored.
import { AppError } from '../../../shared/errors';
import { rowOf } from '../../../shared/experiments/text';
import {
  type Cell,
  type CellPlace,
  DEFAULT_MARGIN,
  type Decision,
  type UntilDecided,
} from '../../../shared/experiments/types';
import { type Item, isWithheld } from '../../../shared/items';
import type { SampleScore } from '../../../shared/outcomes';
import { headlineMetric, type Metric, termsOf } from '../../../shared/stats/metrics';
import { confidenceSequence, type Finding, look, type PairedVideo, roundEnds } from '../../../shared/stats/sequential';
import type { Rounds } from '../../engine/schedule';
import { hashOf } from '../../formats/hash';
import type { StoredCell } from '../../store/experiments';
import type { Run } from '../../store/runs';
import type { Benchmark } from '../benchmark';
import { gradeItem, scorerFor, toSampleScore } from '../grade';
import type { SampleResult } from '../gradebook';
import type { ResolvedRun } from '../resolve';
import { unitsOf } from '../sample';
import type { Services } from '../services';
import { jobOf } from '../steps';

/** Each of a set's cells is compared with its first: models under equal settings, or else the one model's settings. */
function comparedSets<T extends CellPlace>(cells: T[]): T[][] {
  const hasRivals = new Set(cells.map(({ title }) => title)).size > 1;
  const sets = Map.groupBy(cells, ({ dataset, values }) => JSON.stringify([dataset, hasRivals && values]));
  return [...sets.values()].filter((set) => set.length > 1);
}

export function checkDecidable(cells: { cell: Cell; resolved: ResolvedRun }[]): void {
  const refuse = (why: string) => new AppError('input', `${why} Change that, or run the experiment to its end.`);
  if (comparedSets(cells.map(({ cell }) => cell)).length === 0)
    throw refuse('A decision needs two models, or one model and two values of a setting.');
  for (const { cell, resolved } of cells) {
    const { benchmark, choices } = resolved;
    if (cell.request.batch) throw refuse('A decision needs its replies as it goes, so it cannot go through batches.');
    // The test needs to know each item's part in the headline before any is asked.
    if (benchmark.metrics.some(({ headline, kind }) => headline && kind === 'precision'))
      throw refuse(`The headline of ${benchmark.title} is a precision, which cannot be decided early.`);
    if (scorerFor(benchmark, choices.reader).omitsUnread)
      throw refuse(`The official reader of ${benchmark.title} leaves out unread replies, so it cannot decide early.`);
  }
}

/** An item's score at its least and at its most. */
function extremes(benchmark: Benchmark, item: Item): { least: SampleScore; most: SampleScore } {
  const score = toSampleScore(item, gradeItem(benchmark, item, { reply: null, error: null, recorded: null }, 'robust'));
  const at = (value: 0 | 1): SampleScore => ({
    ...score,
    outcome: value ? 'correct' : 'failed',
    values: score.values && Object.fromEntries(Object.keys(score.values).map((name) => [name, value])),
    yesNo: score.yesNo && { ...score.yesNo, given: score.yesNo.due === Boolean(value) },
  });
  return { least: at(0), most: at(1) };
}

/** A failed call, the model's or the judge's, says nothing about the model. */
const isUnknown = ({ score, retryable, lacksAnswer }: SampleResult): boolean =>
  !score.machineOutcome &&
  ([score, ...(score.attempts ?? [])].some(({ outcome }) => outcome === 'failed') || (retryable && !lacksAnswer));

/** Videos that one figure of the metric spans are drawn together. */
function inSeededOrder(items: Item[], { per }: Metric, seed: number): Item[][] {
  const linked = (item: Item) => {
    const set = per && (per === 'task' ? item.task : item.facets?.[per]);
    return set ? ({ ...item, conflict: { ...item.conflict, set } } as Item) : item;
  };
  const byId = new Map(items.map((item) => [item.id, item]));
  return [...unitsOf(items.map(linked))]
    .map(([name, unit]) => ({ rank: hashOf(['order', seed, name]), unit: unit.map(({ id }) => byId.get(id) as Item) }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .map(({ unit }) => unit);
}

interface Entrant {
  cell: StoredCell;
  run: Run;
}

/** The comparisons of several runs with a first one, on the items that all of them hold. */
class Comparisons {
  /** Each round's videos, each as its items. */
  private readonly rounds: Item[][][];
  private readonly roundOfJob = new Map<string, number>();
  private readonly extremes: Map<string, ReturnType<typeof extremes>>;
  private readonly metric: Metric;
  /** Each item's part in the headline of a whole run. */
  private readonly weights: Map<string, number>;
  private readonly maxWeight: number;

  constructor(
    private readonly services: Services,
    private readonly first: Entrant,
    readonly others: Entrant[],
    private readonly options: Required<UntilDecided> & { comparisons: number },
  ) {
    const { gradebook, store } = services;
    const benchmark = gradebook.benchmark(first.run);
    const held = others.map(({ run }) => store.runs.itemIds(run.id));
    const items = gradebook
      .of(first.run)
      .items.filter((item) => !isWithheld(item) && held.every((ids) => ids.has(item.id)));
    this.extremes = new Map(items.map((item) => [item.id, extremes(benchmark, item)]));
    const blank = [...this.extremes.values()].map(({ least }) => least);
    this.metric = headlineMetric(benchmark.metrics, blank);
    this.weights = new Map(termsOf(this.metric, blank).map(({ score, weight }) => [score.id, weight]));
    const videos = inSeededOrder(items, this.metric, options.seed).filter((video) => this.sum(video, () => 1) > 0);
    this.maxWeight = videos.reduce(
      (most, video) =>
        Math.max(
          most,
          this.sum(video, () => 1),
        ),
      0,
    );
    const ends = roundEnds(videos.map(({ length }) => length));
    this.rounds = ends.map((end, round) => videos.slice(ends[round - 1] ?? 0, end));
    for (const [round, inRound] of this.rounds.entries())
      for (const item of inRound.flat()) this.roundOfJob.set(jobOf(item, first.run), round);
  }

  private sum(items: Item[], valueFor: (id: string) => number): number {
    return items.reduce((sum, { id }) => sum + (this.weights.get(id) ?? 0) * valueFor(id), 0);
  }

  /** Undefined until the run has every one of these items. */
  private credit(rows: Map<string, SampleResult>, items: Item[]) {
    const results = items.map(({ id }) => rows.get(id));
    if (!results.every((row) => row !== undefined) || results.some((row) => row.awaitsJudge)) return undefined;
    const at = (end: 'least' | 'most') => {
      const scores = results.map((row) => (isUnknown(row) && this.extremes.get(row.item.id)?.[end]) || row.sampleScore);
      const terms = termsOf({ ...this.metric, needsAll: false }, scores);
      const values = new Map(terms.map(({ score, value }) => [score.id, value]));
      return (id: string) => values.get(id) ?? 0;
    };
    return { least: at('least'), most: at('most'), unknown: results.filter(isUnknown).map(({ item }) => item.id) };
  }

  /** Looks after each round that both runs have finished, up to the first that settles it. */
  private follow({ run }: Entrant) {
    const { gradebook } = this.services;
    const [rowsOfA, rowsOfB] = [gradebook.of(this.first.run).byId, gradebook.of(run).byId];
    const { margin, comparisons } = this.options;
    const test = { maxWeight: this.maxWeight, margin: margin / 100, comparisons };
    const videos: PairedVideo[] = [];
    let [looks, items, failed, lead] = [0, 0, 0, 0];
    let finding: Finding | undefined = this.rounds.length ? undefined : look([], test, true);
    for (const round of this.rounds) {
      const asked = round.flat();
      const [a, b] = [this.credit(rowsOfA, asked), this.credit(rowsOfB, asked)];
      if (!a || !b) break;
      for (const video of round)
        videos.push({
          weight: this.sum(video, () => 1),
          low: this.sum(video, (id) => b.least(id) - a.most(id)),
          high: this.sum(video, (id) => b.most(id) - a.least(id)),
        });
      lead += this.sum(asked, (id) => b.least(id) - a.least(id));
      items += asked.length;
      failed += new Set([...a.unknown, ...b.unknown]).size;
      finding = look(videos, test, ++looks === this.rounds.length);
      if (finding) break;
    }
    return { test, videos, looks, items, failed, lead, finding };
  }

  decision(other: Entrant): Decision {
    const { first } = this;
    const { test, videos, items, failed, lead, finding } = this.follow(other);
    const { low, high } = finding?.interval ?? confidenceSequence(videos, test);
    const weight = videos.reduce((sum, video) => sum + video.weight, 0);
    return {
      ...{ dataset: first.cell.dataset, a: first.run.name, b: other.run.name, items, failed },
      runs: [first.run.id, other.run.id],
      rows: [rowOf(first.cell), rowOf(other.cell)],
      settled: finding !== undefined,
      verdict: finding?.verdict ?? 'unclear',
      equal: finding?.isEqual ?? false,
      margin: this.options.margin,
      videos: videos.length,
      total: this.extremes.size,
      difference: weight && (100 * lead) / weight,
      low: 100 * low,
      high: 100 * high,
    };
  }

  /** What has no part in the test comes after the last round. */
  roundOf(job: string): number {
    return this.roundOfJob.get(job) ?? this.rounds.length;
  }

  /** A comparison whose other run has stopped needs no more rounds than that run began. */
  needs(runId: number, round: number): boolean {
    return this.others
      .filter(({ run }) => [run.id, this.first.run.id].includes(runId))
      .some((other) => {
        const { looks, finding } = this.follow(other);
        return looks === this.rounds.length || round < looks + Number(!finding);
      });
  }
}

/** Undefined where the first cell has no run to compare with. */
function comparisonsIn(services: Services, set: StoredCell[]): Comparisons | undefined {
  const [first, ...others] = set.map((cell) => {
    const [run] = services.store.runs.withIds(cell.runId === null ? [] : [cell.runId]);
    return run && { cell, run };
  });
  if (!first) return undefined;
  const { margin = DEFAULT_MARGIN, seed = first.cell.request.seed ?? 0 } = first.cell.untilDecided ?? {};
  const entrants = others.filter((other) => other !== undefined);
  return new Comparisons(services, first, entrants, { margin, seed, comparisons: others.length });
}

export function decisionsOf(services: Services, cells: StoredCell[]): Decision[] {
  return comparedSets(cells[0]?.untilDecided ? cells : []).flatMap((set) => {
    const comparisons = comparisonsIn(services, set);
    return comparisons?.others.map((other) => comparisons.decision(other)) ?? [];
  });
}

/** The cells need their runs only when the engine first asks, which is after all have been started. */
export function roundsOf(services: Services, cells: StoredCell[]): Map<StoredCell, Rounds> {
  const entries = comparedSets(cells[0]?.untilDecided ? cells : []).flatMap((set) => {
    let made: { comparisons?: Comparisons } | undefined;
    const comparisons = () => {
      made ??= { comparisons: comparisonsIn(services, set) };
      return made.comparisons;
    };
    return set.map((cell): [StoredCell, Rounds] => [
      cell,
      {
        of: ({ id }) => comparisons()?.roundOf(id) ?? 0,
        isWanted: (round) => comparisons()?.needs(cell.runId as number, round) ?? false,
        isWhole: () => {
          const { items, rows } = services.gradebook.of(services.store.runs.get(cell.runId as number));
          return rows.length === items.length && !rows.some((row) => row.awaitsJudge);
        },
      },
    ]);
  });
  return new Map(entries);
}
