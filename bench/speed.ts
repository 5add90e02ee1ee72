// Every speed target, measured side by side. Usage: npm run bench, or npm run bench -- speed PART...
import { availableParallelism, cpus, totalmem } from 'node:os';
import { ffmpegPath } from '../src/main/media/ffmpeg';
import { clipRows, frameTrial, hourRows } from './speed/frames';
import { type Row, run, TABLE_HEAD, tableLine } from './speed/measure';
import { ratingRows } from './speed/ratings';
import { rateRows, scaleRows } from './speed/runs';
import { streamGazeRows } from './speed/streamgaze';
import { responseRows, startRows } from './speed/window';

const PARTS: Record<string, () => Promise<Row[]>> = {
  streamgaze: streamGazeRows,
  hour: hourRows,
  clips: clipRows,
  rate: rateRows,
  ratings: ratingRows,
  start: startRows,
  scale: scaleRows,
  response: responseRows,
};

async function measure(names: string[]): Promise<void> {
  const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown) {
    console.error(`There is no part "${unknown}". Name any of: ${Object.keys(PARTS).join(', ')}.`);
    process.exit(2);
  }
  const [ffmpeg] = (await run(ffmpegPath(), ['-version'])).stdout.split(' Copyright');
  const machine = `${cpus()[0]?.model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GB`;
  console.log(`${machine}; ${process.platform}; Node ${process.versions.node}; ${ffmpeg}\n\n${TABLE_HEAD}`);
  for (const name of names) for (const row of (await PARTS[name]?.()) ?? []) console.log(tableLine(row));
}

const args = process.argv.slice(2);
if (args[0] === '--frame-trial') await frameTrial(args[1] as string);
else await measure(args.length ? args : Object.keys(PARTS));
