// From questions to JPEG frames: FrameJudge's media service against decord, PyAV and OpenCV.
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { decodePicture } from '../../src/main/media/pictures';
import { type MediaRequest, MediaService } from '../../src/main/media/service';
import { FileCache } from '../../src/main/store/file-cache';
import { DEFAULT_FRAME_SIDE } from '../../src/shared/runs';
import { longVideo, shortClips } from './footage';
import { type Row, run, runPeer, scratch, seconds, timed } from './measure';

const PEERS = ['decord', 'PyAV', 'OpenCV'];
/** As in a run with default settings. */
const CONCURRENCY = 4;
/** The mean difference in 8-bit levels up to which a peer's picture counts as the same frame. */
const SAME_FRAME = 3;

export const framesOf = (path: string, frames: number, window = {}): MediaRequest => ({
  ...{ path, kind: 'video', frames, maxSide: DEFAULT_FRAME_SIDE },
  ...window,
});

/** Runs in a process of its own with an empty cache, so that hashing and probing are timed too. Leaves the peers their task. */
export async function frameTrial(folder: string): Promise<void> {
  const requests: MediaRequest[] = JSON.parse(readFileSync(join(folder, 'requests.json'), 'utf8'));
  const media = new MediaService(new FileCache(scratch(), 2 ** 32), (_, content) => content);
  const questions: { path: string; width: number; height: number; frames: number[]; keyframes?: number[] }[] = [];
  const took = await timed(() => {
    const load = media.loaderFor(requests, new AbortController().signal);
    const queue = requests.entries();
    const worker = async () => {
      for (const [position, request] of queue) {
        const { sent, pictures } = await load(request);
        if (pictures.length !== request.frames) throw new Error(`${request.path} gave ${pictures.length} frames.`);
        const { path, width, height } = sent;
        questions[position] = { path, width, height, frames: sent.frames.map(({ index }) => index) };
        if (position === requests.length - 1) writeFileSync(join(folder, 'own.jpg'), pictures.at(-1) as Buffer);
      }
    };
    return Promise.all(Array.from({ length: CONCURRENCY }, worker));
  });
  for (const question of questions) question.keyframes = (await media.video(question.path)).probe.keyframes;
  writeFileSync(join(folder, 'questions.json'), JSON.stringify(questions));
  console.log(took);
}

async function difference(...paths: string[]): Promise<number> {
  const [a, b] = await Promise.all(paths.map((path) => decodePicture(readFileSync(path), 256)));
  return a && b
    ? a.rgb.reduce((sum, value, at) => sum + Math.abs(value - (b.rgb[at] as number)), 0) / a.rgb.length
    : 255;
}

export class FrameRace {
  private readonly folder = scratch();

  constructor(private readonly requests: MediaRequest[]) {
    writeFileSync(join(this.folder, 'requests.json'), JSON.stringify(requests));
  }

  async own(): Promise<number> {
    return Number((await run(process.execPath, [process.argv[1] as string, '--frame-trial', this.folder])).stdout);
  }

  /** Comes after `own`. A peer must give as many frames, and the same last one. */
  async againstPeers(work: string, own: number, atLeast: number): Promise<Row[]> {
    const file = (name: string) => join(this.folder, name);
    const wanted = this.requests.reduce((sum, request) => sum + request.frames, 0);
    const times = new Map<string, number>();
    const timePeer = (peer: string) =>
      runPeer<{ seconds: number; frames: number; version: string } | null>('peer_frames.py', [
        ...[peer, file('questions.json'), file('peer.jpg'), availableParallelism()],
      ]);
    for (const peer of PEERS) {
      const result = await timePeer(peer);
      if (!result) continue;
      const apart = await difference(file('own.jpg'), file('peer.jpg'));
      if (result.frames !== wanted || apart > SAME_FRAME)
        throw new Error(
          `${peer} gave ${result.frames} of ${wanted} frames, the last ${apart} levels from FrameJudge's.`,
        );
      times.set(`${peer} ${result.version}`, result.seconds);
    }
    const fastest = Math.min(...times.values());
    const floor = (await timePeer('floor'))?.seconds ?? Number.NaN;
    return [
      {
        work,
        measured: `${seconds(own)}; ${[...times].map(([peer, took]) => `${peer} ${seconds(took)}`).join(', ')}`,
        check: { what: "of the fastest peer's speed", value: fastest / own, atLeast },
      },
      {
        work: 'Only decoding the packets that those frames need',
        measured: `${seconds(floor)}, which is ${(fastest / floor).toFixed(2)} of the fastest peer's speed`,
      },
    ];
  }
}

async function race(work: string, requests: MediaRequest[], atLeast = 1): Promise<Row[]> {
  const frames = new FrameRace(requests);
  return frames.againstPeers(work, await frames.own(), atLeast);
}

export const hourRows = async (): Promise<Row[]> =>
  race('128 frames from a one-hour video', [framesOf(await longVideo(60), 128)]);

export const clipRows = async (): Promise<Row[]> =>
  race(
    '8 frames from each of 400 short clips',
    (await shortClips(400)).map((path) => framesOf(path, 8)),
    1.2,
  );
