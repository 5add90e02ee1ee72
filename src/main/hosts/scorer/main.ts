// FrameJudge's reader and metrics as one script, which an exported lmms-eval task carries and runs on Node 20 or later.
// It answers each line of JSON on its standard input with one line.
import { createInterface } from 'node:readline';
import type { Item } from '../../../shared/items';
import type { SampleScore } from '../../../shared/outcomes';
import { figureOf, type Metric } from '../../../shared/stats/metrics';
import { groundingScorer } from '../../benchmarks/nextgqa/scorer';
import type { Scoring } from '../../curation/release/tools/lmms-eval';
import type { Benchmark } from '../../eval/benchmark';
import { gradeItem, toSampleScore } from '../../eval/grade';
import { byKind } from '../../eval/scorers/by-kind';
import { type Scorer, unread } from '../../eval/scorers/scorer';

type Request = { scoring: Scoring; item: Item; reply: string | null } | { metric: Metric; scores: SampleScore[] };

// Node 20 lacks it.
Map.groupBy ??= <Key, T>(members: Iterable<T>, keyOf: (member: T, index: number) => Key) => {
  const groups = new Map<Key, T[]>();
  for (const [index, member] of [...members].entries()) {
    const key = keyOf(member, index);
    if (!groups.get(key)?.push(member)) groups.set(key, [member]);
  }
  return groups;
};

function scorerOf({ benchmark, choices, needsJudge }: Scoring): Scorer {
  const usual = byKind(choices);
  if (needsJudge) return { ...usual, score: () => unread('Only a judge can score it.') };
  return benchmark === 'nextgqa' ? groundingScorer(usual) : usual;
}

function answer(request: Request): unknown {
  if ('metric' in request) {
    const { value, items } = figureOf(request.metric, request.scores);
    return items ? value : null;
  }
  const { scoring, item, reply } = request;
  const benchmark = { scorer: scorerOf(scoring), solver: { answerText: ({ text }) => text } } as Benchmark;
  const answered = { reply: reply === null ? null : { text: reply }, error: null, recorded: null };
  return toSampleScore(item, gradeItem(benchmark, item, answered, 'robust'));
}

createInterface({ input: process.stdin }).on('line', (line) => console.log(JSON.stringify(answer(JSON.parse(line)))));
