// What configs/benchmarks/streamingbench.yaml cannot say: how its files are read, and its sequential and proactive questions.
import { z } from 'zod';
import type { Item } from '../../../shared/items';
import type { PromptFile } from '../../../shared/runs';
import { readMarked } from '../../datasets/table/read';
import { fillPrompt } from '../../engine/prompts';
import type { Benchmark, ScoredItem } from '../../eval/benchmark';
import type { Scorer } from '../../eval/scorers/scorer';
import { oneTurn } from '../../eval/solvers/one-turn';
import type { Solver } from '../../eval/solvers/solver';
import { fieldsOf } from '../../formats/json';
import { safeName } from '../../formats/write';
import { isProactive, nextTurn, scoreProactive, transcriptOf, turnsIn } from './proactive';
import { readStreamingBench } from './read';

const [EARLIER, POLL, OUTPUT] = ['streamingbench-earlier', 'streamingbench-poll', 'streamingbench-output'];
/** A poll's window begins as one second, which has no use for all of a run's frames. */
const POLL_FRAMES_PER_SECOND = 2;

const usual = oneTurn({ frames: 32, promptName: (item) => (isProactive(item) ? POLL : 'custom-choice') });

const solver: Solver = {
  ...usual,
  otherPrompts: (settings) => [...usual.otherPrompts(settings), EARLIER, OUTPUT],
  window: (item, { options }) => (options?.history === 'all' && !isProactive(item) ? { start: undefined } : {}),
  mostCalls: (item) => (isProactive(item) ? (item.media.end ?? 0) - (item.media.start ?? 0) : 1),
  showsKey: (item) => isProactive(item) || item.meta?.earlier !== undefined,
  async request(item, replies, context) {
    const { settings, shown } = context;
    const filled = (name: string, values: Record<string, string>) =>
      fillPrompt(settings.prompts[name] as PromptFile, values);
    if (!isProactive(item)) {
      const request = await usual.request(item, replies, context);
      const questions = item.meta?.earlier;
      if (typeof questions !== 'string') return request;
      return { parts: request.parts.toSpliced(-1, 0, { type: 'text', text: filled(EARLIER, { questions }) }) };
    }
    const { time = 0, isOutput } = nextTurn(item, replies) ?? {};
    const soFar: Item = { ...item, media: { ...item.media, end: time } };
    const [question] = (await usual.request(soFar, replies, context)).parts.slice(-1);
    const media = shown.toModel(soFar);
    const most = Math.ceil(POLL_FRAMES_PER_SECOND * (time - (item.media.start ?? 0)));
    const parts = shown.parts(soFar, media && { ...media, frames: Math.min(media.frames, most) });
    const text = filled(OUTPUT, { question: item.source.question });
    return { parts: [...parts, isOutput || !question ? { type: 'text', text } : question] };
  },
  continues: (replies, _, item) => isProactive(item) && nextTurn(item, replies) !== undefined,
  joinReplies: (item, replies) => (isProactive(item) ? transcriptOf(item, replies) : undefined),
};

const withProactive = (scorer: Scorer): Scorer => ({
  ...scorer,
  score: (item, reply, context) =>
    isProactive(item) ? scoreProactive(item, reply) : scorer.score(item, reply, context),
});

function replyOf({ item, reply, seconds }: ScoredItem): unknown {
  if (!isProactive(item)) return reply ?? '';
  const turns = turnsIn(reply ?? '');
  const history = turns.flatMap(({ time, reply: content }) => [
    { role: 'user', content: item.question, time, cost: seconds },
    { role: 'assistant', content, time, cost: seconds },
  ]);
  return { answered: turns.find(({ isOutput }) => isOutput)?.time ?? false, dialog_history: history };
}

/** The question files again, with each reply under the model's name. */
const submission: Benchmark['exports'][string] = (model, graded) => {
  const grouped = (results: ScoredItem[], depth: number) => [
    ...Map.groupBy(results, ({ item }) => String([item.meta?.place].flat().slice(0, depth))).values(),
  ];
  const record = (results: ScoredItem[]) => ({
    ...fieldsOf(results[0]?.item.meta?.record),
    questions: results.map((result) => ({
      ...fieldsOf(result.item.meta?.question),
      ...(!isProactive(result.item) && { answer: result.item.key }),
      [model]: replyOf(result),
    })),
  });
  return [...Map.groupBy(graded, ({ item }) => item.task)].map(([task, results]) => {
    const entries = grouped(results, 1).map((entry) =>
      task === 'sqa' ? grouped(entry, 2).map(record) : record(entry),
    );
    return { name: `${task}_output_${safeName(model)}.json`, content: `${JSON.stringify(entries, null, 2)}\n` };
  });
};

export const withStreaming = (fromFile: Benchmark): Benchmark => ({
  ...fromFile,
  layout: 'src/data (from github.com/THUNLP-MT/StreamingBench), or one of its questions_*.json files',
  async read(source, wanted) {
    const dataset = readStreamingBench(source);
    return dataset ? { dataset, results: [] } : readMarked(source, wanted, fromFile.id);
  },
  solver,
  scorer: withProactive(fromFile.scorer),
  officialScorer: withProactive(fromFile.officialScorer as Scorer),
  options: z.object({
    history: z.enum(['minute', 'all']).default('minute').meta({
      title: 'The model is shown',
      description: 'the minute before a question, or all of the video before it',
    }),
  }),
  exports: { ...fromFile.exports, submission },
});
