import type { BattleRecord, Side } from '../../../shared/arena/types';
import { withoutReasoning } from '../../../shared/reading/clean';
import { DEFAULT_FRAME_SIDE } from '../../../shared/runs';
import { hashOf } from '../../formats/hash';
import type { Store } from '../../store/store';
import { isWaiting } from '../arenas';
import { saveRecords } from '../import';
import { chosen, type StepKind } from './step';

const SIDES: Side[] = ['a', 'b'];

/** A battle for every pair of `models` on the first `limit` first-round questions, where the two have not met yet. */
export function pairModels(store: Store, arenaId: number, models: string[], limit?: number): void {
  const meeting = (questionId: number, pair: string[]) => JSON.stringify([questionId, pair.toSorted()]);
  const met = new Set(store.battles.heads(arenaId).map((head) => meeting(head.questionId, Object.values(head.models))));
  const pairs = models.flatMap((first, index) => models.slice(index + 1).map((second) => [first, second]));
  const questions = store.battles.questions(arenaId).filter(({ round, videoId }) => round === 0 && videoId !== '');
  const records = questions.slice(0, limit).flatMap((question) =>
    pairs
      .filter((pair) => !met.has(meeting(question.id, pair)))
      .map((pair) => {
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
}

/** A contestant answers a question once, for all of its battles. It gets the video and the question, and never the persona. */
export const answer: StepKind = {
  prompts: ['arena-answer'],
  frames: 64,
  maxSide: DEFAULT_FRAME_SIDE,
  unusable: 'The reply was empty, or held only reasoning.',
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
    const given = seats()
      .map(({ battle, side }) => battle.answers[side])
      .find((text) => text !== null);
    const text =
      given ??
      withoutReasoning(
        (
          await ask(
            'answer',
            'arena-answer',
            { question: seat.battle.question },
            (reply) => withoutReasoning(reply) !== '',
          )
        ).reply?.text ?? '',
      );
    if (text === '' && given === undefined) return;
    store.db.write(() => {
      for (const { battle, side } of seats()) store.battles.fillAnswers(battle.id, { [side]: text });
    });
  },
};
