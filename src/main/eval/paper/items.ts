// Which items a figure shows, with each run's answer to them.
import type { Input, Outputs } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import { askedOf, clipName, type Item, rightAnswer } from '../../../shared/items';
import { MOST_ITEMS } from '../../../shared/paper/figure';
import { meaning } from '../../../shared/reading/words';
import type { ResultDetail } from '../../../shared/runs';
import { clip, some } from '../../../shared/text';
import { runResult } from '../run-views';
import type { Services } from '../services';
import { type NamedRun, namedRuns } from './runs';

export type Answer = NamedRun & { result: ResultDetail };
/** To one item, from each run that has it. */
export type Answers = [Answer, ...Answer[]];
type Request = Pick<Input<'paper.figure'>, 'items' | 'reader' | 'pair'>;

/** In their dataset's order. A starred item whose reply no longer stands is left out. */
function starredIn({ store, gradebook }: Services, runs: NamedRun[]): Item[] {
  return [...Map.groupBy(runs, ({ run }) => run.datasetId)].flatMap(([datasetId, own]) => {
    const ids = new Set(
      own.flatMap(({ run }) => store.labels.starred(run.id).filter((id) => gradebook.of(run).byId.has(id))),
    );
    return store.datasets.items(datasetId).list.filter(({ id }) => ids.has(id));
  });
}

export function offeredItems(services: Services, { runs: refs, item }: Input<'paper.items'>): Outputs['paper.items'] {
  const runs = namedRuns(services.store, refs);
  const starred = starredIn(services, runs);
  const [shown] = runs.flatMap(({ run }) => services.gradebook.of(run).byId.get(item ?? '')?.item ?? []);
  const all = shown && !starred.some(({ id }) => id === item) ? [shown, ...starred] : starred;
  return all.map((own) => ({
    id: own.id,
    question: clip(askedOf(own).question, 200),
    isStarred: all === starred || own !== shown,
  }));
}

function itemsOf(services: Services, runs: NamedRun[], { items }: Request): string[] {
  const ids = [...new Set(items ?? starredIn(services, runs).map(({ id }) => id))];
  if (ids.length === 0)
    throw new AppError('input', 'No item is starred in these runs. Star some on the Results tab, or give --item ID.');
  if (ids.length > MOST_ITEMS)
    throw new AppError(
      'input',
      `A figure holds up to ${MOST_ITEMS} items, and ${ids.length} are ${items ? 'named' : 'starred'}. Choose some with --item ID.`,
    );
  return ids;
}

/** Of the runs that have a result for it. An id may be in several datasets, and then stands for an item of each. */
async function answersTo(
  services: Services,
  runs: NamedRun[],
  item: string,
  reader: Request['reader'],
): Promise<Answers[]> {
  const having = runs.filter(({ run }) => services.gradebook.of(run, reader).byId.has(item));
  const answers = await Promise.all(
    having.map(async (named) => ({ ...named, result: await runResult(services, { run: named.run.id, item, reader }) })),
  );
  return [...Map.groupBy(answers, ({ run }) => run.datasetId).values()] as Answers[];
}

/** The same question on the other videos of its conflicting set, where the right answer is another. */
function oppositesOf({ store }: Services, datasetId: number, item: Item): Item[] {
  const sense = (own: Item) => meaning(rightAnswer(askedOf(own)) ?? '');
  const { set, match } = item.conflict ?? {};
  if (set === undefined) return [];
  return store.datasets
    .items(datasetId)
    .list.filter(({ task, conflict }) => task === item.task && conflict?.set === set && conflict.match === match)
    .filter((other) => clipName(other.media) !== clipName(item.media) && sense(other) !== sense(item));
}

/** Each panel is an item, or a conflicting pair. */
export async function choosePanels(services: Services, runs: NamedRun[], request: Request): Promise<Answers[][]> {
  const [ids, { reader, pair = true }] = [itemsOf(services, runs, request), request];
  const panels: Answers[][] = [];
  const isShown = (datasetId: number, id: string) =>
    panels.flat().some(([{ run, result }]) => run.datasetId === datasetId && result.item.id === id);
  for (const id of ids) {
    const found = await answersTo(services, runs, id, reader);
    if (found.length === 0)
      throw new AppError(
        'not-found',
        `No result for the item "${id}" is in ${some(runs.map(({ run }) => run.name))}. A run's Results tab and "export" give the ids.`,
      );
    for (const answers of found) {
      const { datasetId } = answers[0].run;
      if (isShown(datasetId, id)) continue;
      const opposites = pair
        ? oppositesOf(services, datasetId, answers[0].result.item).filter((other) => !isShown(datasetId, other.id))
        : [];
      const askedFirst = opposites.toSorted((a, b) => Number(ids.includes(b.id)) - Number(ids.includes(a.id)));
      const here = runs.filter(({ run }) => run.datasetId === datasetId);
      const others = await Promise.all(askedFirst.map((other) => answersTo(services, here, other.id, reader)));
      panels.push([answers, ...others.flat().slice(0, 1)]);
    }
  }
  return panels;
}
