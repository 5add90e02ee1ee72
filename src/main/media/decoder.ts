// Gets frames by the fastest way that works. Whatever one way leaves out goes to the next, ending with a plain decode.
import { availableParallelism } from 'node:os';
import PQueue from 'p-queue';
import { AppError } from '../../shared/errors';
import { isReshaped } from './corrections';
import { decodeFrames, type Pass, stretchesOf } from './decode';
import { Lanes, type TakeFrame } from './lanes';
import { readTrack } from './mp4/track';

/** These decoders use every core themselves; the other passes fill one's start-up. */
const PASSES_AT_ONCE = Math.max(2, Math.min(4, availableParallelism() >> 1));

/** The hardware decoder that the user has asked for. Its pixels may differ from software's, so there is none by default. */
export function hardwareSetting(): string | undefined {
  const setting = process.env.FRAMEJUDGE_HWACCEL?.trim().toLowerCase();
  if (!setting || setting === 'none') return undefined;
  if (/^[a-z]\w*$/.test(setting)) return setting;
  throw new AppError(
    'config',
    `FRAMEJUDGE_HWACCEL is "${setting}". Set it to auto or to a name that "ffmpeg -hwaccels" lists, or unset it.`,
  );
}

/** Serves one piece of work, such as a run, and stops with its signal. */
export class Decoder {
  private readonly lanes = new Lanes();
  private readonly passes = new PQueue({ concurrency: PASSES_AT_ONCE });
  private hardwareFails = false;

  constructor(private readonly signal?: AbortSignal) {}

  /** Hands each frame to `take` once, those named first as early as it can. One that cannot be decoded is left out. */
  async decode(given: Omit<Pass, 'signal'>, indices: number[], take: TakeFrame): Promise<void> {
    const left = new Set(indices);
    const takeOnce: TakeFrame = async (frame) => {
      if (left.delete(frame.index)) await take(frame);
    };
    const track = isReshaped(given.probe) ? undefined : await readTrack(given.path);
    const attempt = async (hardware: string | undefined) => {
      const pass = { ...given, hardware, signal: this.signal };
      if (track?.packetOf.length === pass.probe.times.length) await this.lanes.decode(pass, track, left, takeOnce);
      const stretches = stretchesOf(
        pass.probe,
        [...left].sort((a, b) => a - b),
      );
      await this.passes.addAll(
        stretches.map((stretch) => async () => {
          for await (const frame of decodeFrames(pass, stretch)) await takeOnce(frame);
        }),
      );
    };
    if (!given.hardware || this.hardwareFails) return attempt(undefined);
    await attempt(given.hardware);
    const missed = left.size;
    await attempt(undefined);
    this.hardwareFails ||= left.size < missed;
  }
}
