// Answers against keys: the confusion table, and answers that a model favours.
import type { Confusion, Pattern } from '../../../shared/diagnosis';
import { clusteredDifference, toClusters } from '../../../shared/stats/interval';
import { barOf, ofTotal, whole } from './bars';
import { answerAndKey, type DiagnosedResult, NO_ANSWER } from './where';

type Answered = DiagnosedResult & NonNullable<ReturnType<typeof answerAndKey>>;

/** A smaller excess, as a share of the answers, is not worth a finding however sure it is. */
const LEAST_EXCESS = 0.08;
const LEVEL = 0.025;
/** With fewer videos the test takes each item on its own, or it could show nothing. */
const ENOUGH_CLUSTERS = 20;

const byTask = (rows: DiagnosedResult[]): [string, Answered[]][] => [
  ...Map.groupBy(
    rows.flatMap((row) => {
      const answered = answerAndKey(row);
      return answered ? { ...row, ...answered } : [];
    }),
    ({ item }) => item.task,
  ),
];

const choicesIn = (rows: Answered[]): string[] =>
  [...new Set(rows.flatMap(({ choices }) => choices))].sort((a, b) => Number(a.length > 1) - Number(b.length > 1));

export function confusionOf(results: DiagnosedResult[]): Confusion[] {
  return byTask(results).map(([task, rows]) => {
    const keys = choicesIn(rows).filter((choice) => rows.some(({ key }) => key === choice));
    const answers = [...choicesIn(rows), NO_ANSWER];
    const counts = keys.map((key) =>
      answers.map((answer) => rows.filter((row) => row.key === key && row.answer === answer).length),
    );
    return { task, keys, answers, counts };
  });
}

/**
 * Against a model that is as often right, whatever the key, and spreads its wrong answers evenly. Against the keys
 * alone, any noisy model would seem to favour the answers that are seldom right.
 */
function excessOf(choice: string, answered: Answered[]) {
  const rows = answered.filter(({ answer, choices }) => answer !== NO_ANSWER && choices.includes(choice));
  const accuracy = rows.filter(({ answer, key }) => answer === key).length / rows.length;
  const expected = ({ key, choices }: Answered) =>
    key === choice ? accuracy : (1 - accuracy) / Math.max(1, choices.length - 1);
  const hasClusters = new Set(rows.map(({ sampleScore }) => sampleScore.cluster)).size >= ENOUGH_CLUSTERS;
  const clusterOf = ({ sampleScore: { cluster, id } }: Answered) => (hasClusters ? cluster : id);
  return clusteredDifference(toClusters(rows, clusterOf, (row) => Number(row.answer === choice) - expected(row)));
}

export function answerBiases(results: DiagnosedResult[]): Pattern[] {
  const tasks = byTask(results);
  const tried = tasks.flatMap(([, rows]) => choicesIn(rows)).length;
  const isOnlyTask = new Set(results.map(({ item }) => item.task)).size === 1;
  return tasks.flatMap(([task, all]) =>
    choicesIn(all).flatMap((choice): Pattern[] => {
      const isYesNo = ({ choices }: Answered) => choices[0] === 'yes';
      const rows = all.filter((row) => isYesNo(row) === choice.length > 1);
      const [count = 0, keys = 0] = (['answer', 'key'] as const).map(
        (side) => rows.filter((row) => row[side] === choice).length,
      );
      const { value, p } = excessOf(choice, rows);
      if (count <= keys || value < LEAST_EXCESS || (p / 2) * tried > LEVEL) return [];
      const questions = isOnlyTask ? 'questions' : `${task} questions`;
      const total = rows.length;
      return [
        {
          ...{ kind: 'answer-bias', task, count, total },
          message: `It ${choice.length > 1 ? 'says' : 'chooses'} ${choice} on ${ofTotal(count, total)} ${questions} (${whole(count / total)}), though ${choice} is the key of ${whole(keys / total)}.`,
          where: { ...(!isOnlyTask && { task }), '@answer': choice },
          measure: `Share that is ${choice}`,
          bars: [
            barOf('Answers', rows, ({ answer }) => answer === choice),
            barOf('Keys', rows, ({ key }) => key === choice, true),
          ],
        },
      ];
    }),
  );
}
