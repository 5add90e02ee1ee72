// Peak memory while reversing 1080p clips of two lengths, beside ffmpeg's own `reverse` filter on the short one.
// Usage: npm run bench -- reverse. Memory is read from /proc, so this needs Linux.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { reverseReel } from '../src/main/media/edit';
import { ffmpegPath, runFfmpeg } from '../src/main/media/ffmpeg';
import { probeVideo } from '../src/main/media/probe';

const FORMAT = { width: 1920, height: 1080, rate: 30 };
const [SHORT, LONG] = [10, 120];
const folder = mkdtempSync(join(tmpdir(), 'framejudge-bench-'));
const ffmpeg = (...args: string[]) => execFileSync(ffmpegPath(), ['-v', 'error', '-y', ...args]);

/** The sum of the children's own high-water marks, so that no peak falls between two looks. */
function childMegabytes(): number {
  const children = readFileSync(`/proc/${process.pid}/task/${process.pid}/children`, 'utf8').split(' ').filter(Boolean);
  return children.reduce((sum, child) => {
    try {
      return sum + Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child}/status`, 'utf8'))?.[1] ?? 0) / 1024;
    } catch {
      return sum;
    }
  }, 0);
}

async function measure(
  how: string,
  seconds: number,
  reverse: (source: string, target: string) => Promise<unknown>,
): Promise<number> {
  const [source, target] = [join(folder, 'in.mp4'), join(folder, 'out.mp4')];
  ffmpeg(
    '-stream_loop',
    '-1',
    '-i',
    join(folder, 'unit.mp4'),
    '-frames:v',
    String(seconds * FORMAT.rate),
    '-c',
    'copy',
    source,
  );
  const peak = { ffmpeg: 0, core: 0 };
  const watch = setInterval(() => {
    peak.ffmpeg = Math.max(peak.ffmpeg, childMegabytes());
    peak.core = Math.max(peak.core, process.memoryUsage.rss() / 2 ** 20);
  }, 20);
  await reverse(source, target).finally(() => clearInterval(watch));
  const frames = (await probeVideo(target)).times.length;
  if (frames !== seconds * FORMAT.rate) throw new Error(`${how} wrote ${frames} frames.`);
  const raw = (frames * FORMAT.width * FORMAT.height * 1.5) / 2 ** 20;
  console.log(`| ${how} | ${seconds} s | ${raw.toFixed(0)} | ${peak.ffmpeg.toFixed(0)} | ${peak.core.toFixed(0)} |`);
  return peak.ffmpeg;
}

const ours = (seconds: number) =>
  measure('FrameJudge', seconds, (path, target) =>
    reverseReel({ ...FORMAT, path, frames: seconds * FORMAT.rate }, target, {
      signal: new AbortController().signal,
      onFrames: () => undefined,
    }),
  );

try {
  ffmpeg(
    '-f',
    'lavfi',
    '-i',
    'testsrc2=s=1920x1080:r=30:d=2',
    '-preset',
    'veryfast',
    '-g',
    '15',
    '-bf',
    '0',
    '-pix_fmt',
    'yuv420p',
    join(folder, 'unit.mp4'),
  );
  console.log(`${ffmpeg('-version').toString().split(' Copyright')[0]}\n`);
  console.log(
    "| Reversed by | Clip | Raw frames, MB | ffmpeg's peak, MB | Node's peak, MB |\n|---|---:|---:|---:|---:|",
  );
  await measure("ffmpeg's `reverse`", SHORT, (source, target) =>
    runFfmpeg(['-i', source, '-vf', 'reverse', '-preset', 'veryfast', '-bf', '0', '-y', target]),
  );
  const [short, long] = [await ours(SHORT), await ours(LONG)];
  console.log(`\n${LONG / SHORT} times the length takes ${(long / short).toFixed(2)} times the memory.`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
