// How a run goes from one workspace to another, for a merge and a bundle alike. Its settings and calls go as they are stored.
import type { Manifest } from '../../../shared/datasets';
import { allMedia, type Item } from '../../../shared/items';
import type { Label } from '../../../shared/labels-api';
import type { JudgeSettings } from '../../../shared/runs';
import { itemDigest, rulesDigest } from '../../datasets/copied';
import { STEPS } from '../../datasets/replies';
import type { CopiedCall, CopyOrigin } from '../../store/copies';
import type { Dataset, MediaFile } from '../../store/datasets';
import type { Run } from '../../store/runs';
import type { Store } from '../../store/store';
import { verdictHash } from '../steps';

export interface DatasetCopy extends Pick<Dataset, 'name' | 'benchmark' | 'source' | 'definition'> {
  manifest?: Manifest;
  items: Item[];
  media: Omit<MediaFile, 'id'>[];
}

export type RunHead = Pick<Run, 'name' | 'model' | 'settings' | 'judge' | 'reader' | 'imported'> & {
  status: 'done' | 'partial' | 'paused';
};

export interface RunCopy {
  head: RunHead;
  items: string[];
  calls: Iterable<CopiedCall>;
  /** Stars, notes, failure types and scores by hand, by item. */
  labels: [string, Label][];
}

/** With `only`, those items and their media alone. */
export function copyDataset({ datasets, manifests }: Store, id: number, only?: Set<string>): DatasetCopy {
  const { name, benchmark, source, definition } = datasets.byId(id);
  const items = datasets.items(id).list.filter((item) => only?.has(item.id) ?? true);
  const used = new Set(items.flatMap(allMedia).map((medium) => medium.name));
  const media = [...datasets.media(id).values()].flatMap(({ id: _, ...file }) => (used.has(file.name) ? file : []));
  return { name, benchmark, source, definition, manifest: manifests.of(id), items, media };
}

/** Its calls are read from the store as they are used. What the user allowed, such as a budget, is theirs and stays behind. */
export function copyRun({ runs, copies, labels }: Store, run: Run): RunCopy {
  const { name, model, judge, reader, imported } = run;
  const { allowed: _, origin: __, ...settings } = run.settings;
  return {
    head: {
      name,
      model,
      settings,
      judge,
      reader,
      imported,
      status: run.status === 'done' || run.status === 'partial' ? run.status : 'paused',
    },
    items: [...runs.itemIds(run.id)],
    calls: copies.calls(run.id),
    labels: [...labels.of(run.id)],
  };
}

/** A verdict's input hash holds its judge's name and address. This gives the call under another record of the same judge. */
export function underJudge(call: CopiedCall, from: JudgeSettings | null, to: JudgeSettings | null): CopiedCall {
  if (!from || !to || !call.step.startsWith(STEPS.verdict) || verdictHash(from, '') === verdictHash(to, ''))
    return call;
  // What was hashed is the end of the prompt, after the lines that name any media.
  const lines = call.prompt.split('\n');
  for (const line of lines.keys()) {
    const text = lines.slice(line).join('\n');
    if (verdictHash(from, text) === call.inputHash) return { ...call, inputHash: verdictHash(to, text) };
  }
  return call;
}

/** The datasets that are scored as the copy is, its namesake first. */
export const datasetsLike = ({ datasets }: Store, copy: DatasetCopy): Dataset[] =>
  datasets
    .list()
    .filter(
      ({ benchmark, definition }) =>
        benchmark === copy.benchmark && rulesDigest(definition) === rulesDigest(copy.definition),
    )
    .sort((a, b) => Number(b.name === copy.name) - Number(a.name === copy.name));

/** Those of `items` that the dataset lacks, or has in another form. */
export function differingItems({ datasets }: Store, { id }: Dataset, items: Item[], digest = itemDigest): Item[] {
  const { byId } = datasets.items(id);
  return items.filter((item) => !byId.has(item.id) || digest(byId.get(item.id) as Item) !== digest(item));
}

/** Adds the items and the media that the dataset lacks. */
export function extendDataset({ datasets, items: rows, copies }: Store, id: number, copy: DatasetCopy): void {
  const first = rows.nextPosition(id);
  const added = copy.items.filter((item) => !rows.find(id, item.id));
  rows.save(
    id,
    added.map((item, index) => ({ before: undefined, item, position: first + index })),
  );
  const known = datasets.media(id);
  const media = copy.media.filter(({ name }) => !known.has(name));
  datasets.linkMedia(id, new Map(media.map(({ name, path }) => [name, path])));
  for (const { name, info, size, fingerprint } of media) {
    datasets.describeMedia(id, name, info);
    copies.noteContent(id, { name, size, fingerprint });
  }
}

export function createDataset(store: Store, copy: DatasetCopy, origin: CopyOrigin): Dataset {
  const { id } = store.datasets.create(copy.name, copy.benchmark, copy.source);
  store.copies.markCopied(id, origin);
  store.datasets.setDefinition(id, copy.definition);
  store.manifests.set(id, copy.manifest);
  extendDataset(store, id, copy);
  return store.datasets.byId(id);
}

/** `identity` is never that of a request, so a command takes the run for its own only where `resolveRun` says so. */
export function createRun({ runs, datasets }: Store, datasetId: number, head: RunHead, identity: string): Run {
  const { status, ...rest } = head;
  const { id } = runs.create({
    ...{ ...rest, kind: 'evaluation', identity, concurrency: null, fresh: false },
    ...{ datasetId, datasetRevision: datasets.byId(datasetId).revision },
  });
  runs.setStatus(id, status);
  return runs.get(id);
}

/** Adds what the run lacks, and returns how many calls that was. What has been said of a result here stands. */
export function addToRun({ runs, copies, labels }: Store, run: Run, copy: RunCopy, judge = copy.head.judge): number {
  runs.addItems(run.id, copy.items);
  let added = 0;
  for (const call of copy.calls) added += Number(copies.addCall(run.id, underJudge(call, copy.head.judge, judge)));
  const known = labels.of(run.id);
  for (const [item, label] of copy.labels) if (!known.has(item)) labels.update(run.id, item, label);
  return added;
}
