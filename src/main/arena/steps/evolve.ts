import { critiqueOf } from '../../../shared/arena/sides';
import { CRITERIA, type Difficulty, type Evolution, SIDES } from '../../../shared/arena/types';
import type { Reply } from '../../../shared/calls';
import { plainText } from '../../../shared/reading/clean';
import { readSections } from '../../../shared/reading/sections';
import { type Battle, type BattleHead, isAnswered } from '../../store/battles';
import type { Store } from '../../store/store';
import { joinedLines, linesOf, markedFaults, ratedStatus } from '../evolution';
import { EVOLVE_SECTIONS, toEvolution } from '../files/record';
import { battleValues } from './judge';
import { chosen, type StepKind, wholeText } from './step';

function ratingsIn(section: string): Difficulty {
  const text = plainText(section);
  const ratings = [...CRITERIA, 'Overall'].flatMap((name) => {
    const rating = new RegExp(`${name}(?: difficulty)?\\W{1,4}([1-5](?:\\.\\d)?)(?![\\d-])`, 'i').exec(text)?.[1];
    return rating === undefined ? [] : [[name, Number(rating)]];
  });
  return Object.fromEntries(ratings);
}

function readDifficulty(reply: string): Evolution['difficulty'] {
  const sections = readSections(reply, ['Old Question', 'New Question']);
  const difficulty = { old: ratingsIn(sections['Old Question'] ?? ''), new: ratingsIn(sections['New Question'] ?? '') };
  return difficulty.old.Overall && difficulty.new.Overall ? difficulty : undefined;
}

/** The examiner has yet to propose for it. */
export const isOpen = ({ evolutionStatus }: BattleHead): boolean => [null, 'draft', 'unread'].includes(evolutionStatus);

/** What people wrote on the Evolve tab, or else what they marked while voting. */
function faultsFromPeople(store: Store, { id, evolution }: Battle): string[] {
  const given = evolution?.given;
  if (!given) return markedFaults(store, id).map(({ side, text }) => `In answer ${side.toUpperCase()}: "${text}"`);
  return SIDES.flatMap((side) => [
    ...linesOf(given.faults[side]).map((line) => `In answer ${side.toUpperCase()}: ${line}`),
    ...linesOf(given.weaknesses[side]).map((line) => `A weakness of answer ${side.toUpperCase()}: ${line}`),
  ]);
}

/** The questions that a new proposal replaces. An unread reply is asked for again unchanged, so it adds none. */
function earlierQuestions({ evolution }: Battle): string[] {
  const { status, earlier = [], proposed, question } = evolution ?? {};
  return [...earlier, ...(status === 'draft' ? [proposed, question].flatMap((text) => text || []) : [])];
}

const askForAnother = (earlier: string[]): string | undefined =>
  earlier.length
    ? `These questions have been tried. Write a different one, harder than all of them:\n${earlier.map((text) => `- ${text}`).join('\n')}`
    : undefined;

/** The examiner finds the answers' faults and writes a harder question. A second call rates the old one and the new. */
export const evolve: StepKind = {
  prompts: ['arena-evolve', 'arena-difficulty'],
  frames: 128,
  maxSide: 512,
  unusable: 'The reply was cut off, or held no new question or no overall rating of both questions.',
  pending: ({ store, arenaId, request }) =>
    chosen(store.battles.heads(arenaId), request)
      .filter((head) => isAnswered(head) && isOpen(head))
      .map(({ id, videoId }) => ({ id: String(id), videoId })),
  async work(scope, task, ask) {
    const { store, arenaId, model } = scope;
    const battle = store.battles.get(arenaId, Number(task.id));
    if (!isOpen(battle)) return;
    const values = {
      ...battleValues(scope, battle, false),
      faults: faultsFromPeople(store, battle).join('\n') || 'None.',
    };
    const read = (reply: Reply) =>
      toEvolution(readSections(wholeText(reply), EVOLVE_SECTIONS), model, reply.text ?? '');
    const isUsable = (reply: Reply) => read(reply).question !== '';
    const { reply } = await ask('evolve', 'arena-evolve', values, isUsable, askForAnother(earlierQuestions(battle)));
    if (!reply) return;
    const proposal = read(reply);
    const rating = proposal.question
      ? await ask(
          'difficulty',
          'arena-difficulty',
          { ...values, new_question: proposal.question },
          (reply) => readDifficulty(wholeText(reply)) !== undefined,
        )
      : undefined;
    const difficulty = readDifficulty(wholeText(rating?.reply));
    store.db.write(() => {
      // A person may have edited or decided it in the meantime.
      const now = store.battles.get(arenaId, battle.id);
      if (!isOpen(now)) return;
      const { given, withdrawn } = now.evolution ?? {};
      const earlier = earlierQuestions(now);
      store.battles.setEvolution(battle.id, {
        ...proposal,
        ...(given && critiqueOf((list, side) => joinedLines(given[list][side], proposal[list][side]))),
        ...{ given, withdrawn, difficulty, earlier: earlier.length ? earlier : undefined },
        status: difficulty ? ratedStatus({ ...proposal, difficulty }) : 'unread',
      });
    });
  },
};
