import { readSections } from '../../../shared/reading/sections';
import { isFile } from '../../formats/source';
import { type StepKind, wholeText } from './step';

/** Closely related to the video, less related, and unrelated. */
const PERSONAS = [1, 2, 3];

function readUsers(reply: string): { number: number; persona: string; question: string }[] {
  const sections = readSections(
    reply,
    PERSONAS.flatMap((number) => [`Persona ${number}`, `Question ${number}`]),
  );
  const users = PERSONAS.map((number) => ({
    number,
    persona: sections[`Persona ${number}`] ?? '',
    question: sections[`Question ${number}`] ?? '',
  }));
  return users.every(({ persona, question }) => persona && question) ? users : [];
}

/** An examiner writes three personas for a video, and a question for each. */
export const simulate: StepKind = {
  prompts: ['arena-simulate'],
  frames: 128,
  maxSide: 512,
  unusable: 'The reply was cut off, or did not hold three personas with a question each.',
  pending({ store, arenaId }) {
    const done = new Set(
      store.battles
        .questions(arenaId)
        .flatMap(({ videoId, qid }) => (PERSONAS.some((number) => qid === `${videoId}_${number}`) ? videoId : [])),
    );
    return [...store.datasets.media(arenaId).values()]
      .filter(({ name, path }) => !done.has(name) && isFile(path))
      .map(({ name }) => ({ id: name, videoId: name }));
  },
  async work({ store, arenaId, model }, { videoId }, ask) {
    const { reply } = await ask('simulate', 'arena-simulate', {}, (reply) => readUsers(wholeText(reply)).length > 0);
    store.db.write(() => {
      for (const { number, ...user } of readUsers(wholeText(reply)))
        store.battles.addQuestion(arenaId, { videoId, qid: `${videoId}_${number}`, round: 0, ...user }, model);
    });
  },
};
