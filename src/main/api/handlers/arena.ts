import { resolve } from 'node:path';
import { reliability } from '../../../shared/arena/reliability';
import { toVerdicts } from '../../../shared/arena/verdicts';
import { AppError } from '../../../shared/errors';
import { arenaSummary, judgedHeads } from '../../arena/arenas';
import { reveal } from '../../arena/blindness';
import { decide, gather, gatherFile } from '../../arena/evolution';
import { exportArena } from '../../arena/export';
import { battlesFromRuns, planFromRuns } from '../../arena/from-runs';
import { importArena, undoMerge } from '../../arena/import';
import { queue, undo, vote } from '../../arena/judging';
import { judgeNamed } from '../../arena/people';
import { planStep } from '../../arena/plan';
import { rate, rateToFile } from '../../arena/rate';
import { sampleArena, sampleFile } from '../../arena/sample';
import { linkVideos } from '../../arena/videos';
import { addQuestion, battleDetail, listBattles, listVideos, videoDetail } from '../../arena/views';
import { startStep } from '../../arena/work';
import type { Services } from '../../eval/services';
import { scanVideos } from '../../media/library';
import { ArenaMergeStore } from '../../store/arena-merges';
import type { Handlers } from './types';

const idOf = ({ store }: Services, arena: string): number => store.arenas.named(arena).id;

const asPerson = <T extends { judge?: string }>({ store }: Services, input: T): T =>
  input.judge === undefined ? input : { ...input, judge: judgeNamed(store, input.judge) };

export const arenaHandlers: Handlers<'arena.'> = {
  'arena.list': (_, open) => {
    const { store } = open();
    return store.arenas.list().map((arena) => arenaSummary(store, arena));
  },
  'arena.import': (input, open) => importArena(open(), input),
  'arena.planFromRuns': (input, open) => planFromRuns(open(), input),
  'arena.fromRuns': (input, open) => battlesFromRuns(open(), input),
  'arena.merges': ({ arena }, open) => new ArenaMergeStore(open().store.db).of(idOf(open(), arena)),
  'arena.undoMerge': (input, open) => undoMerge(open().store, input),
  'arena.link': async ({ arena, path, force }, open) => {
    const { store } = open();
    const library = scanVideos(path);
    if (library.size === 0)
      throw new AppError(
        'not-found',
        `${resolve(path)} holds no videos. Choose LongVideoBench's folder, or one with video files.`,
      );
    const found = await linkVideos(open(), idOf(open(), arena), path, force);
    return { found, missing: arenaSummary(store, store.arenas.named(arena)).missing };
  },
  'arena.videos': (input, open) => listVideos(open().store, input),
  'arena.video': (input, open) => videoDetail(open().store, input),
  'arena.ask': (input, open) => ({ id: addQuestion(open().store, input) }),
  'arena.unask': ({ arena, question }, open) => open().store.battles.removeQuestion(idOf(open(), arena), question),

  'arena.plan': (request, open) => planStep(open(), request),
  'arena.start': (request, open) => startStep(open(), request),
  'arena.sample': (input, open) => sampleArena(open().store, input),

  'arena.queue': (input, open) => queue(open().store, asPerson(open(), input)),
  'arena.vote': (input, open) => vote(open().store, asPerson(open(), input)),
  'arena.undo': (input, open) => undo(open().store, asPerson(open(), input)),
  'arena.battles': (input, open) => listBattles(open(), asPerson(open(), input)),
  'arena.battle': (input, open) => battleDetail(open(), asPerson(open(), input)),
  'arena.reveal': (input, open) => reveal(open().store, asPerson(open(), input)),
  'arena.decide': (input, open) => decide(open().store, asPerson(open(), input)),
  'arena.gather': (input, open) => gather(open().store, asPerson(open(), input)),

  'arena.verdicts': ({ arena }, open) => toVerdicts(judgedHeads(open().store, idOf(open(), arena))),
  'arena.reliability': ({ arena, person }, open) =>
    reliability(judgedHeads(open().store, idOf(open(), arena)), person && judgeNamed(open().store, person)),
  'arena.rate': (input, open) => rate(input, () => open().store),
  'arena.rateToFile': (input, open) => rateToFile(input, () => open().store),
  'arena.export': (input, open) => exportArena(open().store, input),
  'arena.sampleFile': (input) => sampleFile(input),
  'arena.gatherFile': (input) => gatherFile(input),
};
