// The voting queue of a pack: its battles in their given order, with the skipped ones last.
import { WINNERS } from '../../shared/arena/study';
import type { PackBody, VoteStep } from '../../shared/packs/content';
import type { PageHandlers } from './host';
import { addStep, standingSteps, undoStep } from './work';

export function arenaHandlers({ subtitles, battles: packed }: PackBody & { kind: 'arena' }): PageHandlers {
  const battles = packed.map(({ video, ...battle }) => ({
    ...battle,
    video: { ...video, subtitles: subtitles[video.mediaId] ?? [] },
  }));
  const byId = new Map(battles.map((battle) => [battle.id, battle]));
  const steps = () => standingSteps<VoteStep>(byId);
  return {
    'arena.queue': ({ count, except }) => {
      const standing = steps();
      const voted = new Set(standing.flatMap(({ entry, choice }) => (choice === 'skip' ? [] : entry)));
      const skippedAt = new Map(standing.map(({ entry, time }) => [entry, time]));
      const open = battles
        .filter(({ id }) => !voted.has(id))
        .sort((x, y) => (skippedAt.get(x.id) ?? 0) - (skippedAt.get(y.id) ?? 0));
      const next = open.filter(({ id }) => !except.includes(id)).slice(0, count);
      return { battles: next, left: open.length, voted: voted.size };
    },
    'arena.vote': ({ ticket: uid, battle: entry, choice, seconds, criteria, scales, note, faults }) => {
      const marks = choice !== 'skip' && { criteria, scales, note, faults: faults?.length ? faults : undefined };
      addStep<VoteStep>({ uid, entry, choice, seconds: Math.round(seconds * 10) / 10, ...marks });
      return { winner: choice === 'skip' ? null : WINNERS[choice], names: null, waitsFor: 0, blind: true };
    },
    'arena.undo': () => {
      const last = steps().at(-1);
      if (!last) return { battle: null, marks: {} };
      undoStep(last);
      const { entry, criteria, scales, note, faults } = last;
      return { battle: byId.get(entry) ?? null, marks: { criteria, scales, note, faults } };
    },
  };
}
