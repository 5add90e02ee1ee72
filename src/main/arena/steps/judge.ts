import { nameMasker } from '../../../shared/arena/mask';
import { CRITERIA, OVERALL, type Side, turned } from '../../../shared/arena/types';
import { type BareVote, standingVotes } from '../../../shared/arena/verdicts';
import { withoutReasoning } from '../../../shared/reading/clean';
import { readSections, readWinner } from '../../../shared/reading/sections';
import { forEachCall } from '../../engine/job';
import { hashOf } from '../../formats/hash';
import { Memo } from '../../formats/memo';
import { type Battle, isAnswered } from '../../store/battles';
import { judgedHeads } from '../arenas';
import { chosen, type Scope, type StepKind } from './step';

/** A short reply with no sections may be a bare verdict. */
const BARE_VERDICT = 80;

function readJudgement(reply: string) {
  const sections = readSections(reply, [...CRITERIA, OVERALL]);
  const spoken = withoutReasoning(reply);
  return { sections, winner: readWinner(sections[OVERALL] ?? (spoken.length <= BARE_VERDICT ? spoken : '')) };
}

/** The orders (as `swapped`) in which the judge has yet to give a readable verdict. */
function ordersLeft(votes: readonly BareVote[], { model, request }: Scope): boolean[] {
  const given = standingVotes(votes).filter(
    ({ kind, judge, winner }) => kind === 'model' && judge === model && winner !== null,
  );
  return (request.singleOrder ? [false] : [false, true]).filter(
    (swapped) => !given.some((vote) => vote.swapped === swapped),
  );
}

const maskers = new Memo<Scope, (text: string) => string>(8);

/** A battle as a judge or an examiner is shown it. A model may favour its own name, so it too sees none. */
export function battleValues(scope: Scope, battle: Battle, swapped: boolean): Record<string, string> {
  const mask = maskers.get(scope, () => nameMasker(scope.store.battles.models(scope.arenaId)));
  const shown = (side: Side) => mask(battle.answers[turned(side, swapped)] ?? '');
  return { persona: battle.persona, question: battle.question, answer_a: shown('a'), answer_b: shown('b') };
}

export const judge: StepKind = {
  prompts: ['arena-judge'],
  frames: 128,
  maxSide: 512,
  unusable: 'No verdict could be read from the reply. It is kept, and counted as unread.',
  pending: (scope) =>
    chosen(judgedHeads(scope.store, scope.arenaId), scope.request)
      .filter((head) => isAnswered(head) && ordersLeft(head.votes, scope).length > 0)
      .map(({ id, videoId }) => ({ id: String(id), videoId })),
  async work(scope, task, ask) {
    const { store, arenaId, model } = scope;
    const battle = store.battles.get(arenaId, Number(task.id));
    await forEachCall(ordersLeft(store.votes.of(battle.id), scope), async (swapped) => {
      const { reply, seconds } = await ask(
        swapped ? 'judge-ba' : 'judge-ab',
        'arena-judge',
        battleValues(scope, battle, swapped),
        ({ text }) => readJudgement(text ?? '').winner !== null,
      );
      if (!reply) return false;
      const response = reply.text ?? '';
      const { sections, winner } = readJudgement(response);
      store.votes.add(battle.id, {
        ...{ uid: hashOf([model, swapped, response]), judge: model, kind: 'model', winner: turned(winner, swapped) },
        ...{ swapped, blind: true, undone: false, time: Date.now(), detail: { response, sections, seconds } },
      });
    });
  },
};
