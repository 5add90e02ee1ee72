import { type BattleRecord, SIDES } from '../../../shared/arena/types';
import type { Reply } from '../../../shared/calls';
import { withoutReasoning } from '../../../shared/reading/clean';
import { DEFAULT_FRAME_SIDE } from '../../../shared/runs';
import { hashOf } from '../../formats/hash';
import type { Store } from '../../store/store';
import { isWaiting } from '../arenas';
import { saveRecords } from '../save';
import { chosen, isCutOff, type Scope, type StepKind } from './step';

const meeting = (questionId: number, pair: string[]) => JSON.stringify([questionId, pair.toSorted()]);

/** The first `limit` first-round questions on which some pair of `models` has no battle, or one that lacks an answer. */
export function questionsToPair(store: Store, arenaId: number, models: string[], limit?: number) {
  const heads = Map.groupBy(store.battles.heads(arenaId), (head) =>
    meeting(head.questionId, Object.values(head.models)),
  );
  const pairs = models.flatMap((first, index) => models.slice(index + 1).map((second) => [first, second]));
  return store.battles
    .questions(arenaId)
    .filter(({ round, videoId }) => round === 0 && videoId !== '')
    .filter(({ id }) => pairs.some((pair) => heads.get(meeting(id, pair))?.some(isWaiting) ?? true))
    .slice(0, limit)
    .map((question) => ({ question, unmet: pairs.filter((pair) => !heads.has(meeting(question.id, pair))) }));
}

/** Makes the battles that those questions lack. Returns the questions' ids. */
export function pairModels(store: Store, arenaId: number, models: string[], limit?: number): number[] {
  const questions = questionsToPair(store, arenaId, models, limit);
  const records = questions.flatMap(({ question, unmet }) =>
    unmet.map((pair) => {
      // Sides and order are drawn by hash, so that neither a side nor a battle's number tells who is in it.
      const lot = (...parts: string[]) => hashOf([question.qid, question.question, ...parts]);
      const [a = '', b = ''] = pair.toSorted((x, y) => lot(x, y).localeCompare(lot(y, x)));
      const record: BattleRecord = {
        ...question,
        models: { a, b },
        answers: { a: null, b: null },
        votes: [],
        extra: {},
      };
      return { record, lot: lot(a, b, 'order') };
    }),
  );
  saveRecords(
    store,
    arenaId,
    records.sort((x, y) => x.lot.localeCompare(y.lot)).map(({ record }) => record),
  );
  return questions.map(({ question }) => question.id);
}

/**
 * The frames at which a question was answered before: by this model, or else by any, or else in the round that it was
 * evolved from. Undefined stands for the default.
 */
export function earlierFrames({ store, arenaId, model }: Scope): (questionId: number) => number | undefined {
  const runs = store.runs.list(arenaId, 'arena').filter((run) => run.settings.arena?.step === 'answer');
  const asked = new Map<string, number | undefined>();
  for (const run of [...runs.filter((run) => run.model === model), ...runs].reverse())
    for (const id of store.runs.itemIds(run.id)) asked.set(id, run.settings.arena?.frames);
  const heads = store.battles.heads(arenaId);
  const questionOf = new Map(heads.map(({ uid, questionId }) => [uid, questionId]));
  const evolvedFrom = new Map(
    heads.flatMap(({ questionId, parent }) => (parent ? [[questionId, questionOf.get(parent)]] : [])),
  );
  return (questionId) => {
    // A set ends the search where a file's parents form a loop.
    const rounds = new Set([questionId]);
    for (const id of rounds) {
      if (asked.has(String(id))) return asked.get(String(id));
      rounds.add(evolvedFrom.get(id) ?? id);
    }
    return undefined;
  };
}

/** A contestant answers a question once, for all of its battles. It gets the video and the question, and never the persona. */
export const answer: StepKind = {
  prompts: ['arena-answer'],
  frames: 64,
  maxSide: DEFAULT_FRAME_SIDE,
  unusable: 'The reply was empty, or held only reasoning. If it ended at the token limit, raise max_tokens.',
  pending({ store, arenaId, model, request }) {
    const owed = chosen(store.battles.heads(arenaId), request).filter(
      (head) => isWaiting(head) && SIDES.some((side) => head.models[side] === model && head.styles[side] === null),
    );
    return [
      ...new Map(owed.map(({ questionId, videoId }) => [questionId, { id: String(questionId), videoId }])).values(),
    ].sort((x, y) => Number(x.id) - Number(y.id));
  },
  async work({ store, model }, task, ask) {
    const seats = () =>
      store.battles
        .onQuestion(Number(task.id))
        .flatMap((battle) => SIDES.filter((side) => battle.models[side] === model).map((side) => ({ battle, side })));
    const [seat] = seats();
    if (!seat) return;
    const fill = (text: string, cutOff: boolean) =>
      store.db.write(() => {
        for (const { battle, side } of seats())
          store.battles.fillAnswers(battle.id, { [side]: text }, cutOff ? [side] : []);
      });
    const given = seats().find(({ battle, side }) => battle.answers[side] !== null);
    if (given) return fill(given.battle.answers[given.side] as string, given.battle.cutOff.includes(given.side));
    const spoken = (reply: Reply | null) => withoutReasoning(reply?.text ?? '');
    const { reply } = await ask(
      'answer',
      'arena-answer',
      { question: seat.battle.question },
      (reply) => spoken(reply) !== '',
    );
    if (spoken(reply) !== '') fill(spoken(reply), isCutOff(reply));
  },
};
