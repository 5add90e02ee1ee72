// Puts one medium's checked drafts into the dataset, and keeps a record of what was asked for, flagged and dropped.
import type { Input, Outputs } from '../../../../shared/api';
import type { DraftFlag, MakeStep } from '../../../../shared/curation/make-api';
import type { Author } from '../../../../shared/curation/review';
import type { Item } from '../../../../shared/items';
import { count } from '../../../../shared/text';
import type { Dataset, MediaFile } from '../../../store/datasets';
import { reviewedHash } from '../../../store/item-hashes';
import { itemOf } from '../../../store/items';
import type { Store } from '../../../store/store';
import { type FreeId, makingPart } from '../../benchmark';
import { saveReviews } from '../../decide';
import { addItems } from '../../items';
import { freeIds } from '../batches';
import { inRandomOrder, randomFor } from '../chance';
import { mediaOf, refOf } from '../media';
import { type MediumRef, readNote, writeNote } from '../notes';
import { askedIn, type Draft, type Dropped, OPTIONS, withoutRepeats } from './sift';

export type CheckedDraft = Draft & { flags: DraftFlag[] };

/** One reply of the writer. */
interface Round {
  brief: string;
  asked: number;
  items: { id: string; flags: DraftFlag[] }[];
  dropped: Dropped[];
}

const NOTE = 'drafts';

/** A round that was undone does not count. It is kept, as a redo brings its items back. */
function roundsOf(medium: MediumRef, brief: string | undefined): Round[] {
  const isPresent = ({ id }: { id: string }) => medium.store.items.find(medium.datasetId, id)?.position != null;
  return (readNote<Round[]>(medium, NOTE) ?? []).filter(
    (round) => round.brief === (brief ?? round.brief) && (round.items.length === 0 || round.items.some(isPresent)),
  );
}

/** How many questions the writer has been asked for on this brief, whatever came of them. */
export const askedSoFar = (medium: MediumRef, brief: string): number =>
  roundsOf(medium, brief).reduce((sum, { asked }) => sum + asked, 0);

/** The rejected ones too, so that they are not drafted again. */
export const questionsOn = ({ store, datasetId, media }: MediumRef) =>
  store.items.onMedium(datasetId, media).map((row) => askedIn(itemOf(row)));

/** For one pass over a dataset's media. */
export class DraftSaver {
  private readonly freeId: FreeId;
  /** How often each place holds the key, among the questions that were made here. */
  private keysAt: number[] | undefined;

  constructor(
    private readonly store: Store,
    private readonly dataset: Dataset,
    private readonly request: MakeStep,
  ) {
    this.freeId = freeIds(store, dataset);
  }

  /** Throws if the dataset's format cannot hold it. */
  build(file: MediaFile, question: string, options: string[], right: number): Item {
    const { store, dataset, freeId, request } = this;
    const typed = { dataset: dataset.name, media: file.name, question, options, right, answer: options[right] ?? '' };
    const build = makingPart(dataset, (making) => making.build);
    return build({ ...typed, task: request.task, groups: request.tags }, { store, dataset, file, freeId })[0] as Item;
  }

  private countKeys(): number[] {
    const { store, dataset } = this;
    const rejected = store.items.idsIn(dataset.id, 'rejected');
    const places = store.datasets
      .items(dataset.id)
      .list.filter(({ id, options }) => id.startsWith('made-') && options.length === OPTIONS && !rejected.has(id))
      .map(({ options, key }) => options.findIndex(({ label }) => label === key));
    return Array.from({ length: OPTIONS }, (_, place) => places.filter((other) => other === place).length);
  }

  /** The key goes to a place that has held it least often. */
  private balanced(file: MediaFile, { question, answers, evidence }: Draft): Item {
    this.keysAt ??= this.countKeys();
    const { keysAt } = this;
    const random = randomFor(this.request.seed ?? 0, this.request.brief, file.name, question, answers);
    const place = inRandomOrder([...keysAt.keys()], random).find((at) => keysAt[at] === Math.min(...keysAt)) as number;
    keysAt[place] = (keysAt[place] as number) + 1;
    const options = inRandomOrder(answers.slice(1), random).toSpliced(place, 0, answers[0] as string);
    return { ...this.build(file, question, options, place), evidence: evidence && { spans: [evidence] } };
  }

  /** One gesture, so that one undo takes back the drafts with their flags. */
  save(file: MediaFile, round: Omit<Round, 'items'>, drafts: CheckedDraft[], writer: string, checker: string): void {
    const { store, dataset } = this;
    const medium = refOf(store, dataset, file);
    store.db.write(() => {
      // Questions may have been added while these were checked.
      const { kept, dropped } = withoutRepeats(drafts, questionsOn(medium));
      const made = kept.map((draft) => ({ item: this.balanced(file, draft), flags: draft.flags }));
      const summary = `Drafted ${count(made.length, 'question')} for ${file.name}`;
      if (made.length) {
        const items = made.map(({ item }) => item);
        const { change } = addItems(store, dataset, { items, author: { kind: 'model', name: writer }, summary });
        const author: Author = { kind: 'model', name: checker };
        const reviews = made
          .filter(({ flags }) => flags.length > 0)
          .map(({ item, flags }) => ({
            ...{ item: item.id, author, decision: 'flag' as const, answer: null, settles: false },
            ...{ note: flags.map(({ reason }) => reason).join(' '), itemHash: reviewedHash(item), at: Date.now() },
          }));
        saveReviews(store, dataset, { id: change, summary }, reviews);
      }
      const items = made.map(({ item, flags }) => ({ id: item.id, flags }));
      const earlier = readNote<Round[]>(medium, NOTE) ?? [];
      writeNote(medium, NOTE, [...earlier, { ...round, items, dropped: [...round.dropped, ...dropped] }]);
    });
  }
}

export function draftReport(store: Store, input: Input<'make.drafts'>): Outputs['make.drafts'] {
  const dataset = store.datasets.named(input.dataset);
  const rounds = mediaOf(store, dataset, input.media).flatMap((file) =>
    roundsOf(refOf(store, dataset, file), input.brief).map((round) => ({ ...round, media: file.name })),
  );
  const items = rounds.flatMap(({ items, media }) => items.map(({ id, flags }) => ({ item: id, media, flags })));
  return {
    media: new Set(rounds.map(({ media }) => media)).size,
    drafted: items.length,
    flagged: items.filter(({ flags }) => flags.length > 0),
    dropped: rounds.flatMap(({ dropped, media }) => dropped.map((draft) => ({ media, ...draft }))),
  };
}
