// Brings in what questions are made from: the benchmark's metadata CSV, or a table of actions.
import { basename, join } from 'node:path';
import type { Input, Outputs } from '../../../../shared/api';
import type { Action, EpisodeFields, Thing } from '../../../../shared/benchmarks/streamgaze-schemas';
import { AppError } from '../../../../shared/errors';
import { count, some } from '../../../../shared/text';
import { madeFolder, mediumOf, stemOf, videosOf } from '../../../curation/make/media';
import { overrun, secondsOf } from '../../../curation/make/times';
import type { Services } from '../../../eval/services';
import { Fields, RowFault } from '../../../formats/fields';
import { isObject } from '../../../formats/json';
import { parsePythonLiteral } from '../../../formats/python-literal';
import { isBlank, type Records, readRecords } from '../../../formats/records';
import { isFile, type SourceFile } from '../../../formats/source';
import { scanVideos } from '../../../media/library';
import type { Dataset } from '../../../store/datasets';
import type { Store } from '../../../store/store';
import { nextEpisodeId, overlaps } from './episodes';
import { changeActions, changeGazeNotes } from './notes';

type Report = Outputs['make.import'];

const ACTION_COLUMNS = {
  start: ['start', 'starttime', 'starttimestamp', 'startsec'],
  end: ['end', 'endtime', 'stop', 'stoptime', 'stoptimestamp', 'endsec'],
  text: ['text', 'action', 'narration', 'label', 'description'],
  video: ['videoname', 'video', 'videoid', 'media'],
};

/** A name may be written in another case or Unicode form than its file's. */
const videoKey = (name: string): string => stemOf(name.replaceAll('\\', '/')).normalize('NFKC').toLowerCase();

const videoNames = (store: Store, dataset: Dataset): Map<string, string> =>
  new Map(videosOf(store, dataset, undefined).map(({ name }) => [videoKey(name), name]));

function required<T>(value: T | undefined, name: string): T {
  if (value === undefined) throw new RowFault(`${name} is empty`);
  return value;
}

function spanOf(fields: Fields, from: string, to: string): { start: number; end: number } {
  const [start, end] = [required(fields.time(from), from), required(fields.time(to), to)];
  if (end < start) throw new RowFault(`it ends (${end} s) before it starts (${start} s)`);
  return { start, end };
}

/** A cell of `{object_identity, detailed_caption}`, one or a list of them. A bare name will do for one. */
function thingsIn(fields: Fields, column: string): Thing[] {
  if (!fields.has(column)) throw new RowFault(`there is no column ${column}`);
  const cell = fields.raw(column);
  if (isBlank(cell) || /^\s*(?:nan|none|null|n\/?a)\s*$/i.test(String(cell))) return [];
  const value = typeof cell === 'string' && /^\s*[[{(]/.test(cell) ? parsePythonLiteral(cell) : cell;
  return [value].flat().map((entry) => {
    const { object_identity: name, detailed_caption: caption } = isObject(entry)
      ? entry
      : { object_identity: entry, detailed_caption: undefined };
    if (typeof name !== 'string' || name.trim() === '')
      throw new RowFault(
        `${column} is not written as {'object_identity': ..., 'detailed_caption': ...}, or a list of those`,
      );
    return { name: name.trim(), caption: typeof caption === 'string' ? caption : undefined };
  });
}

function toEpisode(fields: Fields): EpisodeFields {
  const span = spanOf(fields, 'episode_start_time', 'episode_end_time');
  if (span.start === span.end) throw new RowFault('it ends where it starts');
  return {
    ...span,
    main: required(thingsIn(fields, 'representative_object')[0], 'representative_object'),
    inside: thingsIn(fields, 'other_objects_in_cropped_area'),
    outside: thingsIn(fields, 'other_objects_outside_fov'),
  };
}

const columnOf = (fields: Fields, role: keyof typeof ACTION_COLUMNS): string =>
  ACTION_COLUMNS[role].find((name) => fields.has(name)) ?? role;

function toAction(fields: Fields): Action {
  const column = columnOf(fields, 'text');
  if (!fields.has(column)) throw new RowFault('there is no column named text or action');
  const text = required(fields.text(column), column);
  return { ...spanOf(fields, columnOf(fields, 'start'), columnOf(fields, 'end')), text };
}

/** The rows that can be read, by the video that each names, or else by `only`. */
function byVideo<T>(
  file: SourceFile,
  { rows, faults }: Records,
  only: string | undefined,
  read: (fields: Fields) => T,
): Map<string, { stem: string; read: T[] }> {
  const found = new Map<string, { stem: string; read: T[] }>();
  for (const row of rows) {
    try {
      const fields = new Fields(row);
      const column = columnOf(fields, 'video');
      const video = fields.has(column) ? required(fields.text(column), 'the video name') : only;
      if (video === undefined)
        throw new AppError(
          'input',
          `${file.path} has no video_name column. Add one, or say which video it is for (--media).`,
        );
      const value = read(fields);
      const entry = found.get(videoKey(video)) ?? { stem: stemOf(video.replaceAll('\\', '/')), read: [] };
      entry.read.push(value);
      found.set(videoKey(video), entry);
    } catch (error) {
      if (!(error instanceof RowFault)) throw error;
      faults.push(`${file.path}, ${row.place}: ${error.message}. The row was left out.`);
    }
  }
  if (found.size === 0) throw new AppError('input', faults[0] ?? `${file.path} has no rows.`);
  return found;
}

function importEpisodes(
  store: Store,
  dataset: Dataset,
  file: SourceFile,
  records: Records,
  input: Input<'make.import'>,
  only?: string,
): Report {
  const episodes = byVideo(file, records, only, toEpisode);
  const names = videoNames(store, dataset);
  const scanned = input.videos === undefined ? [] : [...scanVideos(input.videos).values()];
  const library = new Map(scanned.map(({ path }) => [videoKey(path), path]));
  let rows = 0;
  let missing = 0;
  for (const [key, { stem, read }] of episodes) {
    const found = library.get(key);
    const media = names.get(key) ?? (found ? basename(found) : `${stem}.mp4`);
    const linked = store.datasets.mediaNamed(dataset.id, media)?.path;
    if (!linked || (found && !isFile(linked)))
      store.datasets.linkMedia(
        dataset.id,
        new Map([[media, found ?? join(madeFolder(store, dataset), 'videos', media)]]),
      );
    if (!found && !isFile(linked ?? '')) missing++;
    changeGazeNotes({ store, datasetId: dataset.id, media }, ({ episodes: before }) => {
      const free = read.filter((episode) => !before.some((other) => other.checked && overlaps(episode, other)));
      if (free.length < read.length)
        records.faults.push(
          `${count(read.length - free.length, 'row')} of ${stem} would replace episodes that a person has saved, and were left out.`,
        );
      rows += free.length;
      // An episode that is imported again keeps its id and its attribute, and so its questions.
      const imported = free.map((episode, index) => {
        const same = before.find(
          ({ start, end, main }) => start === episode.start && end === episode.end && main?.name === episode.main?.name,
        );
        return { ...same, ...episode, id: same?.id ?? nextEpisodeId(before) + index };
      });
      return {
        episodes: [...before.filter((other) => !free.some((episode) => overlaps(episode, other))), ...imported],
      };
    });
  }
  return { kind: 'episodes', rows, videos: episodes.size, missing, faults: records.faults };
}

async function importActions(
  services: Services,
  dataset: Dataset,
  file: SourceFile,
  records: Records,
  only?: string,
): Promise<Report> {
  const { store } = services;
  const names = videoNames(store, dataset);
  const actions = [
    ...byVideo(file, records, only ?? (names.size === 1 ? [...names.values()][0] : undefined), toAction),
  ];
  const strangers = actions.flatMap(([key, { stem }]) => (names.has(key) ? [] : stem));
  const unknown = `${file.path} names ${count(strangers.length, 'video')} that "${dataset.name}" lacks (${some(strangers)}). Add them, and import it again.`;
  if (strangers.length === actions.length) throw new AppError('input', unknown);
  if (strangers.length) records.faults.push(unknown);
  const fitting = new Map<string, Action[]>();
  for (const [key, { read }] of actions) {
    const media = names.get(key);
    if (media === undefined) continue;
    const seconds = await secondsOf(services, mediumOf(store, dataset, media));
    const fits = (action: Action) => {
      const fault = overrun(media, seconds, action);
      if (fault) records.faults.push(`${file.path}: ${fault} The action "${action.text}" was left out.`);
      return !fault;
    };
    fitting.set(media, read.filter(fits));
  }
  store.db.write(() => {
    for (const [media, actions] of fitting) changeActions({ store, datasetId: dataset.id, media }, actions);
  });
  return { kind: 'actions', rows: [...fitting.values()].flat().length, videos: fitting.size, faults: records.faults };
}

export async function importNotes(
  services: Services,
  dataset: Dataset,
  file: SourceFile,
  input: Input<'make.import'>,
): Promise<Report> {
  const { store } = services;
  const only = input.media && mediumOf(store, dataset, input.media).name;
  for (const heading of ['episodestarttime', ...ACTION_COLUMNS.start]) {
    const records = await readRecords(file, heading);
    if (!records.rows.some((row) => new Fields(row).has(heading))) continue;
    records.faults.push(...file.doubts);
    return heading === 'episodestarttime'
      ? store.db.write(() => importEpisodes(store, dataset, file, records, input, only))
      : importActions(services, dataset, file, records, only);
  }
  throw new AppError(
    'input',
    `${file.path} has no rows under the headings of StreamGaze's metadata (episode_start_time, ...) or of actions (start, end, text). Check its first row.`,
  );
}
