// What becomes of a proposed question: accepted into a new battle, edited, or rejected.
import { resolve } from 'node:path';
import type { Input, Outputs } from '../../shared/api';
import { nameMasker } from '../../shared/arena/mask';
import { critiqueOf, turnedText } from '../../shared/arena/sides';
import { type BattleRecord, type Evolution, type Fault, isDecided, type Side, turned } from '../../shared/arena/types';
import { standingVotes } from '../../shared/arena/verdicts';
import { AppError } from '../../shared/errors';
import { personKey } from '../../shared/people';
import { readSections } from '../../shared/reading/sections';
import { count } from '../../shared/text';
import { writeOutputs } from '../formats/outputs';
import type { Battle } from '../store/battles';
import type { Store } from '../store/store';
import { isSwappedFor } from './blindness';
import { assignUids } from './files/identity';
import { readBattles } from './files/read';
import { EVOLVE_SECTIONS } from './files/record';
import { battleFields, listFile } from './files/write';

export const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);

export const joinedLines = (...texts: string[]): string => [...new Set(texts.flatMap(linesOf))].join('\n');

export function markedFaults(store: Store, battleId: number): Fault[] {
  return standingVotes(store.votes.of(battleId)).flatMap((vote) => vote.detail.faults ?? []);
}

/** What a person edits. Until someone has, the faults begin with those that were marked while voting. */
export function editable(store: Store, { id, evolution }: Battle): Evolution {
  const stored = evolution ?? { status: 'draft', examiner: null, question: '', ...critiqueOf(() => '') };
  if (stored.given || isDecided(stored.status)) return stored;
  const marked = markedFaults(store, id);
  const faults = (side: Side) =>
    [
      ...marked.flatMap((fault) => (fault.side === side ? `“${fault.text.replace(/\s+/g, ' ')}”` : [])),
      stored.faults[side],
    ]
      .filter(Boolean)
      .join('\n');
  return { ...stored, faults: { a: faults('a'), b: faults('b') } };
}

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

const childAsking = (store: Store, arenaId: number, { uid }: Battle, question: string): Battle | undefined =>
  store.battles.children(arenaId, uid).find((child) => child.question.trim() === question.trim());

const isNewQuestion = (battle: Battle, { question }: Evolution): boolean =>
  question !== '' && question !== battle.question.trim();

function accept(store: Store, arenaId: number, battle: Battle, evolution: Evolution, by?: string): number {
  const { question, status, examiner, proposed } = evolution;
  const withdrawn = evolution.withdrawn?.filter((other) => other !== question);
  store.battles.setEvolution(battle.id, {
    ...evolution,
    status: 'accepted',
    withdrawn,
    decision: { by, from: status },
  });
  const earlier = childAsking(store, arenaId, battle, question);
  if (earlier) return earlier.id;
  const record = successor(battle, question);
  const questionId = store.battles.addQuestion(arenaId, record, (proposed === undefined && examiner) || by);
  const uid = `${assignUids([record], [])[0]}-${battle.uid.slice(-8)}`;
  return store.battles.add(arenaId, { ...record, uid, parent: battle.uid, questionId });
}

function edited(
  store: Store,
  arenaId: number,
  battle: Battle,
  { judge, edits = {} }: Input<'arena.decide'>,
): Evolution {
  const stored = editable(store, battle);
  const swapped = judge !== undefined && isSwappedFor(battle, store.votes.of(battle.id), judge);
  const critique = critiqueOf((list, side) => {
    const typed = edits[list]?.[turned(side, swapped)];
    return typed === undefined ? stored[list][side] : turnedText(typed, swapped);
  });
  // The person may have been shown the examiner's lines with names masked.
  const mask = nameMasker(store.battles.models(arenaId));
  const examiners = new Set(
    linesOf(mask(Object.values(readSections(stored.response ?? '', EVOLVE_SECTIONS)).join('\n'))),
  );
  const given = critiqueOf((list, side) =>
    linesOf(critique[list][side])
      .filter((line) => !examiners.has(mask(line)))
      .join('\n'),
  );
  const [original, question] = [stored.proposed ?? stored.question, edits.question ?? stored.question];
  const proposed = stored.examiner !== null && question !== original ? original : undefined;
  return { ...stored, ...critique, given, question, proposed };
}

function reopen(store: Store, arenaId: number, battle: Battle, { judge, force }: Input<'arena.decide'>): void {
  if (!battle.evolution || !isDecided(battle.evolution.status)) return;
  const { decision, ...stored } = battle.evolution;
  if (decision?.by && judge && personKey(decision.by) !== personKey(judge) && !force) {
    const text = `${decision.by} ${stored.status} this question.`;
    const answers = [{ label: 'Undo their decision', input: { force: true } }];
    throw new AppError('input', text, { title: 'Undo another person’s decision?', text, answers });
  }
  const child = stored.status === 'accepted' ? childAsking(store, arenaId, battle, stored.question) : undefined;
  if (child && (store.votes.of(child.id).length || child.evolution))
    throw new AppError('input', 'The evolved battle has been judged or evolved since, so it stays.');
  if (child) store.battles.remove(child.id);
  store.battles.setEvolution(battle.id, {
    ...stored,
    status: decision?.from ?? (stored.proposed === undefined ? ratedStatus(stored) : 'proposed'),
    withdrawn: child ? [...(stored.withdrawn ?? []), stored.question] : stored.withdrawn,
  });
}

export function decide(store: Store, input: Input<'arena.decide'>): Outputs['arena.decide'] {
  const { id: arenaId } = store.arenas.named(input.arena);
  const { decision, judge: by } = input;
  return store.db.write(() => {
    const battle = store.battles.get(arenaId, input.battle);
    if (decision === 'reopen') {
      reopen(store, arenaId, battle, input);
      return { battle: null };
    }
    const evolution = edited(store, arenaId, battle, input);
    const { status } = evolution;
    if (status === 'accepted')
      throw new AppError('input', 'This battle has been evolved already. Undo that first, or evolve its successor.');
    if (decision !== 'accept') {
      const changes: Record<typeof decision, Partial<Evolution>> = {
        reject: status === 'rejected' ? {} : { status: 'rejected', decision: { by, from: status } },
        save: status === 'unread' ? { status: 'draft' } : {},
        ask: { status: 'draft', decision: undefined },
      };
      store.battles.setEvolution(battle.id, { ...evolution, ...changes[decision] });
      return { battle: null };
    }
    if (!isNewQuestion(battle, evolution)) throw new AppError('input', 'Write a new question first.');
    if (evolution.proposed === undefined && ratedStatus(evolution) === 'not-harder') {
      throw new AppError(
        'input',
        'The examiner rated this question no harder than the old one. Make it harder, then accept it.',
      );
    }
    return { battle: accept(store, arenaId, battle, evolution, by) };
  });
}

/** Accepts every proposal that asks something new, or those among `battles`. */
export function gather(store: Store, input: Input<'arena.gather'>): Outputs['arena.gather'] {
  const { id: arenaId } = store.arenas.named(input.arena);
  const only = input.battles && new Set(input.battles);
  return store.db.write(() => {
    const parents = store.battles
      .heads(arenaId)
      .filter((head) => head.evolutionStatus === 'proposed' && (only?.has(head.id) ?? true))
      .map((head) => store.battles.get(arenaId, head.id))
      .filter((battle) => isNewQuestion(battle, battle.evolution as Evolution));
    return {
      battles: parents.map((battle) => accept(store, arenaId, battle, battle.evolution as Evolution, input.judge)),
      parents: parents.map(({ id }) => id),
    };
  });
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
