// The files that a run's items lack, and its jobs' wait for them while they are downloaded.
import { allMedia, type Item } from '../../shared/items';
import type { RunSettings } from '../../shared/runs';
import type { MediaPlan } from '../datasets/download/downloads';
import type { Job } from '../engine/job';
import type { MediaFile } from '../store/datasets';
import type { Run } from '../store/runs';
import type { Services } from './services';
import { jobOf } from './steps';

/** Which of a medium's files are read. */
export interface Needs {
  gaze?: RunSettings['gaze'];
  subtitles: boolean;
}

export const needsOf = ({ textOnly, gaze, sampling }: RunSettings): Needs | null =>
  textOnly ? null : { gaze, subtitles: Boolean(sampling?.subtitles || sampling?.perSecond) };

export function filesOf(item: Item, media: Map<string, MediaFile>, needs: Needs | null): string[] {
  return allMedia(item).flatMap(({ name }) => {
    const file = media.get(name);
    if (!file || !needs) return [];
    const { overlayVideo, gaze, subtitles } = file.info;
    // An overlay video stands in for the plain one.
    const shown = !needs.gaze || gaze ? file.path : needs.gaze.overlayVideos ? undefined : overlayVideo;
    return [shown ?? [], (needs.subtitles && subtitles) || []].flat();
  });
}

interface PlannedRun {
  settings: RunSettings;
  items: Item[];
  existing: Run | undefined;
}

/** For the items that these runs have yet to ask about, so a finished run never has its media fetched again. */
export function planDownload(
  { store, downloads, gradebook }: Services,
  datasetId: number,
  runs: PlannedRun[],
): Promise<MediaPlan | null> {
  const filesFor = ({ settings, items, existing }: PlannedRun) => {
    const rows = existing ? gradebook.of(existing).rows : [];
    const judgeSees = existing && gradebook.benchmark(existing).scorer.judge.sees;
    const isSettled = (row: (typeof rows)[number]) =>
      !row.lacksAnswer && !(judgeSees && (row.awaitsJudge || row.retryable));
    const settled = new Set(rows.filter(isSettled).map(({ item }) => item.id));
    const media = store.datasets.media(datasetId);
    return items.flatMap((item) => (settled.has(item.id) ? [] : filesOf(item, media, needsOf(settings))));
  };
  return downloads.plan(datasetId, () => runs.flatMap(filesFor));
}

/**
 * The download begins when the engine takes the jobs, and ends with the run. A run that goes in rounds fetches a round's files
 * at a time, unless they lie in an archive that must be searched.
 */
export function awaitingMedia(
  { store, downloads }: Services,
  run: Run,
  items: Item[],
  jobs: Job[],
  plan: MediaPlan,
): Job[] {
  const arrivals = new Map(plan.paths.map((path) => [path, Promise.withResolvers<void>()]));
  const media = store.datasets.media(run.datasetId);
  const itemsByJob = Map.groupBy(items, (item) => jobOf(item, run));
  let fetching: { wanted: Set<string>; ended: Promise<unknown> } | undefined;
  const begin = (signal: AbortSignal) => {
    const wanted = new Set<string>();
    // By then, every job of the round has said what it wants.
    const ended = Promise.resolve().then(() => {
      const paths = plan.paths.filter((path) => plan.isEstimate || wanted.has(path));
      if (!plan.isEstimate) fetching = undefined;
      const onFile = (path: string) => arrivals.get(path)?.resolve();
      return downloads.fetch(run.datasetId, { ...plan, paths, files: paths.length }, { signal, onFile });
    });
    return { wanted, ended };
  };
  return jobs.map((job) => {
    const files = itemsByJob.get(job.id)?.flatMap((item) => filesOf(item, media, needsOf(run.settings))) ?? [];
    const awaited = files.flatMap((path) => arrivals.get(path)?.promise ?? []);
    if (awaited.length === 0) return job;
    const ready = async (halt: AbortSignal) => {
      fetching ??= begin(halt);
      for (const path of files) fetching.wanted.add(path);
      // A file that the source turns out not to have fails its items, as any missing file does.
      await Promise.race([Promise.all(awaited), fetching.ended]);
    };
    return { ...job, ready };
  });
}
