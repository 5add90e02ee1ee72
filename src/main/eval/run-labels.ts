// Tells apart the runs that have one label or one model's name, by the settings in which they differ.
import { conditionOf, DEFAULT_FRAME_SIDE, sampleText } from '../../shared/runs';
import { clip, count } from '../../shared/text';
import { isWritten } from '../engine/prompts';
import { hashOf } from '../formats/hash';
import type { Run } from '../store/runs';
import type { Store } from '../store/store';
import { benchmarkOf } from './benchmark';

export const ONE_FRAME = 'one frame';

/** What a score is never shown without. */
const alwaysNamed = ({ selection, likelihood, circular, step }: Run['settings']): string[] =>
  [
    sampleText(selection),
    likelihood && 'by likelihood',
    circular && 'circular',
    step !== undefined && `step ${step}`,
  ].filter((words) => typeof words === 'string');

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
  { id, datasetId, settings: { sampling, search, gaze, options = {}, prompts, textOnly, seed, repeats } }: Run,
): Traits {
  if (!sampling) return { file: `run ${id}` };
  const usual = benchmarkOf(store.datasets.byId(datasetId)).solver.sampling;
  const { system, ...others } = prompts;
  const templates = Object.entries(others).flatMap(([name, prompt]) => (isWritten(prompt) ? [name, prompt.hash] : []));
  const replaced = Object.values(others).filter((prompt) => !isWritten(prompt) && prompt.source !== 'bundled');
  const { frames, frameSide, spacing, fps, timestamps } = sampling;
  return {
    fps: fps !== undefined && `${fps} fps`,
    frames: fps
      ? `at most ${count(frames, 'frame')}`
      : !textOnly && frames !== usual.frames && (frames === 1 ? ONE_FRAME : count(frames, 'frame')),
    timestamps: timestamps && 'timestamps',
    repeats: repeats !== undefined && `${repeats} repeats`,
    seed: seed !== undefined && `seed ${seed}`,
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
    system: system && `system ${system.hash.slice(0, 4)}`,
    template: templates.length > 0 && `template ${hashOf(templates).slice(0, 4)}`,
    prompt: replaced.length > 0 && `prompt ${replaced.map(({ hash }) => hash.slice(0, 4)).join('')}`,
  };
}

function differing(runs: Run[], traitsOf: (run: Run) => Traits): Map<number, string[]> {
  const all = runs.map(traitsOf);
  const differs = (name: string) => new Set(all.map((traits) => traits[name] || '')).size > 1;
  const names = [...new Set(all.flatMap(Object.keys))].filter(differs);
  return new Map(runs.map(({ id }, index) => [id, names.flatMap((name) => all[index]?.[name] || [])]));
}

/** A row that has no label shows these by itself. */
function conditionTraits({ settings }: Run): Traits {
  const condition = conditionOf(settings);
  return { gaze: settings.gaze && 'gaze', condition: condition !== 'standard' && condition };
}

/** By run id: what sets each of `runs` apart from the others under its label, or else its model's name. */
export function variantsOf(store: Store, runs: Run[]): Map<number, string> {
  const variants = new Map<number, string>();
  for (const namesakes of Map.groupBy(runs, (run) => run.settings.label ?? run.model).values()) {
    const byName = differing(namesakes, (run) => ({ model: run.model }));
    const described = namesakes.filter((run) => run.settings.sampling);
    const byModel = new Map(
      [...Map.groupBy(described, (run) => run.model).values()].flatMap((same) => [...differing(same, modelTraits)]),
    );
    for (const here of Map.groupBy(namesakes, (run) => run.datasetId).values()) {
      const byCondition = differing(here, conditionTraits);
      const kinds = Map.groupBy(here, (run) =>
        JSON.stringify([run.model, !run.settings.sampling, conditionTraits(run)]),
      );
      for (const same of kinds.values()) {
        const bySettings = differing(same, (run) => runTraits(store, run));
        for (const { id, imported, settings } of same) {
          const words = [
            byName.get(id),
            imported && here.some((run) => !run.imported) ? 'imported' : [],
            settings.origin?.bundle && here.some((run) => !run.settings.origin?.bundle) ? 'from a bundle' : [],
            settings.origin?.reproduces ? 'reproduced' : [],
            settings.label ? byCondition.get(id) : [],
            byModel.get(id),
            bySettings.get(id),
            alwaysNamed(settings),
          ];
          variants.set(id, words.flatMap((word) => word ?? []).join(', '));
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
    ...Object.values({ ...traits, ...(!sampling?.fps && { frames }) }),
    ...alwaysNamed(run.settings),
    run.judge && `judged by ${run.judge.name}`,
  ]
    .filter(Boolean)
    .join(', ');
}
