import type { Item } from '../../shared/items';
import { hashOf } from '../formats/hash';
import type { SavedCall } from '../store/calls';
import type { Dataset } from '../store/datasets';
import type { Run } from '../store/runs';
import type { Store } from '../store/store';
import type { ResultSet } from './format';
import { inputHashOf, NOT_ASKED, NULL_REPLY, STEPS } from './replies';

export function givenRun(
  store: Store,
  dataset: Dataset,
  {
    identity,
    model,
    type,
    reader,
    gaze,
  }: Pick<Run, 'identity' | 'model' | 'reader'> & { type: string; gaze?: boolean },
): Run {
  return store.runs.create({
    ...{
      name: `${dataset.name}-${model}${gaze ? '-gaze' : ''}`,
      datasetId: dataset.id,
      datasetRevision: dataset.revision,
      identity,
      model,
      reader,
    },
    settings: { model: { type, model }, selection: {}, prompts: {}, gaze: gaze ? { ring: {} } : undefined },
    ...{ kind: 'evaluation', judge: null, concurrency: null, fresh: false, imported: true },
  });
}

export function givenReply(run: Run, item: Item, reply: string | null): Omit<SavedCall, 'id'> {
  return {
    ...{
      runId: run.id,
      job: item.id,
      step: STEPS.answer,
      inputHash: inputHashOf(item),
      model: run.model,
      recorded: null,
    },
    ...{ requestKey: null, prompt: '', media: [], warnings: [], attempts: 0, seconds: 0, cost: null, cached: false },
    reply: reply === null ? null : { text: reply },
    error: reply === null ? NULL_REPLY : null,
    usable: reply !== null,
  };
}

export function saveResults(store: Store, dataset: Dataset, items: Item[], { model, entries, gaze }: ResultSet): Run {
  const ofFile = hashOf([
    dataset.id,
    model,
    gaze ?? false,
    entries.map(({ item, reply, recorded }) => [item.id, reply, recorded]),
  ]);
  // A file's ids may be positions, so another file may give the same replies under the same ids to other questions.
  const holdsThese = ({ id }: Run) =>
    items.every((item, index) => {
      const call = store.calls.current(id, item.id, STEPS.answer, inputHashOf(item));
      return call && (call.reply?.text ?? null) === entries[index]?.reply;
    });
  const namesake = store.runs.withIdentity(ofFile);
  const identity =
    !namesake || holdsThese(namesake) ? ofFile : hashOf([ofFile, items.map((item) => [item.id, inputHashOf(item)])]);
  const earlier = store.runs.withIdentity(identity);
  if (earlier) return earlier;
  const run = givenRun(store, dataset, {
    identity,
    model,
    gaze,
    type: 'imported',
    reader: entries.some((entry) => entry.recorded) ? 'recorded' : 'robust',
  });
  store.runs.addItems(
    run.id,
    items.map((item) => item.id),
  );
  entries.forEach(({ reply, recorded, absent }, index) => {
    store.calls.save({
      ...givenReply(run, items[index] as Item, reply),
      recorded,
      ...(absent && NOT_ASKED),
    });
  });
  return run;
}
