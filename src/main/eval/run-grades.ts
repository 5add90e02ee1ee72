// One run's results under one reader. Only what a new call, a label or an edit has touched is graded again, also after a restart.
import { isDeepStrictEqual } from 'node:util';
import type { Item } from '../../shared/items';
import type { ShownLabel } from '../../shared/labels';
import type { Label } from '../../shared/labels-api';
import type { ReaderName, SampleScore, Score } from '../../shared/outcomes';
import { SharedSteps, type Steps } from '../formats/slices';
import type { SavedCall } from '../store/calls';
import type { DatasetItems } from '../store/datasets';
import type { Run } from '../store/runs';
import type { Store } from '../store/store';
import { derivedStamp } from '../workspace/derived';
import type { ResultFacts } from './diagnosis/result-facts';
import { toSampleScore } from './grade';
import { jobOf } from './steps';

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
  /** The run's judge was asked about it. */
  judged?: true;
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

/** A result without what its item gives back. It is cached as JSON. */
export type Grade = Omit<SampleResult, 'item' | 'sampleScore'> & Pick<SampleScore, 'search'>;

/** Undefined where the item has no result. */
export type Grader = (item: Item, label: Label) => Grade | undefined;

/** What the grades take in: the dataset's revision, the run's calls up to this one, and its labels of this version. */
interface Seen {
  revision: number;
  call: number;
  labels: number;
}

/** The cached file's first line. Each further one is a `Line`. */
interface Head extends Seen {
  stamp: string;
  lines: number;
}

/** The part of a grade that is alike for most items. */
type Rest = Omit<Grade, 'score' | 'excerpt' | 'call'>;
/** `PER_LINE` grades, each of which names its `Rest` by position. */
type Line = [Rest[], [id: string, score: Score, excerpt: string, call: Grade['call'] | null, rest: number][]];

const PER_STEP = 32;
const PER_LINE = 500;

const resultOf = (item: Item, grade: Grade): SampleResult => {
  const sampleScore = toSampleScore(item, grade.score);
  if (grade.search) sampleScore.search = grade.search;
  return Object.assign(grade, { item, sampleScore });
};

export class RunGrades implements RunResults {
  items: Item[] = [];
  rows: SampleResult[] = [];
  readonly byId = new Map<string, SampleResult>();
  private seen: Seen | undefined;
  private itemCount = -1;
  private byJob: Map<string, Item[]> | undefined;
  private readonly labels = new Map<string, Label>();
  private readonly pending = new Set<Item>();
  private unsaved = 0;
  private readonly shared = new SharedSteps();

  /** `inputs` is all else that the grades rest on. Once that changes, this is of no more use. */
  constructor(
    private readonly store: Store,
    private readonly reader: ReaderName,
    readonly inputs: string,
    readonly rollbacks = store.db.rollbacks,
  ) {}

  update(run: Run, grade: Grader): Steps {
    return this.shared.run(() => this.catchUp(run, grade));
  }

  private *catchUp(run: Run, grade: Grader): Steps {
    const { db, calls, datasets, labels, runs } = this.store;
    const dataset = yield* datasets.loading(run.datasetId);
    const now: Seen = { revision: dataset.revision, call: calls.lastId(run.id), labels: labels.version(run.id) };
    const itemCount = runs.itemCount(run.id);
    if (this.pending.size > 0 || itemCount !== this.itemCount || !isDeepStrictEqual(now, this.seen)) {
      yield* this.findPending(run, dataset, now, itemCount);
      yield* this.gradePending(run, grade);
    }
    // The whole file is written each time, so a few changes wait for more. A transaction may yet be rolled back.
    if (this.unsaved > this.rows.length / (run.status === 'running' ? 2 : 200) && !db.inTransaction)
      yield* this.save(run, now);
  }

  private *findPending(run: Run, { revision, list, byId }: DatasetItems, now: Seen, itemCount: number): Steps {
    const { calls, items, labels, runs } = this.store;
    const before = this.seen ?? (yield* this.load(run, byId, now));
    if (revision !== this.seen?.revision || itemCount !== this.itemCount) {
      const ids = runs.itemIds(run.id);
      yield;
      this.items = list.filter((item) => ids.has(item.id));
      this.byJob = undefined;
      for (const { id } of this.pending) this.byId.delete(id);
      this.pending.clear();
      if (before) for (const id of items.changedSince(run.datasetId, before.revision)) this.byId.delete(id);
      yield;
      for (const item of this.items) {
        const row = this.byId.get(item.id);
        if (row) row.item = item;
        else this.pending.add(item);
      }
    }
    for (const job of before ? calls.jobsSince(run.id, before.call).map(({ job }) => job) : []) {
      this.byJob ??= Map.groupBy(this.items, (item) => jobOf(item, run));
      for (const item of this.byJob.get(job) ?? []) this.pending.add(item);
    }
    for (const [id, label] of labels.of(run.id, this.seen?.labels)) this.labels.set(id, label);
    for (const id of before ? labels.of(run.id, before.labels).keys() : []) {
      const row = this.byId.get(id);
      if (row) this.pending.add(row.item);
    }
    [this.seen, this.itemCount] = [now, itemCount];
  }

  private *gradePending(run: Run, grade: Grader): Steps {
    for (const queue = this.pending.values(); this.pending.size > 0; yield) {
      const items = Array.from({ length: Math.min(PER_STEP, this.pending.size) }, () => queue.next().value as Item);
      const jobs = items.map((item) => jobOf(item, run));
      this.store.calls.withJobs(run.id, jobs, () => {
        for (const item of items) {
          const graded = grade(item, this.labels.get(item.id) ?? {});
          if (graded) this.byId.set(item.id, resultOf(item, graded));
          else this.byId.delete(item.id);
          this.unsaved += Number(graded !== undefined);
          this.pending.delete(item);
        }
      });
    }
    this.rows = this.items.map(({ id }) => this.byId.get(id)).filter((row) => row !== undefined);
  }

  private file = ({ id }: Run): string => `derived/run-${id}-grades-${this.reader}.jsonl`;

  /** With the last call itself, since an older copy of the database could be put back by hand, and its ids used again. */
  private stamp = ({ call }: Seen): string => derivedStamp(this.store, [this.inputs, this.store.calls.byId(call)]);

  private *save(run: Run, seen: Seen): Steps {
    const { rows } = this;
    const head: Head = { ...seen, stamp: this.stamp(seen), lines: Math.ceil(rows.length / PER_LINE) };
    const lines = [Buffer.from(`${JSON.stringify(head)}\n`)];
    for (let start = 0; start < rows.length; start += PER_LINE, yield) {
      const rests = new Map<string, number>();
      const grades = rows.slice(start, start + PER_LINE).map(({ item, sampleScore, score, excerpt, call, ...rest }) => {
        const text = JSON.stringify(rest);
        if (!rests.has(text)) rests.set(text, rests.size);
        return [item.id, score, excerpt, call, rests.get(text)];
      });
      lines.push(Buffer.from(`[[${[...rests.keys()]}],${JSON.stringify(grades)}]\n`));
    }
    if (this.store.db.inTransaction) return;
    this.store.cache.write(this.file(run), Buffer.concat(lines));
    this.unsaved = 0;
  }

  /** Takes in the cached grades, and says what they had seen. Undefined where there are none that can be trusted. */
  private *load(run: Run, items: Map<string, Item>, now: Seen): Steps<Seen | undefined> {
    this.byId.clear();
    const bytes = this.store.cache.read(this.file(run));
    let end = -1;
    const nextLine = <T>(): T | undefined => {
      const start = end + 1;
      end = bytes?.indexOf('\n', start) ?? -1;
      try {
        return JSON.parse(bytes?.toString('utf8', start, end) ?? '');
      } catch {
        return undefined;
      }
    };
    const head = nextLine<Head>();
    if (!head?.stamp || head.revision > now.revision || head.labels > now.labels || head.stamp !== this.stamp(head))
      return undefined;
    // The items of a line that a power cut has lost are graded again, as any are that have no grade.
    for (let line = 0; line < head.lines && end >= 0; line++, yield) {
      const [rests, grades] = nextLine<Line>() ?? [[], []];
      for (const [id, score, excerpt, call, rest] of grades) {
        const item = items.get(id);
        if (item)
          this.byId.set(id, resultOf(item, { score, excerpt, call: call ?? undefined, ...(rests[rest] as Rest) }));
      }
    }
    return head;
  }
}
