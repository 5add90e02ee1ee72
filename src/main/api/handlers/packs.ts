import { studySchema } from '../../../shared/arena/study-api';
import { packArena, votedBy } from '../../arena/study/pack';
import { exportStudy, studyReport } from '../../arena/study/report';
import { packReview, reviewerProgress } from '../../curation/share/pack';
import { withdrawPacks } from '../../datasets/packs/make';
import type { Handlers } from './types';

export const packHandlers: Handlers<'packs.' | 'study.'> = {
  'study.get': ({ arena }, open) => open().store.studies.of(open().store.arenas.named(arena).id),
  'study.set': ({ arena, ...changes }, open) => {
    const { db, arenas, studies } = open().store;
    const { id } = arenas.named(arena);
    const given = Object.entries(changes).filter(([, value]) => value !== undefined);
    return db.write(() => {
      const study = studySchema.parse({ ...studies.of(id), ...Object.fromEntries(given) });
      studies.set(id, study);
      return study;
    });
  },
  'study.report': ({ arena }, open) => studyReport(open().store, arena),
  'study.export': (input, open) => exportStudy(open().store, input),

  'packs.arena': (input, open) => packArena(open(), input),
  'packs.review': (input, open) => packReview(open(), open().store.datasets.named(input.dataset), input),
  'packs.reviewers': ({ dataset }, open) => reviewerProgress(open().store, open().store.datasets.named(dataset)),
  'packs.withdraw': ({ name, person }, open) => {
    const { store } = open();
    const arena = store.arenas.list().find((one) => one.name === name);
    const { id } = arena ?? store.datasets.named(name);
    const doneBy = arena ? votedBy(store, id) : (reviewer: string) => store.reviews.decidedBy(id, reviewer);
    return { withdrawn: store.db.write(() => withdrawPacks(store, id, person, doneBy)) };
  },
};
