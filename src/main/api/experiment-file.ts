// Reads an experiment file, and brings its benchmarks into the workspace. Its paths are relative to the file.
import { basename, dirname, extname, resolve } from 'node:path';
import type { Call } from '../../shared/api';
import { toResult } from '../../shared/errors';
import { type Axis, type CellSettings, cellSettingsSchema, type Experiment } from '../../shared/experiments/api';
import { axisOf } from '../../shared/experiments/axes';
import { experimentFileSchema, snakeCase } from '../../shared/experiments/file';
import { readChecked } from '../formats/checked-yaml';
import { diskFile, isFile, statOf } from '../formats/source';
import { readYaml } from '../formats/yaml';
import { datasetFor, templateIn } from './evaluation';

const FIELDS = new Map(Object.keys(cellSettingsSchema.shape).map((name) => [snakeCase(name), name]));

/** As opposed to a benchmark file, which has an id. One that is not valid YAML counts, so that its fault is reported. */
export async function isExperimentFile(path: string): Promise<boolean> {
  if (!/\.ya?ml$/i.test(path)) return false;
  const read = await toResult(() => readYaml(diskFile(path)).content);
  return !isFile(path) || !read.ok || !Object.hasOwn(Object(read.value), 'id');
}

export async function readExperiment(call: Call, path: string, download?: boolean): Promise<Experiment> {
  const file = readChecked(diskFile(path), experimentFileSchema);
  const beside = (name: string) => resolve(dirname(path), name);
  const pathOrName = (name: string) => (statOf(beside(name)) ? beside(name) : name);
  const settingOf = (key: string, value: unknown): [string, unknown] => {
    if (key === 'prompt') return ['template', templateIn(beside(value as string))];
    return [FIELDS.get(key) as string, key === 'overlay_videos' ? beside(value as string) : value];
  };
  const settingsOf = (given: object): CellSettings =>
    Object.fromEntries(Object.entries(given).map(([key, value]) => settingOf(key, value)));
  const axisFor = (key: string, given: unknown[] | Record<string, unknown>): Axis => {
    const { values } = axisOf(key, given);
    const isFileName = key === 'prompt' && Array.isArray(given);
    return {
      name: FIELDS.get(key) ?? key,
      values: values.map(({ value, settings }) => ({
        value: isFileName && typeof value === 'string' ? basename(value, extname(value)) : value,
        settings: settingsOf(settings),
      })),
    };
  };
  const experiment = {
    name: file.name ?? basename(path, extname(path)),
    models: file.models.map((entry) => {
      const { model, ...own } = typeof entry === 'string' ? { model: entry } : entry;
      const folder = /^hf:(.+)/.exec(model)?.[1];
      return { ...settingsOf(own), model: folder ? `hf:${pathOrName(folder)}` : model };
    }),
    settings: settingsOf(file.settings ?? {}),
    axes: Object.entries(file.vary ?? {}).flatMap(([key, given]) => (given ? axisFor(key, given) : [])),
    budget: file.budget,
    untilDecided: file.until_decided === true ? {} : file.until_decided || undefined,
  };
  const known = new Set((await call('datasets.list', {})).map(({ name }) => name));
  const datasets: Experiment['datasets'] = [];
  for (const entry of file.benchmarks) {
    const { dataset, benchmark, videos, ...own } =
      typeof entry === 'string' ? ({ dataset: entry } as Exclude<typeof entry, string>) : entry;
    const { name } = await datasetFor(call, known.has(dataset) ? dataset : pathOrName(dataset), {
      benchmark: benchmark && pathOrName(benchmark),
      videos: videos && beside(videos),
      download,
    });
    datasets.push({ ...settingsOf(own), dataset: name });
  }
  return { ...experiment, datasets };
}
