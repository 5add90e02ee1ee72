// What becomes of a proposed question: accepted into a new battle, edited, or rejected.
import { resolve } from 'node:path';
import type { Input, Outputs } from '../../shared/api';
import type { BattleRecord, Evolution } from '../../shared/arena/types';
import { AppError } from '../../shared/errors';
import { count } from '../../shared/text';
import { writeOutputs } from '../formats/outputs';
import type { Battle } from '../store/battles';
import type { Store } from '../store/store';
import { arenaNamed } from './arenas';
import { assignUids } from './files/identity';
import { readBattles } from './files/read';
import { battleFields, listFile } from './files/write';

const BY_HAND: Evolution = {
  status: 'proposed',
  examiner: null,
  faults: { a: '', b: '' },
  weaknesses: { a: '', b: '' },
  question: '',
};

/** Kept only if rated strictly harder. A proposal from a file that holds no rating is left for a person to weigh. */
export function ratedStatus({ question, difficulty }: Evolution): Evolution['status'] {
  if (question === '') return 'unread';
  return !difficulty || (difficulty.new.Overall ?? 0) > (difficulty.old.Overall ?? 0) ? 'proposed' : 'not-harder';
}

/** The same models, persona and video, with the new question and no answers. */
function successor(battle: Omit<BattleRecord, 'votes' | 'evolution' | 'parent'>, question: string): BattleRecord {
  const { uid, videoId, qid, persona, models, length, topic, extra, round } = battle;
  return {
    parent: uid,
    videoId,
    qid,
    persona,
    question,
    round: round + 1,
    models,
    answers: { a: null, b: null },
    length,
    topic,
    votes: [],
    extra,
  };
}

function accept(store: Store, arenaId: number, battle: Battle, evolution: Evolution): number {
  store.battles.setEvolution(battle.id, { ...evolution, status: 'accepted' });
  const earlier = store.battles.find(arenaId, 'parent', battle.uid);
  if (earlier) return earlier.id;
  const record = successor(battle, evolution.question);
  const questionId = store.battles.addQuestion(
    arenaId,
    record,
    evolution.proposed === undefined ? evolution.examiner : null,
  );
  const uid = `${assignUids([record], [])[0]}-${battle.uid.slice(-8)}`;
  return store.battles.add(arenaId, { ...record, uid, parent: battle.uid, questionId });
}

function edited(stored: Evolution, edits: Input<'arena.decide'>['edits']): Evolution {
  if (!edits) return stored;
  const original = stored.proposed ?? stored.question;
  return {
    ...stored,
    ...edits,
    proposed: stored.examiner !== null && edits.question !== original ? original : undefined,
  };
}

export function decide(store: Store, input: Input<'arena.decide'>): Outputs['arena.decide'] {
  const { id: arenaId } = arenaNamed(store, input.arena);
  return store.db.write(() => {
    const battle = store.battles.get(arenaId, input.battle);
    const stored = battle.evolution ?? BY_HAND;
    if (input.decision === 'reopen') {
      const child = store.battles.find(arenaId, 'parent', battle.uid);
      if (child && (store.votes.of(child.id).length || child.evolution))
        throw new AppError('input', 'The evolved battle has been judged or evolved since, so it stays.');
      if (child) store.battles.remove(child.id);
      store.battles.setEvolution(battle.id, {
        ...stored,
        status: stored.proposed === undefined ? ratedStatus(stored) : 'proposed',
      });
      return { battle: null };
    }
    if (stored.status === 'accepted')
      throw new AppError('input', 'This battle has been evolved already. Undo that first, or evolve its successor.');
    const evolution = edited(stored, input.edits);
    if (input.decision === 'reject') {
      store.battles.setEvolution(battle.id, { ...evolution, status: 'rejected' });
      return { battle: null };
    }
    if (evolution.question === '' || evolution.question === battle.question.trim())
      throw new AppError('input', 'Write a new question first.');
    if (evolution.proposed === undefined && ratedStatus(evolution) === 'not-harder') {
      throw new AppError(
        'input',
        'The examiner rated this question no harder than the old one. Make it harder, then accept it.',
      );
    }
    return { battle: accept(store, arenaId, battle, evolution) };
  });
}

/** Accepts every proposal, or those among `battles`. Returns the new battles. */
export function gather(store: Store, input: Input<'arena.gather'>): number[] {
  const { id: arenaId } = arenaNamed(store, input.arena);
  const only = input.battles && new Set(input.battles);
  return store.db.write(() =>
    store.battles
      .heads(arenaId)
      .filter((head) => head.evolutionStatus === 'proposed' && (only?.has(head.id) ?? true))
      .map((head) => store.battles.get(arenaId, head.id))
      .map((battle) => accept(store, arenaId, battle, battle.evolution as Evolution)),
  );
}

export async function gatherFile(input: Input<'arena.gatherFile'>): Promise<Outputs['arena.gatherFile']> {
  const { records, findings } = await readBattles(input.path);
  const battles = records.flatMap(({ evolution, ...record }) =>
    evolution && ['proposed', 'accepted'].includes(evolution.status) ? successor(record, evolution.question) : [],
  );
  const file = resolve(input.out);
  if (battles.length === 0)
    throw new AppError(
      'input',
      `${resolve(input.path)} holds no "New Question" to gather. Give the folder that "arena evolve" wrote.`,
    );
  const purpose = ['gather', resolve(input.path)];
  await writeOutputs(listFile(file, battles.map(battleFields)), { purpose, force: input.force });
  const passedOver =
    battles.length < records.length
      ? [`${count(records.length - battles.length, 'record')} with no harder question left out.`]
      : [];
  return { file, battles: battles.length, warnings: [...findings.map((finding) => finding.message), ...passedOver] };
}
