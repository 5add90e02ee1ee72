// An overlay render against a plain transcode with the same encoder settings, and its memory over an hour of video.
// Usage: npm run bench -- overlay FOOTAGE. Memory is read from /proc, so that part needs Linux.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ffmpegPath } from '../src/main/media/ffmpeg';
import { gazeTrack } from '../src/main/media/gaze-track';
import { renderVideo } from '../src/main/media/render';
import { MediaService } from '../src/main/media/service';
import { FileCache } from '../src/main/store/file-cache';
import { ringRadius } from '../src/shared/gaze';

const footage = process.argv[2] ?? '/usr/lib/python3/dist-packages/imageio/resources/images/cockatoo.mp4';
if (!existsSync(footage)) throw new Error(`Give a video. ${footage} is in Debian's python3-imageio.`);

const folder = mkdtempSync(join(tmpdir(), 'framejudge-bench-'));
const media = new MediaService(new FileCache(join(folder, 'cache'), 2 ** 30), (_, content) => content);
const ffmpeg = (...args: string[]) => execFileSync(ffmpegPath(), ['-v', 'error', '-y', ...args]);

function ffmpegMegabytes(): number {
  const list = `/proc/${process.pid}/task/${process.pid}/children`;
  const [child] = existsSync(list) ? readFileSync(list, 'utf8').split(' ') : [];
  return child ? Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${child}/status`, 'utf8'))?.[1]) / 1024 : Number.NaN;
}

async function measure(height: number, seconds: number, repeats: number): Promise<void> {
  const [unit, path, table] = ['unit.mp4', `${seconds}.mp4`, `${seconds}.csv`].map((name) => join(folder, name)) as [
    string,
    string,
    string,
  ];
  ffmpeg('-i', footage, '-an', '-vf', `scale=-2:${height},format=yuv420p`, '-preset', 'veryfast', unit);
  ffmpeg('-stream_loop', '-1', '-i', unit, '-t', String(seconds), '-c', 'copy', path);
  // It moves on every frame, which is the most work for the overlay.
  const rows = Array.from(
    { length: 60 * seconds },
    (_, n) => `${n / 60},${0.5 + 0.4 * Math.sin(n / 11)},${0.5 + 0.4 * Math.cos(n / 17)}`,
  );
  const video = await media.video(path);
  const times = { plain: [] as number[], overlay: [] as number[] };
  const memory = new Map<number, number>();
  for (let repeat = 0; repeat < repeats; repeat++) {
    // A new file each time, so that reading the gaze is timed too and never comes from memory.
    writeFileSync(table, `time,x,y\n${rows.join('\n')}${'\n'.repeat(repeat)}`);
    for (const kind of ['plain', 'overlay'] as const) {
      const started = performance.now();
      const gaze =
        kind === 'overlay'
          ? { points: (await gazeTrack(video, { path: table })).points, radius: ringRadius({}, video.probe.width) }
          : undefined;
      const onProgress = (share: number) =>
        gaze && share < 0.95 && memory.set(Math.ceil(10 * share), ffmpegMegabytes());
      await renderVideo(video, join(folder, 'out.mp4'), { gaze, onProgress, signal: new AbortController().signal });
      times[kind].push((performance.now() - started) / 1000);
    }
  }
  const [plain = 0, overlay = 0] = [times.plain, times.overlay].map(
    (own) => own.sort((a, b) => a - b)[own.length >> 1],
  );
  const levels = [1, 5, 9].map((tenth) => memory.get(tenth)?.toFixed(0) ?? '-').join(', ');
  const { width, times: frames } = video.probe;
  console.log(
    `| ${seconds} s, ${width} x ${height}, ${frames.length} frames | ${plain.toFixed(1)} s | ${overlay.toFixed(1)} s | ${(overlay / plain).toFixed(2)} | ${levels} |`,
  );
}

try {
  console.log(`${ffmpeg('-version').toString().split(' Copyright')[0]}\n`);
  console.log("| Video | Plain | Overlay | Ratio | ffmpeg's MB at 10%, 50%, 90% |\n|---|---:|---:|---:|---|");
  await measure(720, 42, 3);
  await measure(180, 3600, 1);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
