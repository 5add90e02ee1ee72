// Keeps any number of video elements on one clock. While paused, each shows exactly the frame that the clock names.
import { createStore } from 'zustand';
import { frameAt, frameRange } from '../../shared/timeline';

export interface Track {
  /** Each frame's start and the video's length, from the same probe that the sampler uses. */
  times: number[];
  duration: number;
  /** The time at which the file begins. */
  offset?: number;
  start?: number;
  end?: number;
  /** Markers, lanes and the playhead's time are this track's, and not the longest one's. */
  isReference?: boolean;
}

export interface ClockState {
  /** Seconds from the first frame of each track's window. */
  time: number;
  playing: boolean;
  speed: number;
  loop: boolean;
}

/** A follower further off than this jumps; one that is nearer catches up by changing its rate. */
const JUMP_BEYOND = 0.25;
const IN_STEP = 0.008;

class Lane {
  element: HTMLVideoElement | null = null;
  readonly first: number;
  readonly last: number;
  readonly origin: number;
  /** The same moment on the element's own clock. */
  readonly fileOrigin: number;
  readonly length: number;
  /** Where more of the video follows the window, playing stops as its last frame begins: no later one may slip onto the screen. */
  readonly playsUntil: number;

  constructor(private readonly track: Track) {
    [this.first, this.last] = frameRange(track.times, track.start, track.end);
    this.origin = this.startOf(this.first);
    this.fileOrigin = this.origin - (track.offset ?? 0);
    this.length = this.startOf(this.last + 1) - this.origin;
    this.playsUntil =
      (this.last < track.times.length - 1 ? this.startOf(this.last) - this.origin : this.length) - IN_STEP;
  }

  startOf(frame: number): number {
    return this.track.times[frame] ?? this.track.duration;
  }

  frameAt(time: number): number {
    return Math.min(this.last, frameAt(this.track.times, this.origin + time));
  }

  /** Aims inside the frame: at its very start, rounding could land on the one before. */
  show(time: number): void {
    const frame = this.frameAt(time);
    const inside = Math.min(0.004, (this.startOf(frame + 1) - this.startOf(frame)) / 2);
    this.element?.pause();
    const aim = Math.max(this.startOf(frame) + inside, Math.min(this.origin + time, this.startOf(frame + 1) - inside));
    if (this.element) this.element.currentTime = aim - (this.track.offset ?? 0);
  }

  get ready(): boolean {
    return (
      !this.element ||
      (!this.element.seeking && this.element.readyState >= HTMLMediaElement.HAVE_CURRENT_DATA) ||
      this.element.error !== null
    );
  }
}

export class Lockstep {
  readonly lanes: Lane[];
  /** The longest track, whose frames are the steps and whose element is the clock while playing. */
  readonly leader: Lane;
  /** The track whose times the screen speaks in. */
  readonly reference: Lane;
  readonly state;
  private request = 0;

  constructor(tracks: Track[], preferences: Pick<ClockState, 'speed' | 'loop'>) {
    this.lanes = tracks.map((track) => new Lane(track));
    this.leader = this.lanes.reduce((best, lane) => (lane.length > best.length + IN_STEP ? lane : best));
    this.reference = this.lanes[tracks.findIndex(({ isReference }) => isReference)] ?? this.leader;
    this.state = createStore<ClockState>(() => ({ time: 0, playing: false, ...preferences }));
  }

  attach(index: number, element: HTMLVideoElement | null): void {
    const lane = this.lanes[index];
    if (!lane) return;
    lane.element = element;
    lane.show(this.state.getState().time);
  }

  /** To the leader's frame at `time`. Playback, if on, carries on from there. */
  seek(time: number): void {
    const snapped = this.leader.startOf(this.leader.frameAt(Math.max(0, time))) - this.leader.origin;
    this.state.setState({ time: Math.max(0, snapped) });
    for (const lane of this.lanes) lane.show(this.state.getState().time);
  }

  /** When the reference's frame on screen starts, on that video's own clock. */
  frameTime(): number {
    return this.reference.startOf(this.reference.frameAt(this.state.getState().time));
  }

  pauseAt(time: number): void {
    cancelAnimationFrame(this.request);
    this.state.setState({ playing: false });
    this.seek(time);
  }

  /** Pauses on the frame at this time of one track, even where the leader has no frame that starts then. */
  showTime(seconds: number, lane = this.reference): void {
    this.pauseAt(seconds - lane.origin);
    if (lane === this.leader) return;
    const time = Math.min(this.leader.length, Math.max(0, seconds - lane.origin));
    this.state.setState({ time });
    for (const each of this.lanes) each.show(time);
  }

  step(frames: number): void {
    const { leader } = this;
    const frame = Math.min(leader.last, Math.max(leader.first, leader.frameAt(this.state.getState().time) + frames));
    this.pauseAt(leader.startOf(frame) - leader.origin);
  }

  toggle(): void {
    const { playing, time } = this.state.getState();
    if (playing) {
      this.pauseAt(time);
      return;
    }
    if (this.leader.frameAt(time) === this.leader.last) this.seek(0);
    this.state.setState({ playing: true });
    this.tick();
  }

  private readonly tick = (): void => {
    this.request = requestAnimationFrame(this.tick);
    const { leader } = this;
    const clock = leader.element;
    if (!clock) return;
    // Nobody starts until all are ready, so that a slow seek never gives one video a head start.
    if (clock.paused && !clock.ended && !this.lanes.every((lane) => lane.ready)) return;
    const time = Math.max(0, clock.currentTime - leader.fileOrigin);
    if (!clock.ended && time < leader.playsUntil) {
      this.state.setState({ time });
      for (const lane of this.lanes) this.follow(lane, time);
    } else if (this.state.getState().loop) this.seek(0);
    else this.pauseAt(leader.length);
  };

  private follow(lane: Lane, time: number): void {
    const { element } = lane;
    if (!element || element.seeking) return;
    if (lane !== this.leader && lane.frameAt(time) === lane.last) {
      if (!element.paused) lane.show(time);
      return;
    }
    const ahead = element.currentTime - lane.fileOrigin - time;
    if (Math.abs(ahead) > JUMP_BEYOND) element.currentTime = lane.fileOrigin + time;
    const nudge = Math.abs(ahead) < IN_STEP ? 0 : Math.max(-0.3, Math.min(0.3, 5 * ahead));
    element.playbackRate = this.state.getState().speed * (1 - nudge);
    // A play that a pause overtakes is rejected, which is as it should be.
    if (element.paused && !element.ended) element.play().catch(() => undefined);
  }

  stop(): void {
    cancelAnimationFrame(this.request);
    this.state.setState({ playing: false });
  }
}
