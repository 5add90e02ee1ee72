// A dataset's items as packs, and the reviews that come back from them.
import { z } from 'zod';
import type { ParsedInput } from '../../../shared/api';
import { DECISIONS } from '../../../shared/curation/review';
import { AppError } from '../../../shared/errors';
import { askedMedia, askedOf, bareQuestion, type Item, letter } from '../../../shared/items';
import type { MadePacks, ReviewerProgress } from '../../../shared/packs/api';
import type { ReviewStep } from '../../../shared/packs/content';
import { personKey } from '../../../shared/people';
import { median } from '../../../shared/stats/median';
import { givenIn, type Labels, makePacks } from '../../datasets/packs/make';
import type { Source } from '../../datasets/packs/media';
import { type Returned, stepSchema, stepsIn } from '../../datasets/packs/returned';
import type { Services } from '../../eval/services';
import type { Dataset } from '../../store/datasets';
import { reviewedHash } from '../../store/item-hashes';
import { itemOf } from '../../store/items';
import type { Pack } from '../../store/packs';
import type { Store } from '../../store/store';
import { markShown } from '../blind';
import { matchesKey } from '../decide';
import { matchingItems } from '../list';
import { inRandomOrder, randomFor } from '../make/chance';
import { canReorder } from '../validate/item-rules';
import type { ReviewFile } from './file';

/** Many sources put the key first, so the options are dealt afresh, from an order that knows nothing of the source's. */
function blindQuestion(item: Item, pack: Pack) {
  const { kind, question, options } = askedOf(item);
  const texts = options.map(({ text }) => text).sort();
  const dealt = inRandomOrder(texts, randomFor(pack.uid, item.id)).map((text, index) => ({
    label: letter(index),
    text,
  }));
  return { kind, question, options: canReorder({ ...item, options }) ? dealt : options, key: null };
}

/** Built from what may be shown, so that no field added later can leak. The clips are cut, and need no window. */
function packedItem(item: Item, id: number, pack: Pack): Item {
  const [media, ...moreMedia] = askedMedia(item).map(({ kind }) => ({
    kind,
    name: kind === 'video' ? 'Video' : 'Picture',
  }));
  const { persona, check, evidence, alsoRight, alwaysWrong } = item;
  const asked =
    pack.kind === 'blind-review'
      ? blindQuestion(item, pack)
      : { ...bareQuestion(item), check: check && bareQuestion(check), evidence, alsoRight, alwaysWrong };
  const blank = { task: '', groups: [], source: { question: '', answer: '' }, extra: {} };
  return { id: String(id), media: media as Item['media'], moreMedia, persona, ...asked, ...blank };
}

export async function packReview(
  services: Services,
  dataset: Dataset,
  { blind, filter, instructions = '', ...request }: ParsedInput<'packs.review'>,
): Promise<MadePacks> {
  const { store } = services;
  const items = new Map((await matchingItems(services, dataset, filter ?? {})).map((item) => [item.id, item]));
  if (items.size === 0) throw new AppError('input', `"${dataset.name}" has no such item to pack.`);
  // Taken now, as an item may be edited while the clips are being cut.
  const revisions = new Map([...items.keys()].map((id) => [id, String(store.items.find(dataset.id, id)?.revision)]));
  const files = store.datasets.media(dataset.id);
  const mediaOf = (id: string): Source[] =>
    askedMedia(items.get(id) as Item).map(({ name, kind, start, end }) => ({
      ...{ kind, start, end },
      path: files.get(name)?.path ?? name,
      gaze: files.get(name)?.info.gaze,
    }));
  const packed = (pack: Pack, labels: Labels) => (subject: string) => {
    const id = labels.entry(subject, revisions.get(subject) as string);
    const [mediaId = 0, ...moreMediaIds] = mediaOf(subject).map(labels.medium);
    return { id, mediaId, moreMediaIds, item: packedItem(items.get(subject) as Item, id, pack) };
  };
  const kind = blind ? 'blind-review' : 'review';
  return makePacks(
    services,
    {
      ...{ datasetId: dataset.id, kind, noun: 'item', subjects: [...items.keys()], mediaOf },
      doneBy: (person) =>
        new Set([
          ...store.reviews.decidedBy(dataset.id, person),
          ...(blind ? store.shownKeys.idsShownTo(dataset.id, person, true) : []),
        ]),
      bodyOf: (pack, subjects, labels) => ({ kind, instructions, items: subjects.map(packed(pack, labels)) }),
      onGiven(person, subjects) {
        for (const id of blind ? [] : subjects) markShown(store, dataset.id, person, items.get(id) as Item);
      },
    },
    request,
  );
}

const reviewStepSchema = stepSchema.extend({
  decision: z.enum(DECISIONS).optional(),
  answer: z.string().min(1).optional(),
  note: z.string().optional(),
});

/** Someone who never saw the key can vouch for it only by giving it. Any other acceptance asks for a look. */
function blindDecision(dataset: Dataset, item: Item, { decision, note }: ReviewStep, answer: string | undefined) {
  if (decision !== 'accept' || (answer !== undefined && matchesKey(dataset, item, answer))) return { decision, note };
  const why = 'Accepted without seeing the key, after a blind answer that does not match it.';
  return { decision: 'flag' as const, note: [why, note].filter(Boolean).join(' ') };
}

/** Each line is about the item as it was when it was packed. */
export function readReturnedReviews(store: Store, dataset: Dataset, returned: Returned): ReviewFile {
  const { path, pack, name } = returned;
  if (pack.datasetId !== dataset.id)
    throw new AppError('input', `${path} is from a pack of "${name}". Merge it there.`);
  const { known, warnings } = stepsIn(store, returned, reviewStepSchema);
  const answers = new Map<number, string>();
  const lines = known.flatMap(({ step, entry }, index) => {
    const { time: at, undone, answer, decision, note } = step;
    const revision = store.items.revision(dataset.id, entry.subject, Number(entry.variant));
    if (!revision || (!answer && !decision)) return [];
    const item = itemOf(revision);
    if (answer && !undone) answers.set(entry.id, answer);
    const said =
      pack.kind === 'review'
        ? { decision, note }
        : { answer, ...blindDecision(dataset, item, step, answers.get(entry.id)) };
    const line = { item: item.id, reviewer: pack.person, version: reviewedHash(item), at, undone, inPack: true };
    return { ...line, ...said, place: `${path}, step ${index + 1}` };
  });
  if (lines.length === 0) throw new AppError('input', [`${path} holds no review.`, ...warnings].join(' '));
  return { lines, faults: warnings };
}

export function reviewerProgress(store: Store, dataset: Dataset): ReviewerProgress[] {
  const { byId } = store.datasets.items(dataset.id);
  const decisions = [...store.reviews.all(dataset.id).values()].flat().filter(({ decision }) => decision);
  const byPerson = Map.groupBy(decisions, ({ author }) => author.kind === 'person' && personKey(author.name));
  return [...givenIn(store, dataset.id)].flatMap(([name, given]) => {
    const total = [...given].filter((id) => byId.has(id)).length;
    const own = (byPerson.get(personKey(name)) ?? []).filter(({ item }) => given.has(item) && byId.has(item));
    const times = own.map(({ at }) => at).sort((x, y) => x - y);
    const seconds = median(times.slice(1).map((at, index) => (at - (times[index] as number)) / 1000));
    return total ? { name, pack: { done: new Set(own.map(({ item }) => item)).size, total }, seconds } : [];
  });
}
