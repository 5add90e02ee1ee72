// The real desktop app: how soon it is usable, and how it answers while it works.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { givenReply, givenRun } from '../../src/main/datasets/results';
import { bundledPath } from '../../src/main/formats/bundled';
import { Store } from '../../src/main/store/store';
import type { DesktopBridge } from '../../src/shared/bridge';
import { shortClips } from './footage';
import { medianOf, REPEATS, type Row, repeated, run, scratch, seconds } from './measure';
import { streamGazeDataset } from './streamgaze';
import { BenchWorkspace, questionFile } from './workspace';

const ELECTRON = process.env.FRAMEJUDGE_TEST_ELECTRON;
/** An Electron that fails to start waits on its error dialog for ever. */
const LONGEST_MS = 120_000;
const NO_ELECTRON: Row[] = [{ work: 'The window', measured: 'Not measured: Electron cannot run here' }];

/** Runs `script`, which may use nothing from outside itself, in a new window's page. */
async function inWindow<A, T>(
  workspace: BenchWorkspace,
  script: (argument: A) => Promise<T>,
  argument: A,
  switches: string[] = [],
): Promise<T> {
  const file = join(scratch(), 'page.js');
  writeFileSync(file, `(${script})(${JSON.stringify(argument)})`);
  const { ELECTRON_RUN_AS_NODE: _, ...env } = workspace.env as NodeJS.ProcessEnv;
  const args = [`--workspace=${workspace.folder}`, `--page-script=${file}`, ...switches];
  // Chromium refuses to start its sandbox as root.
  if (process.getuid?.() === 0) args.push('--no-sandbox');
  const { stdout } = await run(
    ELECTRON as string,
    [bundledPath('bench/speed/watch-window.js'), ...args],
    env,
    LONGEST_MS,
  );
  const result = JSON.parse(/^result (.*)/m.exec(stdout)?.[1] ?? '{"error": "The window closed early."}');
  if (result.error) throw new Error(result.error);
  return result;
}

/** Goes to each screen in turn, and returns the times at which each had drawn its selector. */
async function visit(screens: { hash?: string; selector: string }[]): Promise<number[]> {
  const drawn: number[] = [];
  for (const { hash, selector } of screens) {
    if (hash) location.hash = hash;
    const limit = Date.now() + 60_000;
    while (!document.querySelector(selector)) {
      if (Date.now() > limit) throw new Error(`${selector} never appeared.`);
      await new Promise((next) => setTimeout(next, 5));
    }
    await new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
    drawn.push(Date.now());
  }
  return drawn;
}

/** Ten runs of 10,000 items, each call as large as a real one with 8 frames. */
async function storeResults(workspace: BenchWorkspace): Promise<void> {
  await workspace.command(['import', questionFile(await shortClips(400), 10_000), '--name', 'many']);
  const store = new Store(workspace.folder);
  const dataset = store.datasets.named('many');
  const { list } = store.datasets.items(dataset.id);
  const frames = Array.from({ length: 8 }, (_, position) => ({ index: 17 * position, time: (17 * position) / 30 }));
  store.db.write(() => {
    for (let number = 0; number < 10; number++) {
      const model = `model-${number}`;
      const own = givenRun(store, dataset, { identity: model, model, type: 'imported', reader: 'robust' });
      store.runs.addItems(
        own.id,
        list.map(({ id }) => id),
      );
      for (const [position, item] of list.entries())
        store.calls.save({
          ...givenReply(own, item, `The answer is ${'ABCD'[(position * number) % 4]}.`),
          attempts: 1,
          prompt: item.source.question,
          media: [
            { fingerprint: '0'.repeat(32), path: item.media.name, maxSide: 768, width: 640, height: 360, frames },
          ],
        });
    }
  });
  store.db.close();
}

export async function startRows(): Promise<Row[]> {
  if (!ELECTRON) return NO_ELECTRON;
  const workspace = await BenchWorkspace.open();
  await storeResults(workspace);
  const launch = async (screens: Parameters<typeof visit>[0], switches?: string[]) => {
    const started = Date.now();
    return (await inWindow(workspace, visit, screens, switches)).map((time) => (time - started) / 1000);
  };
  const trial = async () => {
    const [empty = 0] = await launch([{ selector: 'p' }], ['--empty']);
    const [usable = 0, scored = 0] = await launch([
      { selector: 'main tbody tr' },
      { hash: '#/runs', selector: 'main tbody tr:nth-child(10) b' },
    ]);
    return { empty, usable, runs: scored - usable };
  };
  // The first start makes Chromium's profile, and is the first to grade the results.
  const first = await trial();
  const trials = await repeated(trial, 2 * REPEATS - 1);
  const [empty, usable] = [medianOf(trials, 'empty'), medianOf(trials, 'usable')];
  return [
    {
      work: 'Start to a usable window, 100,000 results stored',
      measured: `${seconds(usable)}; an empty window ${seconds(empty)}`,
      check: { what: 'times', value: usable / empty, atMost: 2.5 },
    },
    {
      work: 'From there to the scores of all ten runs',
      measured: `${seconds(medianOf(trials, 'runs'))}; ${seconds(first.runs)} the first time`,
    },
  ];
}

/** While each piece of work goes on: the page's longest wait for a frame, and for an answer from the core, in ms. */
async function watchWork(works: [method: string, input: object][][]): Promise<{ frame: number; call: number }[]> {
  const bridge = (window as unknown as { framejudge: DesktopBridge }).framejudge;
  const call = async (method: string, input: object) => {
    const result = await bridge.call(method, input);
    if (!result.ok) throw new Error(result.error.message);
  };
  const pause = (ms: number) => new Promise((next) => setTimeout(next, ms));
  location.hash = '#/runs';
  await pause(1500);
  const figures = [];
  for (const steps of works) {
    let going = true;
    const longest = async (wait: () => Promise<unknown>, rest: number) => {
      let most = 0;
      while (going) {
        const started = performance.now();
        await wait();
        most = Math.max(most, performance.now() - started);
        if (rest) await pause(rest);
      }
      return most;
    };
    const frame = longest(() => new Promise(requestAnimationFrame), 0);
    const answer = longest(() => call('runs.list', {}), 100);
    for (const [method, input] of steps) await call(method, input);
    going = false;
    figures.push({ frame: await frame, call: await answer });
  }
  return figures;
}

export async function responseRows(): Promise<Row[]> {
  if (!ELECTRON) return NO_ELECTRON;
  const workspace = await BenchWorkspace.open();
  const { dataset, video } = await streamGazeDataset();
  await workspace.command(['import', dataset, '--name', 'gaze']);
  const [gaze, out] = ['gaze.csv', 'overlay.mp4'].map((name) => join(workspace.folder, name));
  const samples = Array.from({ length: 1800 }, (_, n) => `${n / 60},${0.5 + 0.4 * Math.sin(n / 11)},0.5`);
  writeFileSync(gaze as string, `time,x,y\n${samples.join('\n')}\n`);
  const figures = await inWindow(workspace, watchWork, [
    [
      ['runs.start', { dataset: 'gaze', model: 'first' }],
      ['runs.wait', { run: 1 }],
    ],
    [['gaze.render', { video, source: { path: gaze }, out, end: 20 }]],
  ]);
  return figures.map(({ frame, call }, position) => ({
    work: `The window during ${position ? 'an overlay render' : 'the run of 30 questions'}`,
    measured: `Longest wait for a frame ${frame.toFixed(0)} ms, for the core ${call.toFixed(0)} ms`,
  }));
}
