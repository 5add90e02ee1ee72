// An arena's ratings as a column of the overview.
import { toVerdicts } from '../../shared/arena/verdicts';
import type { OverviewCell } from '../../shared/compare-api';
import { type Board, defaultBoard, leaderboard } from '../../shared/ratings/board';
import { round } from '../../shared/text';
import type { Column } from '../eval/compare/overview';
import type { Services } from '../eval/services';
import { hashOf } from '../formats/hash';
import { Memo } from '../formats/memo';
import type { Arena } from '../store/arenas';
import { judgedHeads } from './arenas';

/** The overview is read again whenever a run gains a reply, and the fit is the slow part. */
const boards = new Memo<string, Board>(8);

function arenaColumn({ store }: Services, arena: Arena): Column {
  const verdicts = toVerdicts(judgedHeads(store, arena.id));
  const { models, battles } = boards.get(hashOf(verdicts), () =>
    leaderboard({ verdicts, filter: { board: defaultBoard(verdicts) } }),
  );
  const cells = models.map(({ model, rating, low, high, battles: size, flags }): [string, OverviewCell] => [
    model,
    {
      value: round(rating),
      low: round(low),
      high: round(high),
      size,
      run: null,
      unread: 0,
      failed: 0,
      caveat: flags.join(', ') || null,
    },
  ]);
  return { name: arena.name, benchmark: 'Arena', measure: 'rating', size: battles, cells: new Map(cells) };
}

export const arenaColumns = (services: Services): Column[] =>
  services.store.arenas.list().map((arena) => arenaColumn(services, arena));
