// Long runs on cached frames: how close they come to the server's pace, and how they grow.
import { shortClips } from './footage';
import { type Row, seconds } from './measure';
import { BenchWorkspace, questionFile } from './workspace';

const CLIPS = 40;

async function withCachedFrames(): Promise<{ workspace: BenchWorkspace; clips: string[] }> {
  const [workspace, clips] = [await BenchWorkspace.open(), await shortClips(CLIPS)];
  await workspace.evaluate(questionFile(clips, CLIPS), 'second', CLIPS);
  return { workspace, clips };
}

export async function rateRows(): Promise<Row[]> {
  const [items, concurrency, delayMs] = [2000, 32, 500];
  const { workspace, clips } = await withCachedFrames();
  workspace.delayMs = delayMs;
  const run = await workspace.evaluate(questionFile(clips, items), 'first', items, ['--concurrency', `${concurrency}`]);
  const ideal = (items * delayMs) / 1000 / concurrency;
  return [
    {
      work: '2,000 items, 500 ms server, concurrency 32',
      measured: `${seconds(run.seconds)}; the ideal ${seconds(ideal)}`,
      check: { what: 'of the ideal rate', value: ideal / run.seconds, atLeast: 0.9 },
    },
  ];
}

export async function scaleRows(): Promise<Row[]> {
  const runOf = async (items: number) => {
    const { workspace, clips } = await withCachedFrames();
    return workspace.evaluate(questionFile(clips, items), 'first', items);
  };
  const [few, many] = [await runOf(1000), await runOf(10_000)];
  return [
    {
      work: '10,000 items against 1,000: time',
      measured: `${seconds(many.seconds)}; ${seconds(few.seconds)}`,
      check: { what: 'times', value: many.seconds / few.seconds, atMost: 11 },
    },
    {
      work: '10,000 items against 1,000: peak memory',
      measured: `${many.megabytes.toFixed(0)} MB; ${few.megabytes.toFixed(0)} MB`,
      check: { what: 'times', value: many.megabytes / few.megabytes, atMost: 1.3 },
    },
  ];
}
