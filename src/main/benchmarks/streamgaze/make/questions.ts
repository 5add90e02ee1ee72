// Runs the ten generators and their filters on a dataset's videos, and words the results as StreamGaze's files do.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Input, Outputs } from '../../../../shared/api';
import type { GazeTask } from '../../../../shared/benchmarks/streamgaze';
import type { Episode } from '../../../../shared/benchmarks/streamgaze-schemas';
import type { Generated, Made } from '../../../../shared/curation/make-api';
import type { Author } from '../../../../shared/curation/review';
import { AppError } from '../../../../shared/errors';
import { type Item, letter } from '../../../../shared/items';
import type { FreeId } from '../../../curation/benchmark';
import { type Batch, sumOf, syncBatches } from '../../../curation/make/batches';
import { inRandomOrder, type Random, randomFor } from '../../../curation/make/chance';
import { datasetOf, refOf, stemOf, videosOf } from '../../../curation/make/media';
import type { Services } from '../../../eval/services';
import type { JsonObject } from '../../../formats/json';
import { isFile } from '../../../formats/source';
import { entriesOf } from '../items';
import { TASKS } from '../tasks';
import { clock, stamp } from '../write';
import { filterFor } from './filters';
import { type Candidate, GENERATORS, sceneOf } from './generators';
import { gazeNotes } from './notes';

export function choiceRecord(question: string, time: number, options: string[], answer: string): JsonObject {
  return {
    question,
    time_stamp: stamp(time),
    options: options.map((text, index) => `${letter(index)}. ${text}`),
    answer,
  };
}

export function alertRecord(question: string, time: number, points: { time: number; due: boolean }[]): JsonObject {
  return {
    question,
    time_stamp: stamp(time),
    test_info: points.map((point) => ({ realtime: stamp(point.time), type: Number(point.due) })),
  };
}

function recordOf({ question, time, options = [], alert }: Candidate, random: Random): JsonObject {
  if (alert)
    return {
      ...alertRecord(question, time, alert.points),
      first_appearance: stamp(alert.firstAppearance),
      target_object: alert.target,
    };
  const mixed = inRandomOrder(options, random);
  return choiceRecord(question, time, mixed, letter(mixed.indexOf(options[0] as string)));
}

/** One question as an entry of its own, which spans the video up to `until`. */
export function toItems(task: string, video: string, until: number, record: JsonObject, freeId: FreeId): Item[] {
  const { id } = freeId((index) => `${task}/${stemOf(video)}-${index}/0`);
  const entry = { response_time: `[${clock(0)} - ${clock(Math.ceil(until))}]`, video_path: video };
  return entriesOf(task, id, entry, record, undefined).map(({ item }) => item);
}

export function gazeTask(name: string | undefined): GazeTask {
  const task = TASKS.find((task) => task === name);
  if (task) return task;
  throw new AppError(
    'input',
    `${name === undefined ? 'Name the task (--task)' : `StreamGaze has no task "${name}"`}. It has: ${TASKS.join(', ')}.`,
  );
}

/** Any episode can lend a question its options, so one that a model wrote makes them all a model's labels. */
function authorOf(episodes: Episode[]): Author {
  const models = [...new Set(episodes.flatMap((episode) => episode.models ?? []))];
  return models.length ? { kind: 'model', name: models.sort().join(', ') } : { kind: 'rule', name: 'gaze-generators' };
}

export async function generate(
  { store, media }: Services,
  input: Input<'make.generate'>,
): Promise<Outputs['make.generate']> {
  const dataset = datasetOf(store, input.dataset, 'streamgaze');
  const tasks = [...new Set((input.tasks ?? TASKS).map(gazeTask))].map((task) => ({
    task,
    questions: 0,
    needs: GENERATORS[task].needs,
  }));
  const filtered: Generated['filtered'] = [];
  const made: Made[] = [];
  for (const file of videosOf(store, dataset, input.media)) {
    const medium = refOf(store, dataset, file);
    const { episodes, actions } = gazeNotes(medium);
    if (!episodes.some(({ main }) => main)) continue;
    // Published metadata can be used before its videos are downloaded.
    const duration = isFile(file.path)
      ? (await media.video(file.path)).probe.duration
      : Math.max(...episodes.map(({ end }) => end));
    const scene = sceneOf(episodes, actions, duration);
    const batches = tasks.map((tally): [string, Batch[]] => {
      const { task } = tally;
      const chance = (...about: unknown[]) => randomFor(input.seed ?? 0, file.name, task, ...about);
      const drafts = GENERATORS[task].make(scene, chance).flatMap((candidate): Batch[] => {
        const filter = filterFor(candidate);
        if (filter) {
          filtered.push({
            media: file.name,
            task,
            filter,
            about: candidate.options?.join(' / ') ?? candidate.question,
          });
          return [];
        }
        const record = recordOf(candidate, chance(candidate.key, 'order'));
        return [
          {
            key: candidate.key,
            content: record,
            build: (freeId) => toItems(task, file.name, duration, record, freeId),
          },
        ];
      });
      tally.questions += drafts.length;
      return [task, drafts];
    });
    made.push(syncBatches(medium, new Map(batches), authorOf(episodes)));
    // Hundreds of videos in a row would starve the API.
    await nextTurn();
  }
  if (made.length === 0)
    throw new AppError(
      'input',
      `No episode of ${input.media ?? `"${dataset.name}"`} has its objects yet. Find the fixations and name their objects, or import the metadata CSV.`,
    );
  return { ...sumOf(made), tasks, filtered };
}
