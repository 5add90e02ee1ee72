// A reviewer's file: a row for each decision, blind answer and edited item. A table with `item` and `decision` will do.
import { basename, extname, resolve } from 'node:path';
import { editSchema } from '../../../shared/curation/api';
import { editBetween, fieldsOf, type ItemEdit } from '../../../shared/curation/edit';
import { byPerson, DECISIONS, type Decision } from '../../../shared/curation/review';
import { AppError } from '../../../shared/errors';
import { askedMedia, type Item } from '../../../shared/items';
import { personKey } from '../../../shared/people';
import { askedKey } from '../../datasets/align';
import { baseName } from '../../datasets/writing';
import { Fields, RowFault } from '../../formats/fields';
import { hashOf } from '../../formats/hash';
import { jsonLines } from '../../formats/json';
import { writeOutputs } from '../../formats/outputs';
import { readRecords } from '../../formats/records';
import { diskFile, isFile, statOf } from '../../formats/source';
import { safeName } from '../../formats/write';
import { VIDEO_EXTENSION } from '../../media/library';
import type { Dataset } from '../../store/datasets';
import { reviewedHash } from '../../store/item-hashes';
import { itemOf, type Revision } from '../../store/items';
import type { Store } from '../../store/store';

export interface ReviewLine {
  item: string;
  reviewer: string;
  decision?: Decision;
  answer?: string;
  note?: string;
  settles?: boolean;
  /** What the reviewer changed, in the version whose digest is `from`. */
  edit?: ItemEdit;
  from?: string;
  /** The digest of the version that was reviewed, or that the edit made. */
  version?: string;
  at?: number;
  /** From a pack, where it may have been undone after an earlier copy was sent. */
  inPack?: boolean;
  undone?: boolean;
  /** The digest of the clip and the question as the source has them. An id may be a position, which differs between copies. */
  asked?: string;
  /** The same, without what a release in another layout changes: the task, the labels and the medium's folder. */
  content?: string;
  /** A table made from the questions may have these instead. */
  question?: string;
  media?: string;
}

export interface ReviewFile {
  lines: (ReviewLine & { place: string })[];
  faults: string[];
}

export const askedDigest = (item: Item): string => hashOf(askedKey(item)).slice(0, 16);

export function contentDigest(item: Item): string {
  const [first = [], ...others] = askedMedia(item).map(({ name, start = 0, end }) => [
    baseName(name).replace(VIDEO_EXTENSION, ''),
    start,
    end ?? null,
  ]);
  const options = item.options.map(({ text }) => text).sort();
  return hashOf([...first, item.question, options, item.persona ?? null, ...others]).slice(0, 16);
}

/** As the source last gave it, or as it was added here. */
function originalOf(store: Store, dataset: Dataset, id: string): Revision {
  const revisions = store.items.revisions(dataset.id, id);
  return revisions.findLast(({ kind }) => kind === null) ?? (revisions[0] as Revision);
}

function editLines(store: Store, dataset: Dataset): ReviewLine[] {
  const { byId } = store.datasets.items(dataset.id);
  const standing = store.items
    .edits(dataset.id)
    .filter(({ kind, undone, undoes }) => kind === 'person' && !undone && undoes === null);
  return [...new Map(standing.map((revision) => [revision.item, revision])).values()].flatMap(
    ({ item: id, name, at }) => {
      const item = byId.get(id);
      if (!item) return [];
      const original = originalOf(store, dataset, id);
      const edit = editBetween(fieldsOf(itemOf(original)), fieldsOf(item));
      // The other side may have reshuffled, and a label means something only beside its options.
      if (edit.key !== undefined && item.options.length) edit.options = fieldsOf(item).options;
      const versions = { from: reviewedHash(itemOf(original)), version: reviewedHash(item) };
      return Object.keys(edit).length ? { item: id, reviewer: name as string, edit, ...versions, at } : [];
    },
  );
}

export async function readReviewFile(given: string): Promise<ReviewFile> {
  const path = resolve(given);
  if (!isFile(path)) throw new AppError('not-found', `${path} is not a file. Choose a reviewer's exported file.`);
  const file = diskFile(path);
  const named = await readRecords(file, 'item');
  const { rows, faults } = named.rows.length + named.faults.length ? named : await readRecords(file, 'question');
  const lines = rows.flatMap((row) => {
    const where = `${path}, ${row.place}`;
    try {
      const line = toLine(new Fields(row), basename(path, extname(path)));
      return line ? { ...line, place: where } : [];
    } catch (error) {
      if (!(error instanceof RowFault)) throw error;
      faults.push(`${where}: ${error.message}.`);
      return [];
    }
  });
  if (lines.length === 0)
    throw new AppError(
      'input',
      `${path} holds no review. ${faults[0] ?? 'Give a file from "review export", or a table with the columns item (or question) and decision.'}`,
    );
  return { lines, faults: [...faults, ...file.doubts] };
}

function decisionIn(fields: Fields): Decision | undefined {
  const word = fields.text('decision');
  const decision = DECISIONS.find((decision) => new RegExp(`^${decision}(?:g?ed)?$`, 'i').test(word ?? ''));
  if (word !== undefined && !decision) throw new RowFault(`the decision is "${word}". Write accept, reject or flag`);
  return decision;
}

function editIn(fields: Fields): ItemEdit | undefined {
  if (!fields.raw('edit')) return undefined;
  const { data, error } = editSchema.safeParse(fields.raw('edit'));
  if (error)
    throw new RowFault(
      `the edit cannot be read (${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}). Export the file again`,
    );
  return data;
}

function timeIn(fields: Fields): number | undefined {
  const raw = fields.raw('at');
  const given = raw instanceof Date ? raw.toISOString() : fields.text('at');
  if (given === undefined) return undefined;
  if (!/^\d{4}-\d\d-\d\d/.test(given) || Number.isNaN(Date.parse(given)))
    throw new RowFault(`at is "${given}". Write it as 2026-01-31T09:30:00Z, or leave it out`);
  return Date.parse(given);
}

/** Null for a row that its reviewer has not got to yet. */
function toLine(fields: Fields, fileName: string): ReviewLine | null {
  const question = fields.shown('question');
  const item = fields.text('item') ?? (question && `at ${fields.row.place}`);
  if (item === undefined) throw new RowFault('it has neither an item nor a question');
  // Not `answer`: a sheet made from a question table holds the key under that name.
  const said = { decision: decisionIn(fields), answer: fields.shown('blindanswer'), edit: editIn(fields) };
  if (Object.values(said).every((value) => value === undefined)) return null;
  return {
    ...{ item, reviewer: fields.text('reviewer') ?? fileName, ...said, note: fields.text('note') },
    settles: fields.text('settles')?.toLowerCase() === 'true',
    ...{ from: fields.text('from'), version: fields.text('version'), at: timeIn(fields) },
    ...{ asked: fields.text('asked'), content: fields.text('content'), question, media: fields.text('media') },
  };
}

/** Everyone's work, or one reviewer's, to a file or into a folder. */
export async function exportReviews(
  store: Store,
  dataset: Dataset,
  { out, reviewer: only, force }: { out: string; reviewer?: string; force?: boolean },
): Promise<{ path: string; lines: number }> {
  const reviews = [...store.reviews.all(dataset.id).values()].flat().filter(byPerson);
  const lines = [
    ...editLines(store, dataset),
    ...reviews.map(
      ({ item, author, decision, answer, note, settles, itemHash, at }): ReviewLine => ({
        ...{ item, reviewer: author.name, decision: decision ?? undefined, answer: answer ?? undefined },
        ...{ note: note || undefined, settles: settles || undefined, version: itemHash, at },
      }),
    ),
  ].filter(({ reviewer }) => personKey(only ?? reviewer) === personKey(reviewer));
  if (lines.length === 0)
    throw new AppError(
      'input',
      `${only ?? 'Nobody'} has ${only ? 'not ' : ''}reviewed anything in "${dataset.name}" yet.`,
    );
  const path = statOf(out)?.isDirectory()
    ? resolve(out, `${safeName(`${dataset.name}-${only ?? 'all'}`)}.review.jsonl`)
    : resolve(out);
  const toRow = ({ answer, at, ...rest }: ReviewLine) => {
    const original = itemOf(originalOf(store, dataset, rest.item));
    const digests = { asked: askedDigest(original), content: contentDigest(original) };
    return { ...rest, ...digests, blind_answer: answer, at: new Date(at as number) };
  };
  const purpose = ['reviews', store.folder, dataset.id, only];
  await writeOutputs([{ path, content: jsonLines(lines.map(toRow)) }], { purpose, force });
  return { path, lines: lines.length };
}
