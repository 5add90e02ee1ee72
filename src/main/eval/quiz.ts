// A person answers a dataset's questions, and so becomes a run beside the models'.
import type { Input, Outputs } from '../../shared/api';
import { AppError } from '../../shared/errors';
import { furtherMedia, type Item } from '../../shared/items';
import { personKey } from '../../shared/people';
import { checkedTarget } from '../../shared/targets';
import { mediaIdsOf } from '../datasets/media-ids';
import { presenceIn } from '../datasets/relink';
import { givenReply, givenRun } from '../datasets/results';
import { hashOf } from '../formats/hash';
import type { Run } from '../store/runs';
import type { Store } from '../store/store';
import type { Services } from './services';

const identityOf = (datasetId: number, person: string): string => hashOf([datasetId, 'person', person]);

const runOf = (store: Store, datasetId: number, person: string): Run | undefined =>
  store.runs.withIdentity(identityOf(datasetId, person)) ??
  store.runs
    .list(datasetId)
    .find(({ model, settings }) => settings.model.type === 'person' && personKey(model) === personKey(person));

/** A question whose key the person has been shown is not asked. */
export function nextQuestion({ store }: Services, { dataset, person, task }: Input<'quiz.next'>): Outputs['quiz.next'] {
  const { id } = store.datasets.named(dataset);
  const run = runOf(store, id, person);
  const answered = run ? store.runs.itemIds(run.id) : new Set();
  const isPresent = presenceIn(store, id);
  const shown = store.shownKeys.idsShownTo(id, person);
  const unanswered = store.datasets
    .items(id)
    .list.filter((item) => (task ?? item.task) === item.task && !answered.has(item.id) && isPresent(item));
  const open = unanswered.filter((item) => !shown.has(item.id));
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
      moreMedia: furtherMedia(first),
    },
    ...mediaIdsOf(store, id, first),
  };
  const counts = { answered: answered.size, left: open.length, known: unanswered.length - open.length };
  return { next: next ?? null, ...counts, run: run?.id ?? null };
}

/** Only a first answer counts. Its outcome can be seen at once, so the key is known from then on. */
export function answerQuestion({ store }: Services, input: Input<'quiz.answer'>): void {
  const dataset = store.datasets.named(input.dataset);
  const item = store.datasets.items(dataset.id).byId.get(input.item);
  if (!item) throw new AppError('not-found', `"${dataset.name}" has no item ${input.item}.`);
  const reply = checkedTarget(item, input.reply);
  store.db.write(() => {
    if (store.shownKeys.has(dataset.id, input.person, item.id))
      throw new AppError(
        'input',
        'You have answered this question, or been shown its key, so this answer is not counted.',
      );
    store.shownKeys.adopt(dataset.id, input.person);
    store.shownKeys.add(dataset.id, input.person, [item.id]);
    const run =
      runOf(store, dataset.id, input.person) ??
      givenRun(store, dataset, {
        identity: identityOf(dataset.id, input.person),
        model: store.reviews.spelling(dataset.id, input.person),
        type: 'person',
        reader: 'robust',
      });
    store.runs.addItems(run.id, [item.id]);
    store.calls.save({ ...givenReply(run, item, reply), seconds: input.seconds });
  });
}
