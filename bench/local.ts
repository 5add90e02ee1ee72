// A model on this computer, with and without the shared prefix. Needs Linux, for the CPU time and memory of its processes.
// Usage: npm run bench -- local [shared] [loop] [memory]. The default is shared. The first time sets the model up.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Core } from '../src/main/api/core';
import { bundledPath } from '../src/main/formats/bundled';
import { jsonLines } from '../src/main/formats/json';
import { ffmpegPath } from '../src/main/media/ffmpeg';
import { snapshotOf } from '../src/main/models/transformers/checkpoint';
import { environmentPaths } from '../src/main/models/transformers/environment';
import { LOCAL_MAX_TOKENS, STARTER_MODEL } from '../src/shared/local-models';
import { type Row, run, scratch, seconds, TABLE_HEAD, tableLine } from './speed/measure';

const REFERENCE = process.env.FRAMEJUDGE_REFERENCE_DATA;
const VIDEO =
  process.env.FRAMEJUDGE_BENCH_FOOTAGE ?? (REFERENCE && join(REFERENCE, 'tempcompass/videos/1021488277.mp4'));
const FRAMES = 8;
const SAMPLE_MS = 100;
const TICKS_PER_SECOND = 100;
const QUESTIONS = [
  ['What is the main thing in the video?', 'a fruit', 'a car', 'a bird'],
  ['How does it move?', 'it turns clockwise', 'it turns anticlockwise', 'it stays still'],
  ['Does the camera move?', 'it zooms in', 'it pans left', 'it stays still'],
  ['Which colour is most common?', 'white', 'green', 'red'],
  ['Where was it filmed?', 'on a street', 'in a studio', 'in a forest'],
  ['How many people appear?', 'none', 'one', 'several'],
  ['How does the light change?', 'it gets darker', 'it gets brighter', 'it stays the same'],
  ['At what speed is it played?', 'slow motion', 'normal speed', 'time lapse'],
  ['What happens at the end?', 'something falls', 'the same as at the start', 'someone waves'],
  ['Is there any writing?', 'a title', 'a sign', 'none'],
  ['How many shots does it have?', 'one', 'two', 'more'],
  ['What could it be made for?', 'the news', 'an advertisement', 'a sports match'],
];

interface Trial {
  wall: number;
  cpu: number;
  peakBytes: number;
  load: number;
  stdout: string;
}

function descendants(pid: number): number[] {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
  );
  return [pid, ...children.map(Number).flatMap(descendants)];
}

/** The CPU time of all its processes, and the peak memory of the largest, as last seen in /proc. */
async function measured(command: string, args: string[], env = process.env): Promise<Trial> {
  const ticks = new Map<number, number>();
  let peakBytes = 0;
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  const started = performance.now();
  const child = execFile(command, args, { env }, (error, stdout) => (error ? reject(error) : resolve(stdout)));
  const timer = setInterval(() => {
    try {
      for (const pid of descendants(child.pid as number)) {
        const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ').slice(11, 13) ?? [];
        ticks.set(pid, Number(user) + Number(system));
        const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
        peakBytes = Math.max(peakBytes, 1024 * Number(peak ?? 0));
      }
    } catch {
      // A process ended while it was being read.
    }
  }, SAMPLE_MS);
  const stdout = await promise.finally(() => clearInterval(timer));
  const cpu = [...ticks.values()].reduce((sum, count) => sum + count, 0) / TICKS_PER_SECOND;
  return { wall: (performance.now() - started) / 1000, cpu, peakBytes, load: loadavg()[0] as number, stdout };
}

const framejudge = (...args: string[]) =>
  measured(process.execPath, [bundledPath('bin/framejudge.js'), ...args, '--yes', '--json']);

/** The whole command, in a new workspace. */
async function evaluate(videos: string[], questions: number, frames: number, sharedPrefix = true) {
  const folder = scratch();
  const [dataset, config, workspace] = ['quiz.jsonl', 'models.yaml', 'workspace'].map((name) => join(folder, name)) as [
    string,
    string,
    string,
  ];
  const rows = videos.flatMap((media, video) =>
    QUESTIONS.slice(0, questions).map(([question, ...options], index) => ({
      id: `${video}-${index}`,
      media,
      question,
      options,
      answer: 'A',
    })),
  );
  writeFileSync(dataset, jsonLines(rows));
  const entry = { model_type: 'transformers', model: STARTER_MODEL.checkpoint, shared_prefix: sharedPrefix };
  writeFileSync(config, JSON.stringify({ models: { local: entry } }));
  const trial = await framejudge(
    'run',
    dataset,
    '--model',
    'local',
    '--frames',
    String(frames),
    '--workspace',
    workspace,
    '--config',
    config,
  );
  const core = new Core({ workspace, config });
  const id = JSON.parse(trial.stdout).run_id;
  const calls = await Promise.all(
    rows.map(async (row) => (await core.call('runs.result', { run: id, item: row.id })).answer),
  );
  const { mediaId, answer } = await core.call('runs.result', { run: id, item: '0-0' });
  const frameAt = (position: number) => core.media(`/media/sent/${mediaId}/${answer.id}/${position}`);
  const sent = (await Promise.all(Array.from({ length: frames }, (_, position) => frameAt(position)))) as {
    bytes: Uint8Array;
  }[];
  const { model } = (await core.call('runs.get', { run: id })).settings as {
    model: { parameters: Record<string, string> };
  };
  await core.close();
  return { ...trial, calls, sent, parameters: model.parameters, replies: calls.map(({ reply }) => reply?.text) };
}

type Evaluated = Awaited<ReturnType<typeof evaluate>>;

const timeText = ({ wall, cpu, load }: Trial) => `${seconds(wall)}, ${seconds(cpu)} of CPU, load ${load.toFixed(1)}`;

function beside(work: string, shared: Evaluated, other: Trial, replies: unknown): Row {
  if (!isDeepStrictEqual(replies, shared.replies))
    throw new Error(`${work} gave other replies: ${JSON.stringify([replies, shared.replies])}`);
  return {
    work,
    measured: `${timeText(other)}; equal replies; ${(other.cpu / shared.cpu).toFixed(1)} times the CPU`,
    check: { what: 'times as long', value: other.wall / shared.wall, atLeast: 4 },
  };
}

function sharedRow(shared: Evaluated): Row {
  const [first = 0, ...later] = shared.calls.map(({ reply }) => reply?.seconds ?? 0);
  const rest = later.reduce((sum, time) => sum + time, 0);
  const parts = `the first question ${seconds(first)}, the other ${later.length} ${seconds(rest)}, starting ${seconds(shared.wall - first - rest)}`;
  return {
    work: `${QUESTIONS.length} questions on one video at ${FRAMES} frames`,
    measured: `${timeText(shared)}: ${parts}`,
  };
}

async function loopRow(shared: Evaluated): Promise<Row> {
  const folder = scratch();
  const frames = shared.sent.map(({ bytes }, index) => {
    writeFileSync(join(folder, `${index}.jpg`), bytes);
    return join(folder, `${index}.jpg`);
  });
  const job = {
    ...shared.parameters,
    ...{
      frames,
      maxTokens: LOCAL_MAX_TOKENS,
      folder: snapshotOf(STARTER_MODEL.checkpoint, shared.parameters.commit as string),
    },
    times: shared.calls[0]?.media[0]?.frames.map(({ time }) => time),
    prompts: shared.calls.map(({ prompt }) => prompt),
  };
  writeFileSync(join(folder, 'job.json'), JSON.stringify(job));
  const { python, bytecode } = environmentPaths();
  const args = ['-X', `pycache_prefix=${bytecode}`, bundledPath('bench/local/plain_loop.py'), join(folder, 'job.json')];
  const trial = await measured(process.env.FRAMEJUDGE_PYTHON ?? python, args, { ...process.env, HF_HUB_OFFLINE: '1' });
  return beside(
    'A plain transformers loop, on frames that are already decoded',
    shared,
    trial,
    JSON.parse(trial.stdout),
  );
}

async function memoryRow(video: string): Promise<Row> {
  const folder = scratch();
  const videos = Array.from({ length: 20 }, (_, index) => join(folder, `${index}.mp4`));
  for (const [index, path] of videos.entries())
    await run(ffmpegPath(), [
      '-v',
      'error',
      '-i',
      video,
      '-t',
      '1',
      '-vf',
      `hue=h=${18 * index}`,
      '-an',
      '-preset',
      'ultrafast',
      path,
    ]);
  const [few, many] = [await evaluate(videos.slice(0, 2), 2, 2), await evaluate(videos, 2, 2)];
  const gigabytes = ({ peakBytes }: Trial) => `${(peakBytes / 1e9).toFixed(2)} GB`;
  return {
    work: 'Peak memory of the Python process, with 2 questions a video at 2 frames',
    measured: `${gigabytes(few)} for 2 videos, ${gigabytes(many)} for 20`,
    check: { what: 'times as much', value: many.peakBytes / few.peakBytes, atMost: 1.1 },
  };
}

const parts = process.argv.length > 2 ? process.argv.slice(2) : ['shared'];
if (!VIDEO || parts.some((part) => !['shared', 'loop', 'memory'].includes(part))) {
  console.error('Name any of shared, loop and memory, and set FRAMEJUDGE_BENCH_FOOTAGE to a video.');
  process.exit(2);
}
const print = (row: Row) => console.log(tableLine(row));
// This sets the model up, and leaves Python's compiled modules and the weights in their caches.
await framejudge('models', 'test', `hf:${STARTER_MODEL.checkpoint}`, '--workspace', join(scratch(), 'workspace'));
console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores; ${STARTER_MODEL.checkpoint}\n\n${TABLE_HEAD}`);
if (parts.includes('shared') || parts.includes('loop')) {
  const shared = await evaluate([VIDEO], QUESTIONS.length, FRAMES);
  print(sharedRow(shared));
  if (parts.includes('shared')) {
    const plain = await evaluate([VIDEO], QUESTIONS.length, FRAMES, false);
    print(beside('The same with `shared_prefix: false`', shared, plain, plain.replies));
  }
  if (parts.includes('loop')) print(await loopRow(shared));
}
if (parts.includes('memory')) print(await memoryRow(VIDEO));
