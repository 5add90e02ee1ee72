// The fast way to decode: one ffmpeg for each core, fed only the packets that the wanted frames need. A lane goes on from
// one group of pictures to the next, and from one video to the next of the same format, so ffmpeg is seldom started.
import { availableParallelism } from 'node:os';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { type DecodedFrame, type Pass, START_IN_PIXELS } from './decode';
import { fragment, TICKS_PER_PACKET } from './mp4/fragments';
import { type Group, groupsFor, neededPackets } from './mp4/groups';
import type { Track } from './mp4/track';
import { rawFrames } from './raw-frames';

/** The picture is its to use until it returns. */
export type TakeFrame = (frame: DecodedFrame) => Promise<void>;

interface Decode {
  pass: Pass;
  track: Track;
  group: Group;
  /** Tasks of one kind can share an ffmpeg. */
  kind: string;
  take: TakeFrame;
  framesLeft: number;
  done: PromiseWithResolvers<void>;
}

const CORES = availableParallelism();
/** Beyond this, the one thread that takes their frames is the limit. */
const MOST_LANES = Math.min(CORES, 8);

const pixelsIn = ({ group, pass }: Decode): number =>
  (group.last - group.first + 1) * pass.probe.width * pass.probe.height;

/** What one ffmpeg is sent. Packets get new timestamps, which are odd for the wanted frames and say whose each is. */
class Feed {
  readonly awaited = new Map<number, { task: Decode; index: number }>();
  private clock = 0;

  async *stream(first: Decode, next: () => Decode | undefined): AsyncGenerator<Buffer> {
    yield first.track.header;
    if (first.group.first > 0) {
      yield fragment([{ bytes: first.track.opening, stamp: 0, isKey: true }], 0);
      this.clock += TICKS_PER_PACKET;
    }
    for (let task: Decode | undefined = first; task; task = next()) yield* this.fragmentsOf(task);
  }

  private async *fragmentsOf(task: Decode): AsyncGenerator<Buffer> {
    const { pass, track, group } = task;
    const packets = Array.from({ length: group.last - group.first + 1 }, (_, step) => group.first + step);
    const shown = packets.sort((a, b) => (track.times[a] as number) - (track.times[b] as number));
    // All are stamped after the last is decoded, so that none is due before its own decoding.
    const from = this.clock + TICKS_PER_PACKET * shown.length;
    const stamps = new Map(shown.map((packet, index) => [packet, from + TICKS_PER_PACKET * index]));
    for await (const needed of neededPackets(pass.path, track, group)) {
      const stamped = needed.map(({ packet, bytes }) => {
        const index = group.wanted.get(packet);
        const stamp = (stamps.get(packet) as number) + Number(index !== undefined);
        if (index !== undefined) this.awaited.set(stamp, { task, index });
        return { bytes, stamp, isKey: packet === group.first };
      });
      yield fragment(stamped, this.clock);
      this.clock += TICKS_PER_PACKET * stamped.length;
    }
    this.clock = from + TICKS_PER_PACKET * shown.length;
  }
}

export class Lanes {
  private readonly waiting: Decode[] = [];
  private running = 0;

  /** Groups are begun in the order in which `indices` names them. Frames that this way cannot give are left out. */
  async decode(pass: Pass, track: Track, indices: Iterable<number>, take: TakeFrame): Promise<void> {
    const kind = JSON.stringify([track.format, pass.size, pass.asJpeg, pass.hardware]);
    const tasks = groupsFor(track, indices).map(
      (group): Decode => ({
        pass,
        track,
        group,
        kind,
        take,
        framesLeft: group.wanted.size,
        done: Promise.withResolvers(),
      }),
    );
    for (const task of tasks) this.waiting.push(task);
    this.fill();
    await Promise.all(tasks.map((task) => task.done.promise));
  }

  private fill(): void {
    const pixels = this.waiting.reduce((sum, task) => sum + pixelsIn(task), 0);
    const worthStarting = Math.min(this.waiting.length, Math.floor(pixels / START_IN_PIXELS));
    const lanes = Math.max(1, Math.min(MOST_LANES, this.running + worthStarting));
    // One thread to a lane wastes least, but a few long groups should not leave cores idle.
    const threads = worthStarting ? Math.ceil(CORES / lanes) : 1;
    while (this.running < lanes && this.waiting.length) {
      this.running += 1;
      void this.run(this.waiting.shift() as Decode, threads).finally(() => {
        this.running -= 1;
        this.fill();
      });
    }
  }

  private async run(first: Decode, threads: number): Promise<void> {
    const feed = new Feed();
    const taken = new Set([first]);
    let open = true;
    const next = () => {
      const index = open ? this.waiting.findIndex((task) => task.kind === first.kind) : -1;
      const [task] = index < 0 ? [] : this.waiting.splice(index, 1);
      if (task) taken.add(task);
      return task;
    };
    const frames = rawFrames({
      ...first.pass,
      input: [
        // How damage is patched over depends on the packets around it, so at any damage the lane gives up.
        ...['-xerror', '-threads', String(threads), '-filter_threads', '1'],
        ...['-probesize', '32', '-protocol_whitelist', 'pipe', '-f', 'mov', '-i', 'pipe:0'],
      ],
      select: `mod(pts,${TICKS_PER_PACKET})`,
      // Whether the file or ffmpeg fails, frames go missing, and the caller gets those another way.
      feed: (stdin) =>
        void pipeline(Readable.from(feed.stream(first, next), { objectMode: false }), stdin).catch(() => undefined),
    });
    try {
      for await (const { stamp, picture } of frames) {
        const waiting = feed.awaited.get(stamp);
        if (!waiting) continue;
        feed.awaited.delete(stamp);
        await waiting.task.take({ index: waiting.index, picture });
        if (--waiting.task.framesLeft > 0) continue;
        waiting.task.done.resolve();
        taken.delete(waiting.task);
      }
      for (const task of taken) task.done.resolve();
    } catch (error) {
      for (const task of taken) task.done.reject(error);
    } finally {
      open = false;
    }
  }
}
