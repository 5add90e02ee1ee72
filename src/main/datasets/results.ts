import { isDeepStrictEqual } from 'node:util';
import { type AskedItem, attemptsOf, stepIn } from '../../shared/attempts';
import type { Item } from '../../shared/items';
import { type RunSettings, runName } from '../../shared/runs';
import { hashOf } from '../formats/hash';
import type { SavedCall } from '../store/calls';
import type { Dataset } from '../store/datasets';
import type { Run } from '../store/runs';
import type { Store } from '../store/store';
import type { DatasetFormat, ResultEntry, ResultSet } from './format';
import { answerOf, inputHashOf, STEPS } from './replies';

export function givenRun(
  store: Store,
  dataset: Dataset,
  run: Pick<Run, 'identity' | 'model' | 'reader'> &
    Partial<Pick<Run, 'settings' | 'judge'>> & { type: string; gaze?: boolean },
): Run {
  const { identity, model, type, reader, gaze, judge = null } = run;
  const { settings = { model: { type, model }, selection: {}, prompts: {}, gaze: gaze ? { ring: {} } : undefined } } =
    run;
  return store.runs.create({
    ...{ name: runName(dataset.name, model, settings), datasetId: dataset.id, datasetRevision: dataset.revision },
    ...{ identity, model, reader, settings, judge },
    ...{ kind: 'evaluation', concurrency: null, fresh: false, imported: true },
  });
}

export function givenReply(run: Run, item: AskedItem, reply: string | null): Omit<SavedCall, 'id'> {
  return {
    ...{
      runId: run.id,
      job: item.id,
      step: stepIn(item, STEPS.answer),
      inputHash: inputHashOf(item),
      model: run.model,
    },
    ...{ requestKey: null, prompt: '', media: [], warnings: [], attempts: 0, seconds: 0, cost: null, cached: false },
    ...answerOf({ item, reply, recorded: null }),
    usable: reply !== null,
  };
}

/** What can move a score, as plain JSON. */
function comparable({ allowed, label, origin, prompts, ...settings }: RunSettings): unknown {
  const hashes = Object.entries(prompts).map(([name, { hash }]) => [name, hash]);
  return JSON.parse(JSON.stringify({ ...settings, prompts: Object.fromEntries(hashes) }));
}

/**
 * The run that FrameJudge's own export came from, if it is here: one with its settings that has got each of its replies and
 * verdicts. That run may have gone on since, and its items may have been edited.
 */
export function exportedFrom(
  store: Store,
  benchmark: DatasetFormat,
  set: ResultSet,
  dataset?: string,
): Run | undefined {
  const { runs, calls, datasets } = store;
  const { run: exported, entries } = set;
  if (!exported) return undefined;
  const holdsAll = (run: Run) => {
    const { byId } = datasets.items(run.datasetId);
    return entries.every(({ item: given, reply, verdict }: ResultEntry) => {
      const item = set.lacks ? byId.get(given.id) : given;
      if (item?.source.question !== given.source.question) return false;
      const job = run.imported ? item.id : (item.sharedReply ?? item.id);
      return (
        calls.current(run.id, job, STEPS.answer, inputHashOf(item)) !== undefined &&
        [reply, verdict?.text].every((text) => !text || calls.hasReply(run.id, job, text))
      );
    });
  };
  const isAlike = (run: Run) => {
    const { name, benchmark: id } = datasets.byId(run.datasetId);
    const isSameRequest = isDeepStrictEqual(comparable(run.settings), comparable(exported.settings));
    return id === benchmark.id && name === (dataset ?? name) && run.model === set.model && isSameRequest;
  };
  const isNamesake = ({ name }: Run) => Number(name === exported.name);
  return runs
    .list()
    .filter(isAlike)
    .sort((a, b) => isNamesake(b) - isNamesake(a))
    .find(holdsAll);
}

/** Adds an export's labels. What has been said of a result here stands, and so does its having been cleared. */
function withLabels(store: Store, run: Run, items: Item[], entries: ResultEntry[]): Run {
  const known = store.labels.of(run.id);
  items.forEach(({ id }, index) => {
    const label = entries[index]?.label;
    if (label && !known.has(id)) store.labels.update(run.id, id, label);
  });
  return run;
}

export function saveResults(store: Store, dataset: Dataset, items: Item[], set: ResultSet): Run {
  const { model, entries, gaze, run: exported } = set;
  const ofFile = hashOf([
    dataset.id,
    model,
    gaze ?? false,
    entries.map(({ item, reply, recorded }) => [item.id, reply, recorded]),
    ...(exported ? [comparable(exported.settings), entries.map(({ verdict }) => verdict)] : []),
    ...entries.flatMap(({ further = [] }) => further.map(({ reply, verdict }) => [reply, verdict])),
  ]);
  // A file's ids may be positions, so another file may give the same replies under the same ids to other questions.
  const holdsThese = ({ id }: Run) =>
    items.every((item, index) => {
      const call = store.calls.current(id, item.id, STEPS.answer, inputHashOf(item));
      return call && (call.reply && (call.reply.text ?? '')) === entries[index]?.reply;
    });
  const namesake = store.runs.withIdentity(ofFile);
  const identity =
    !namesake || holdsThese(namesake) ? ofFile : hashOf([ofFile, items.map((item) => [item.id, inputHashOf(item)])]);
  const earlier = store.runs.withIdentity(identity);
  if (earlier) return withLabels(store, earlier, items, entries);
  const run = givenRun(store, dataset, {
    identity,
    model,
    gaze,
    type: 'imported',
    reader: entries.some((entry) => entry.recorded) ? 'recorded' : 'robust',
    ...exported,
  });
  store.runs.addItems(
    run.id,
    items.map((item) => item.id),
  );
  const save = (item: AskedItem, entry: ResultEntry | undefined) => {
    if (!entry) return;
    const call = { ...givenReply(run, item, entry.reply), ...answerOf(entry) };
    store.calls.save(call);
    if (!entry.verdict || !run.judge) return;
    const { text, error = null, inputHash, usable } = entry.verdict;
    store.calls.save({
      ...{ ...call, step: stepIn(item, STEPS.verdict), model: run.judge.name, inputHash, usable },
      ...{ reply: text === null ? null : { text }, error, recorded: null },
    });
  };
  for (const [index, entry] of entries.entries()) {
    const given = [entry, ...(entry.further ?? [])];
    for (const [place, asked] of attemptsOf(items[index] as Item, run.settings).entries()) save(asked, given[place]);
  }
  return withLabels(store, run, items, entries);
}
