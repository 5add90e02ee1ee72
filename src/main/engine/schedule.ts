// The order in which a group's runs work, so that each video is decoded once and each local model is loaded once.
import { decodedBytes, samplingOf } from '../media/read-ahead';
import type { MediaRequest } from '../media/service';
import type { Job } from './job';

/** For runs that may stop early. No run of the group begins a round before all have finished the one before. */
export interface Rounds {
  of(job: Job): number;
  /** Asked when the round is due. False ends the run. */
  isWanted(round: number): boolean;
  /** After such an end: whether the run has all of its replies nonetheless. */
  isWhole(): boolean;
}

/** One run's place in the schedule. */
export interface Member {
  datasetId: number;
  /** The name of the model that it needs in this computer's memory. */
  localModel: string | undefined;
  halt: AbortSignal;
  round: number;
  isWorking: boolean;
  /** The videos that it has begun, and the size of all the group's frames of them. */
  begun: Set<string>;
  bytes: number;
}

export class Schedule {
  private readonly members = new Set<Member>();
  /** By video: the different ways in which it is still to be sampled. */
  private readonly requests = new Map<string, Map<string, MediaRequest>>();
  private loaded: string | undefined;
  private change = Promise.withResolvers<void>();
  private decoding = new AbortController();

  /** `room` is how much of the cache may hold frames that a slower run has yet to use. */
  constructor(private readonly room: number) {}

  /** A decode serves every run, so it outlasts the one that began it. */
  get decodeSignal(): AbortSignal {
    return this.decoding.signal;
  }

  stopDecoding(): void {
    this.decoding.abort();
  }

  private wake(): void {
    this.change.resolve();
    this.change = Promise.withResolvers();
  }

  private async until({ halt }: Member, isDue: () => boolean): Promise<void> {
    while (!halt.aborted && !isDue()) await this.change.promise;
  }

  /** `wanted` is what the run has yet to ask for. It leaves when it halts, at the latest. */
  join(run: Pick<Member, 'datasetId' | 'localModel' | 'halt'>, wanted: MediaRequest[]): Member {
    if (this.decoding.signal.aborted) this.decoding = new AbortController();
    for (const request of wanted) {
      const known = this.requests.get(request.path) ?? new Map();
      const key = [request.maxSide, request.overlay?.source.path, samplingOf(request)].join();
      this.requests.set(request.path, known.set(key, request));
    }
    const member = { ...run, round: 0, isWorking: false, begun: new Set<string>(), bytes: 0 };
    this.members.add(member);
    run.halt.addEventListener('abort', () => this.leave(member));
    return member;
  }

  leave(member: Member): void {
    if (this.members.delete(member) && this.members.size === 0) this.stopDecoding();
    this.wake();
  }

  private requestsFor(path: string): MediaRequest[] {
    return [...(this.requests.get(path)?.values() ?? [])];
  }

  /** A run's own requests, with those that the others will make of the same videos. */
  withOthers(own: MediaRequest[]): MediaRequest[] {
    return [...Map.groupBy(own, ({ path }) => path)].flatMap(([path, all]) => [...all, ...this.requestsFor(path)]);
  }

  /** Waits for the round to begin. Local models take turns, and the one that is loaded goes first. */
  async turn(member: Member, round: number): Promise<void> {
    Object.assign(member, { round, isWorking: false });
    this.wake();
    await this.until(member, () => {
      const members = [...this.members];
      if (members.some((other) => other.round < round)) return false;
      const due = members.flatMap((other) => (other.round === round && other.localModel) || []);
      if (!due.some((name) => name === this.loaded)) this.loaded = due[0] ?? this.loaded;
      return member.localModel === undefined || member.localModel === this.loaded;
    });
    member.isWorking = true;
  }

  /** Waits while the run is so far ahead of another on its dataset that their frames would leave the cache. */
  keepPace(member: Member): Promise<void> {
    return this.until(member, () => {
      const working = [...this.members].filter(({ isWorking }) => isWorking);
      const share = this.room / new Set(working.map(({ datasetId }) => datasetId)).size;
      return working.every(({ datasetId, bytes }) => datasetId !== member.datasetId || member.bytes - bytes <= share);
    });
  }

  begin(member: Member, { media }: Job): void {
    for (const { path, kind } of media) {
      if (kind !== 'video' || member.begun.has(path)) continue;
      member.begun.add(path);
      for (const request of this.requestsFor(path)) member.bytes += decodedBytes(request);
      this.wake();
    }
  }
}

/**
 * The jobs of each round. One video's go together, so that its frames are still at hand and a server can reuse their prefix.
 * They keep their order, but the earliest window leads: its frames are the quickest to decode, so the model has work soonest.
 */
export function inWorkingOrder(jobs: Job[], rounds?: Rounds): [round: number, jobs: Job[]][] {
  const endOf = (job: Job) => job.media[0]?.end ?? Number.MAX_VALUE;
  const ordered = (jobs: Job[]) =>
    [...Map.groupBy(jobs, (job) => job.media[0]?.path).values()].flatMap((jobs) => {
      const earliest = jobs.reduce((best, job) => (endOf(job) < endOf(best) ? job : best));
      return [earliest, ...jobs.filter((job) => job !== earliest)];
    });
  return [...Map.groupBy(jobs, (job) => rounds?.of(job) ?? 0)]
    .sort(([a], [b]) => a - b)
    .map(([round, jobs]) => [round, ordered(jobs)]);
}
