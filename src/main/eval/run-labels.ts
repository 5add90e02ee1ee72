// Tells apart the runs that one model's name has, by the settings in which they differ.
import { conditionOf, DEFAULT_FRAME_SIDE } from '../../shared/runs';
import { clip, count } from '../../shared/text';
import type { Run } from '../store/runs';
import type { Store } from '../store/store';
import { benchmarkOf } from './benchmark';

export const ONE_FRAME = 'one frame';

/** Words for each setting, by its name. One that is at its default has none. */
type Traits = Record<string, string | false | undefined>;

function modelTraits({ settings: { model } }: Run): Traits {
  const parameters = Object.entries(model.parameters ?? {}).map(([name, value]) => [
    name,
    clip(`${name} ${JSON.stringify(value).replaceAll('"', '')}`, 40),
  ]);
  return {
    ...Object.fromEntries(parameters),
    id: model.model,
    server: URL.parse(model.server ?? '')?.host,
    revision: model.revision && `weights ${model.revision.slice(0, 6)}`,
  };
}

function runTraits(
  store: Store,
  { id, datasetId, imported, settings: { sampling, search, gaze, options = {}, prompts, textOnly } }: Run,
): Traits {
  if (imported || !sampling) return { file: `run ${id}` };
  const usual = benchmarkOf(store.datasets.byId(datasetId)).solver.sampling;
  const replaced = Object.values(prompts).filter(({ source }) => source !== 'bundled');
  const { frames, frameSide, spacing } = sampling;
  return {
    frames: !textOnly && frames !== usual.frames && (frames === 1 ? ONE_FRAME : count(frames, 'frame')),
    side: !textOnly && frameSide !== DEFAULT_FRAME_SIDE && `${frameSide} px`,
    spacing: spacing && 'recent frames',
    subtitles:
      Boolean(sampling.subtitles) !== Boolean(usual.subtitles) && `${sampling.subtitles ? 'with' : 'no'} subtitles`,
    ...Object.fromEntries(Object.entries(options).map(([name, value]) => [name, `${name} ${value}`])),
    ring:
      gaze &&
      Object.keys(gaze.ring).length > 0 &&
      `ring ${gaze.ring.pixels ? `${gaze.ring.pixels} px` : `${gaze.ring.degrees}°`}`,
    letters: search?.multipleChoice && 'letters count',
    prompt: replaced.length > 0 && `prompt ${replaced.map(({ hash }) => hash.slice(0, 4)).join('')}`,
  };
}

function differing(runs: Run[], traitsOf: (run: Run) => Traits): Map<number, string[]> {
  const all = runs.map(traitsOf);
  const differs = (name: string) => new Set(all.map((traits) => traits[name] || '')).size > 1;
  const names = [...new Set(all.flatMap(Object.keys))].filter(differs);
  return new Map(runs.map(({ id }, index) => [id, names.flatMap((name) => all[index]?.[name] || [])]));
}

/** By run id: what sets each of `runs` apart from the others under its model's name. Empty where nothing does. */
export function variantsOf(store: Store, runs: Run[]): Map<number, string> {
  const variants = new Map<number, string>();
  for (const own of Map.groupBy(runs, (run) => run.model).values()) {
    const made = own.filter((run) => !run.imported);
    const byModel = differing(made, modelTraits);
    for (const here of Map.groupBy(own, (run) => run.datasetId).values()) {
      const kinds = Map.groupBy(here, ({ imported, settings }) =>
        [imported, Boolean(settings.gaze), conditionOf(settings)].join(),
      );
      for (const same of kinds.values()) {
        const bySettings = differing(same, (run) => runTraits(store, run));
        for (const { id, imported } of same) {
          const source = imported && here.some((run) => !run.imported) ? ['imported'] : [];
          variants.set(id, [...source, ...(byModel.get(id) ?? []), ...(bySettings.get(id) ?? [])].join(', '));
        }
      }
    }
  }
  return variants;
}

/** The settings that a figure stands for, in a few words. */
export function settingsText(store: Store, run: Run): string {
  const { sampling, textOnly, search } = run.settings;
  const traits = { ...runTraits(store, run), file: run.imported && 'imported' };
  const frames = sampling && !textOnly && !search && count(sampling.frames, 'frame');
  return [
    run.settings.model.model !== run.model && run.settings.model.model,
    ...Object.values({ ...traits, frames }),
    run.judge && `judged by ${run.judge.name}`,
  ]
    .filter(Boolean)
    .join(', ');
}
