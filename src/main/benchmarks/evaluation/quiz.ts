// A person answers a dataset's questions, and so becomes a run beside the models'.
import type { Input, Outputs } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import { hashOf } from '../../formats/hash';
import { givenReply, givenRun } from '../datasets/given';
import { presenceIn } from '../datasets/relink';
import type { Services } from '../services';

const identityOf = (datasetId: number, person: string): string => hashOf([datasetId, 'person', person]);

export function nextQuestion({ store }: Services, { dataset, person, task }: Input<'quiz.next'>): Outputs['quiz.next'] {
  const { id } = store.datasets.named(dataset);
  const run = store.runs.withIdentity(identityOf(id, person));
  const answered = run ? store.runs.itemIds(run.id) : new Set();
  const isPresent = presenceIn(store, id);
  const open = store.datasets
    .items(id)
    .list.filter((item) => (task ?? item.task) === item.task && !answered.has(item.id) && isPresent(item));
  // Video by video and forward in time, so that no question shows the future of one that is still to come.
  const endOf = ({ media }: Item) => media.end ?? Number.MAX_VALUE;
  const [first] = open.filter(({ media }) => media.name === open[0]?.media.name).sort((a, b) => endOf(a) - endOf(b));
  const next = first && {
    item: {
      id: first.id,
      task: first.task,
      kind: first.kind,
      question: first.question,
      options: first.options,
      media: first.media,
    },
    mediaId: store.datasets.media(id).get(first.media.name)?.id ?? 0,
  };
  return { next: next ?? null, answered: answered.size, left: open.length, run: run?.id ?? null };
}

export function answerQuestion({ store }: Services, input: Input<'quiz.answer'>): void {
  const dataset = store.datasets.named(input.dataset);
  const item = store.datasets.items(dataset.id).byId.get(input.item);
  if (!item) throw new AppError('not-found', `"${dataset.name}" has no item ${input.item}.`);
  store.db.write(() => {
    const identity = identityOf(dataset.id, input.person);
    const run =
      store.runs.withIdentity(identity) ??
      givenRun(store, dataset, { identity, model: input.person, type: 'person', reader: 'robust' });
    store.runs.addItems(run.id, [item.id]);
    store.calls.save({ ...givenReply(run, item, input.reply), seconds: input.seconds });
  });
}
