// Opening the review list, making an edit and validating, with 1,000 items and with 100,000, side by side.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Core } from '../src/main/api/core';
import { encodeVideo } from '../src/main/media/encode';
import { seededRandom } from '../src/shared/stats/random';

const SIZES = [1000, 10_000, 100_000];
const ITEMS_ON_A_VIDEO = 20;
const ROUNDS = 21;
const VALIDATIONS = 3;
const WORDS = 'ball kite cart door lamp dog cup hand wheel leaf rises sinks turns opens fades spins drifts stops'.split(
  ' ',
);
const dataset = 'set';
const reviewer = 'ann';

const root = mkdtempSync(join(tmpdir(), 'framejudge-bench-'));
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] as number;

async function milliseconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** A fresh core for each measurement, so that nothing is in memory but what the system caches. */
async function inWorkspace<T>(workspace: string, work: (call: Core['call']) => Promise<T>): Promise<T> {
  const core = new Core({ workspace });
  await core.call('workspace.info', {});
  return work(core.call).finally(() => core.close());
}

/** One short video stands in for all of them, under as many different names as `names`. */
async function build(size: number, names: number): Promise<string> {
  const random = seededRandom(size);
  const phrase = (length: number) => Array.from({ length }, () => WORDS[Math.floor(random() * WORDS.length)]).join(' ');
  const row = (n: number) => ({
    ...{ id: `q${n}`, media: `videos/${n % names}/../../clip.mp4`, tags: [`tag${n % 7}`] },
    question: `What happens after the ${phrase(6)}?`,
    options: ['first', 'second', 'third', 'fourth'].map((place) => `${place} ${phrase(2)}`),
    answer: 'ABCD'[Math.floor(random() * 4)],
  });
  const path = join(root, `${size}-${names}.jsonl`);
  writeFileSync(path, Array.from({ length: size }, (_, n) => JSON.stringify(row(n))).join('\n'));
  const workspace = join(root, `${size}-${names}`);
  await inWorkspace(workspace, (call) => call('datasets.import', { path, name: dataset }));
  return workspace;
}

/** What the Review tab asks for, when it opens and again after each change. */
async function showList(call: Core['call'], item: string): Promise<void> {
  await call('curation.datasets', {});
  await call('curation.items', { dataset, offset: 0, limit: 200 });
  await call('curation.undoable', { dataset, reviewer });
  await call('curation.item', { dataset, item, reviewer });
  await call('curation.shown', { dataset, item, reviewer });
  await call('curation.check', { dataset, item });
}

function session(workspace: string, size: number, round: number): Promise<Record<string, number>> {
  const item = `q${round * 37}`;
  return inWorkspace(workspace, async (call) => ({
    'open the list': await milliseconds(() => showList(call, item)),
    'edit, and refresh': await milliseconds(async () => {
      await call('curation.edit', { dataset, item, reviewer, edit: { question: `What happens in round ${round}?` } });
      await showList(call, item);
    }),
    'accept, and refresh': await milliseconds(async () => {
      await call('curation.decide', { dataset, items: [item], decision: 'accept', reviewer });
      await showList(call, item);
    }),
    'undo, and refresh': await milliseconds(async () => {
      await call('curation.undo', { dataset, reviewer });
      await showList(call, item);
    }),
    'go to the last item': await milliseconds(async () => {
      const index = await call('curation.index', { dataset, item: `q${size - 1}` });
      await call('curation.items', { dataset, offset: index - 199, limit: 200 });
    }),
    'first search': await milliseconds(() =>
      call('curation.items', { dataset, search: 'kite', offset: 0, limit: 200 }),
    ),
    'next search': await milliseconds(() => call('curation.items', { dataset, search: 'lamp', offset: 0, limit: 200 })),
  }));
}

async function validation(workspace: string): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < VALIDATIONS; round++)
    times.push(await inWorkspace(workspace, (call) => milliseconds(() => call('curation.validate', { dataset }))));
  return median(times);
}

try {
  const black = Array.from({ length: 10 }, () => new Uint8Array(32 * 32 * 3));
  await encodeVideo(black.values(), { width: 32, height: 32 }, 10, join(root, 'clip.mp4'));
  const spread: string[] = [];
  for (const size of SIZES) spread.push(await build(size, size / ITEMS_ON_A_VIDEO));

  const rounds: Record<string, number>[][] = [];
  for (let round = 0; round < ROUNDS; round++)
    rounds.push([
      await session(spread[0] as string, 1000, round),
      await session(spread.at(-1) as string, 100_000, round),
    ]);
  console.log(`Median of ${ROUNDS} alternating rounds, in ms`);
  console.table(
    Object.keys(rounds[0]?.[0] ?? {}).map((step) => {
      const [small = 0, large = 0] = [0, 1].map((side) => median(rounds.map((pair) => pair[side]?.[step] ?? 0)));
      return {
        step,
        '1,000 items': small.toFixed(1),
        '100,000 items': large.toFixed(1),
        ratio: (large / small).toFixed(2),
      };
    }),
  );

  const rows = [];
  for (const [index, size] of SIZES.entries()) {
    const [apart, together] = [await validation(spread[index] as string), await validation(await build(size, 1))];
    const each = (time: number) => `${time.toFixed(0)} ms, ${((1000 * time) / size).toFixed(0)} µs an item`;
    rows.push({
      items: size,
      [`${ITEMS_ON_A_VIDEO} items on each video`]: each(apart),
      'all on one video': each(together),
    });
  }
  console.log(`Validation, median of ${VALIDATIONS}`);
  console.table(rows);
} finally {
  rmSync(root, { recursive: true, force: true });
}
