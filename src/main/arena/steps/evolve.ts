import { CRITERIA, type Difficulty, type Evolution } from '../../../shared/arena/types';
import { plainText } from '../../../shared/reading/clean';
import { readSections } from '../../../shared/reading/sections';
import { type BattleHead, isAnswered } from '../../store/battles';
import { ratedStatus } from '../evolution';
import { EVOLVE_SECTIONS, toEvolution } from '../files/record';
import { markedFaults } from '../views';
import { battleValues } from './judge';
import { chosen, type StepKind } from './step';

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

const isOpen = ({ evolutionStatus }: BattleHead): boolean => evolutionStatus === null || evolutionStatus === 'unread';

/** The examiner finds the answers' faults and writes a harder question. A second call rates the old one and the new. */
export const evolve: StepKind = {
  prompts: ['arena-evolve', 'arena-difficulty'],
  frames: 128,
  maxSide: 512,
  unusable: 'The reply held no new question, or no overall rating of both questions.',
  pending: ({ store, arenaId, request }) =>
    chosen(store.battles.heads(arenaId), request)
      .filter((head) => isAnswered(head) && isOpen(head))
      .map(({ id, videoId }) => ({ id: String(id), videoId })),
  async work(scope, task, ask) {
    const { store, arenaId, model } = scope;
    const battle = store.battles.get(arenaId, Number(task.id));
    if (!isOpen(battle)) return;
    const faults = markedFaults(store, battle.id).map(({ side, text }) => `In answer ${side.toUpperCase()}: "${text}"`);
    const values = { ...battleValues(scope, battle, false), faults: faults.join('\n') || 'None.' };
    const read = (text: string) => toEvolution(readSections(text, EVOLVE_SECTIONS), model, text);
    const { reply } = await ask('evolve', 'arena-evolve', values, (text) => read(text).question !== '');
    if (!reply) return;
    const proposal = read(reply.text ?? '');
    const rating = proposal.question
      ? await ask(
          'difficulty',
          'arena-difficulty',
          { ...values, new_question: proposal.question },
          (text) => readDifficulty(text) !== undefined,
        )
      : undefined;
    const difficulty = readDifficulty(rating?.reply?.text ?? '');
    store.db.write(() => {
      // A person may have evolved it by hand in the meantime.
      if (isOpen(store.battles.get(arenaId, battle.id)))
        store.battles.setEvolution(battle.id, {
          ...proposal,
          difficulty,
          status: difficulty ? ratedStatus({ ...proposal, difficulty }) : 'unread',
        });
    });
  },
};
