// Findings that are counts: replies with no answer, one answer for opposite videos, and evidence that no frame showed.
import type { Pattern } from '../../../shared/diagnosis';
import { toClusters } from '../../../shared/stats/interval';
import { share } from '../../../shared/stats/scores';
import { matchedGroups } from '../../../shared/stats/sets';
import { barOf, credit, ofTotal, soleTask, whole } from './bars';
import { type DiagnosedResult, faultOf, ONE_ANSWER } from './where';

const FAULTS = {
  'cut-off': ['replies were cut off at the token limit', "Raise the model's max_tokens."],
  refused: ['replies were refusals', ''],
  empty: ['replies were empty, or held only reasoning', ''],
  unread: ['replies hold no answer that could be read', 'A judge can settle them, or you can by hand.'],
  failed: ['items got no reply', 'Each says why.'],
} as const;
const MOST_BARS = 5;
/** Of the matching questions. A model that guesses between two options reaches it. */
const ONE_ANSWER_SHARE = 0.5;
const FEWEST_GROUPS = 3;

export function replyFaults(rows: DiagnosedResult[]): Pattern[] {
  const tasks = [...Map.groupBy(rows, ({ item }) => item.task)];
  return (Object.keys(FAULTS) as (keyof typeof FAULTS)[]).flatMap((kind) => {
    const has = (row: DiagnosedResult) => faultOf(row) === kind;
    const faulty = rows.filter(has);
    if (faulty.length === 0) return [];
    const [what, remedy] = FAULTS[kind];
    const right = faulty.filter(({ score }) => score.outcome === 'correct').length;
    const stillRight = right ? ` ${right.toLocaleString('en-US')} of them still scored as correct.` : '';
    const bars = tasks.map(([task, inTask]) => barOf(tasks.length > 1 ? task : 'All questions', inTask, has));
    return {
      ...{ kind, task: soleTask(faulty), count: faulty.length, total: rows.length, where: { '@reply': kind } },
      message: `${ofTotal(faulty.length, rows.length)} ${what}.${stillRight} ${remedy}`.trim(),
      measure: 'Share of the results',
      bars: bars
        .filter(({ value }) => value > 0)
        .sort((a, b) => b.value - a.value)
        .slice(0, MOST_BARS),
    };
  });
}

export function oneAnswers(rows: DiagnosedResult[]): Pattern[] {
  const groups = matchedGroups(rows.map(({ sampleScore }) => sampleScore)).filter(
    ({ members }) => new Set(members.map(({ conflict }) => conflict?.key)).size > 1,
  );
  const count = groups.filter(({ oneAnswer }) => oneAnswer).length;
  if (count < Math.max(FEWEST_GROUPS, ONE_ANSWER_SHARE * groups.length)) return [];
  const tasks = [...Map.groupBy(groups, ({ members }) => members[0]?.task ?? '')];
  return [
    {
      ...{ kind: 'one-answer', count, total: groups.length, where: { '@opposite videos': ONE_ANSWER } },
      task: tasks.length === 1 ? (tasks[0]?.[0] ?? null) : null,
      message: `It gives opposite videos one and the same answer on ${ofTotal(count, groups.length)} matching questions (${whole(count / groups.length)}).`,
      measure: 'Share with one answer',
      bars: tasks.slice(0, MOST_BARS).map(([task, inTask]) => {
        const { accuracy, low, high } = share(
          toClusters(
            inTask,
            ({ set }) => set,
            ({ oneAnswer }) => Number(oneAnswer),
          ),
        );
        return { name: tasks.length > 1 ? task : 'Matching questions', value: accuracy, low, high };
      }),
    },
  ];
}

export function missedEvidence(rows: DiagnosedResult[]): Pattern[] {
  const [seen = [], missed = []] = [true, false].map((saw) => rows.filter(({ sawEvidence }) => sawEvidence === saw));
  if (missed.length === 0) return [];
  const total = seen.length + missed.length;
  const bars = [
    barOf('No frame in the evidence', missed, credit),
    ...(seen.length ? [barOf('A frame in it', seen, credit, true)] : []),
  ];
  const [without, within] = bars.map(({ value }) => whole(value / 100));
  return [
    {
      ...{ kind: 'missed-evidence', task: soleTask(missed), count: missed.length, total, bars, measure: 'Accuracy' },
      where: { '@evidence': 'between frames' },
      message: `On ${ofTotal(missed.length, total)} questions the evidence fell between the frames that were sent. It gets ${without} of those right${within ? `, and ${within} of the others` : ''}. Send more frames.`,
    },
  ];
}
