// An arena's battles as packs, and the votes that come back from them.

import { z } from 'zod';
import type { ParsedInput } from '../../../shared/api';
import { type BlindBattle, marksSchema, voteChoice } from '../../../shared/arena/api';
import { type ArenaClip, clipOf } from '../../../shared/arena/clips';
import type { Cue, Study } from '../../../shared/arena/types';
import { hasVoteBy } from '../../../shared/arena/verdicts';
import { AppError } from '../../../shared/errors';
import { fileWarning } from '../../../shared/items';
import type { MadePacks } from '../../../shared/packs/api';
import type { PackBody } from '../../../shared/packs/content';
import { count } from '../../../shared/text';
import { type Labels, makePacks, type Packing } from '../../datasets/packs/make';
import type { Source } from '../../datasets/packs/media';
import { type Returned, stepSchema, stepsIn } from '../../datasets/packs/returned';
import type { Services } from '../../eval/services';
import { type BattleHead, isAnswered } from '../../store/battles';
import type { Pack } from '../../store/packs';
import type { Store } from '../../store/store';
import type { CheckAnswer } from '../../store/studies';
import { arenaRecords, judgedHeads } from '../arenas';
import { voteOf } from '../ballot';
import { isSwapped } from '../blindness';
import { present } from '../judging';
import { arenaMasker } from '../masker';
import { judgeNamed } from '../people';
import { asCheck, askedChoice, checkPlaces } from './checks';

/** An entry's variant is one of these, or the choice that an attention check asks for. */
const [STRAIGHT, SWAPPED] = ['straight', 'swapped'];

type Mask = (text: string) => string;

/** A vote is stored under a criterion's name, so that cannot be masked. */
function maskedStudy(study: Study, mask: Mask): Study {
  const masked = <T extends { name: string; about?: string }>(asked: T): T => {
    if (mask(asked.name) !== asked.name)
      throw new AppError('input', `The study’s “${asked.name}” names a model, which a pack must not. Rename it.`);
    return { ...asked, about: asked.about && mask(asked.about) };
  };
  const { instructions, criteria, scales } = study;
  return { ...study, instructions: mask(instructions), criteria: criteria.map(masked), scales: scales.map(masked) };
}

const cuesIn = ({ start = 0, end = Number.POSITIVE_INFINITY }: ArenaClip, cues: Cue[]): Cue[] =>
  cues.filter((cue) => cue.start <= end && (cue.end ?? end) >= start);

export function votedBy(store: Store, arenaId: number): Packing['doneBy'] {
  const heads = judgedHeads(store, arenaId);
  return (person) => {
    const judge = judgeNamed(store, person);
    return new Set(heads.flatMap(({ uid, votes }) => (hasVoteBy(votes, judge) ? uid : [])));
  };
}

export function packArena(services: Services, request: ParsedInput<'packs.arena'>): Promise<MadePacks> {
  const { store } = services;
  const { id: arenaId, name } = store.arenas.named(request.arena);
  const answered = store.battles.heads(arenaId).filter(isAnswered);
  if (answered.length === 0) throw new AppError('input', `"${name}" has no battle with two answers yet.`);
  const heads = new Map(answered.map((head) => [head.uid, head]));
  const headOf = (uid: string) => heads.get(uid) as BattleHead;
  const files = store.datasets.media(arenaId);
  const mask = arenaMasker(store, arenaId);
  const study = maskedStudy(store.studies.of(arenaId), mask);
  const mediaOf = (uid: string): Source[] => {
    const file = files.get(headOf(uid).videoId);
    return file ? [{ ...clipOf(file.name), path: file.path, gaze: file.info.gaze }] : [];
  };

  const bodyOf = ({ uid: packUid, person }: Pack, uids: string[], labels: Labels): PackBody => {
    const ids = uids.map((uid) => headOf(uid).id);
    const subtitles: Record<number, Cue[]> = {};
    const battles = present(store, arenaId, ids, person).map((battle, index) => {
      const head = headOf(uids[index] as string);
      const [source] = mediaOf(head.uid);
      const clip = clipOf(head.videoId);
      const mediaId = source ? labels.medium(source) : 0;
      const name = clip.kind === 'image' ? 'Picture' : 'Video';
      subtitles[mediaId] ??= cuesIn(clip, battle.video.subtitles).map((cue) => ({ ...cue, text: mask(cue.text) }));
      return {
        ...battle,
        id: labels.entry(head.uid, isSwapped(head, person) ? SWAPPED : STRAIGHT),
        video: { ...clip, name: source ? name : '', mediaId, subtitles: [] },
        persona: mask(battle.persona),
        question: mask(battle.question),
      };
    });
    const checks = new Map(
      checkPlaces(battles.length, study.checkEvery, packUid).map(({ after, base }) => {
        const asked = askedChoice(packUid, uids[base]);
        return [after, asCheck(battles[base] as BlindBattle, labels.entry(uids[base] as string, asked, false), asked)];
      }),
    );
    const all = battles.flatMap((battle, index) => [battle, checks.get(index) ?? []].flat());
    return { kind: 'arena', study, subtitles, battles: all };
  };

  return makePacks(
    services,
    {
      ...{ datasetId: arenaId, kind: 'arena', noun: 'battle', subjects: [...heads.keys()], mediaOf },
      doneBy: votedBy(store, arenaId),
      bodyOf,
    },
    request,
  );
}

const voteStepSchema = stepSchema.extend({ choice: voteChoice, seconds: z.number().min(0), ...marksSchema.shape });

/** As an import: each battle with the file's votes on it. The merge marks those that were not blind. */
export function readReturnedVotes(store: Store, returned: Returned) {
  const { known, warnings } = stepsIn(store, returned, voteStepSchema);
  const judge = judgeNamed(store, returned.pack.person);
  const isVote = (variant: string) => variant === STRAIGHT || variant === SWAPPED;
  const checks = known.flatMap(({ step: { uid, choice, time, undone = false }, entry }): CheckAnswer[] =>
    isVote(entry.variant) || choice === 'skip'
      ? []
      : [{ uid, judge, card: entry.id, passed: choice === entry.variant, undone, time }],
  );
  const byBattle = Map.groupBy(
    known.filter(({ step, entry }) => isVote(entry.variant) && step.choice !== 'skip'),
    ({ entry }) => entry.subject,
  );
  const { datasetId: arenaId } = returned.pack;
  const ids = store.battles.heads(arenaId).flatMap(({ id, uid }) => (byBattle.has(uid) ? id : []));
  const records = arenaRecords(store, arenaId, ids).map((record) => ({
    ...record,
    shown: [],
    evolution: undefined,
    votes: (byBattle.get(record.uid as string) ?? []).map(({ step, entry }) =>
      voteOf(step, { judge, swapped: entry.variant === SWAPPED, blind: true }),
    ),
  }));
  const gone = byBattle.size - records.length;
  if (gone)
    warnings.push(
      `${returned.path}: the votes on ${count(gone, 'battle')} are left out, as the arena no longer has them.`,
    );
  const findings = warnings.map((message) => fileWarning('left-out', message));
  return { records, checks, findings };
}
