// One question that a person has typed, built as its benchmark's importer would build it.

import type { Outputs } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import { type Item, letter } from '../../../shared/items';
import { parseBox, parseSpans } from '../../../shared/targets';
import type { Services } from '../../eval/services';
import { RowFault } from '../../formats/fields';
import { actingAs } from '../../store/changes';
import type { MediaFile } from '../../store/datasets';
import { personNamed } from '../author';
import { type Making, makingOf, type Typed, type TypingContext } from '../benchmark';
import { markShown } from '../blind';
import { addItems } from '../items';
import { freeIds } from './batches';
import { kindOf, mediumOf, stemOf, videosOf } from './media';

const ALWAYS_TAKEN: Making['takes'] = ['dataset', 'media', 'question', 'answer', 'right', 'person'];

export function refuse(message: string): never {
  throw new AppError('input', message);
}

/** The answer is an option's text or, failing that, its letter. */
export function rightOption({ options = [], answer, right }: Typed): number {
  if (options.length < 2 || options.length > 26) refuse('Give from 2 to 26 options.');
  const byText = right !== undefined && options[right] === answer ? right : options.indexOf(answer);
  const index = byText >= 0 ? byText : options.findIndex((_, index) => letter(index) === answer.toUpperCase());
  return index >= 0 ? index : refuse(`The answer "${answer}" is neither an option's text nor its letter.`);
}

export function yesOrNo({ answer }: Typed): string {
  return /^(?:yes|no)$/i.test(answer) ? answer.toLowerCase() : refuse(`The answer must be yes or no, not "${answer}".`);
}

export const videoIds = ({ store, dataset }: TypingContext): Set<string> =>
  new Set(videosOf(store, dataset, undefined).map(({ name }) => stemOf(name)));

async function checkBounds(
  { media }: Services,
  file: MediaFile,
  { start, end, target }: Partial<Typed>,
): Promise<void> {
  const latest = end ?? start;
  if (kindOf(file) === 'image' ? latest !== undefined : target)
    refuse('A video takes times, and a picture takes a box.');
  if (latest !== undefined) {
    const { duration } = (await media.video(file.path)).probe;
    if (latest > duration) refuse(`${file.name} ends at ${duration.toFixed(2)} s, before ${latest} s.`);
  }
  if (target) {
    const { width, height } = await media.pictures.open(file.path);
    const [left, top, right, bottom] = target;
    if (left >= right || top >= bottom || right > width || bottom > height)
      refuse(`The box must be x1,y1,x2,y2 within the picture's ${width} x ${height} pixels.`);
  }
}

/** The times or the box that an item's key points at. */
function boundsOf({ kind, key }: Item): Partial<Typed> {
  if (kind === 'box') return { target: parseBox(key ?? '') };
  return kind === 'spans' ? { end: Math.max(...(parseSpans(key ?? '')?.flat() ?? [])) } : {};
}

export async function addTypedItem(services: Services, typed: Typed): Promise<Outputs['make.item']> {
  const { store } = services;
  const dataset = store.datasets.named(typed.dataset);
  const file = mediumOf(store, dataset, typed.media);
  const {
    takes = [],
    build = refuse(
      `Questions cannot be typed in the ${dataset.benchmark} format. Add them to its files, and import again.`,
    ),
  } = makingOf(dataset);
  const given = Object.keys(typed) as (keyof Typed)[];
  const stray = given.find((field) => typed[field] !== undefined && ![...ALWAYS_TAKEN, ...takes].includes(field));
  if (stray) refuse(`The ${dataset.benchmark} format has no place for "${stray}". Leave it out.`);
  const author = personNamed(typed.person);
  const built = () => build(typed, { store, dataset, file, freeId: freeIds(store, dataset) });
  try {
    await checkBounds(services, file, typed);
    for (const item of built()) await checkBounds(services, file, boundsOf(item));
    return store.db.write(() => {
      // Built again, as its id may have been taken meanwhile.
      const items = built();
      const { change } = actingAs(author.name, () => addItems(store, dataset, { items, author }));
      for (const item of items) markShown(store, dataset.id, author.name, item);
      return { items: items.map(({ id }) => id), change };
    });
  } catch (error) {
    throw error instanceof RowFault ? new AppError('input', `The question cannot be added: ${error.message}.`) : error;
  }
}
