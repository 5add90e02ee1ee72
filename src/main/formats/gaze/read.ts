// Raw gaze from any known tracker, or from a table whose columns the user has mapped.
import { AppError } from '../../../shared/errors';
import { onPicture } from '../../../shared/gaze';
import type { Size } from '../../../shared/geometry';
import type { GazeSource } from '../../../shared/requests';
import { count } from '../../../shared/text';
import { fieldName, streamRecords } from '../records';
import { diskFile, type SourceFile } from '../source';
import { readBeGaze } from './begaze';
import { atFrame } from './clock';
import { readNpy } from './npy';
import { type Gaze, gazeFromRows, type Layout } from './table';
import { trimmedStart } from './trimmed';

export const GAZE_EXTENSIONS = ['csv', 'tsv', 'txt', 'npy', 'xlsx', 'jsonl', 'json'];
const NPY_RATE = 30;
const HEADINGS = ['normposx', 'timestampsec', 'x'];

/** The video that the gaze belongs to. */
type Scene = Size & { times?: readonly number[]; duration?: number };

const rateOf = (video?: Scene): number | undefined =>
  video?.times && video.duration ? video.times.length / video.duration : undefined;

/** Told apart by their columns. Pupil's and mobileGazeMapping's differ only in the frame column, and in which way is up. */
function knownLayout(has: (name: string) => boolean): Layout | undefined {
  const first = (...names: string[]) => names.find(has);
  const norm = {
    x: 'norm_pos_x',
    y: 'norm_pos_y',
    space: 'unit' as const,
    timeUnit: 's' as const,
    valid: ['confidence'],
  };
  const pupilTime = first('gaze_timestamp', 'timestamp');
  if (has('norm_pos_x') && has('canonical_timestamp_s'))
    return { ...norm, format: 'Ego4D', time: 'canonical_timestamp_s', origin: 'bottom-left' };
  if (has('norm_pos_x') && has('frame_idx') && has('timestamp'))
    return {
      ...norm,
      format: 'mobileGazeMapping',
      time: 'timestamp',
      timeUnit: 'ms',
      fromFirst: true,
      frame: 'frame_idx',
      origin: 'top-left',
    };
  if (has('norm_pos_x') && pupilTime)
    return {
      ...norm,
      format: 'Pupil Labs',
      time: pupilTime,
      fromFirst: true,
      frame: first('world_index', 'index'),
      origin: 'bottom-left',
    };
  if (has('timestamp_sec') && has('u') && has('v'))
    return {
      format: 'HoloAssist',
      time: 'timestamp_sec',
      timeUnit: 's',
      x: 'u',
      y: 'v',
      space: 'pixels',
      origin: 'top-left',
      valid: ['valid', 'in_frame'],
    };
  if (has('time') && has('x') && has('y'))
    return {
      ...norm,
      format: 'table',
      time: 'time',
      x: 'x',
      y: 'y',
      origin: 'top-left',
      valid: ['valid', 'confidence'],
    };
  return undefined;
}

/** The columns of a table, for the user to map. */
export async function gazeColumns(path: string): Promise<string[]> {
  const file = diskFile(path);
  if (file.extension === 'npy') return [];
  const heading =
    file.extension === 'xlsx'
      ? undefined
      : file
          .text()
          .split('\n', 20)
          .map((line) => line.replaceAll('"', '').split(/[,;\t|]/, 100))
          .find((cells) => cells.length > 2)
          ?.find((cell) => cell.trim());
  for (const name of [...HEADINGS, ...(heading ? [fieldName(heading)] : [])]) {
    const [row] = (await streamRecords(file, name)).rows;
    if (row) return row.fields.map(([field]) => field);
  }
  return [];
}

async function readAny(file: SourceFile, source: GazeSource, video: Scene | undefined): Promise<Gaze> {
  if (file.extension === 'npy') {
    const samples = readNpy(file.bytes(), file.path, 3).map(([x = 0, y = 0, valid], row) => ({
      time: atFrame(row, NPY_RATE),
      x,
      y,
      valid: Boolean(valid) && Number.isFinite(x + y),
    }));
    return { format: 'EgoExoLearn', samples, warnings: [] };
  }
  const { mapping } = source;
  if (!mapping && file.extension !== 'xlsx' && /^\s*##/.test(file.text()))
    return { format: 'BeGaze', ...readBeGaze(file.text(), rateOf(video)), warnings: [] };
  for (const heading of mapping ? [fieldName(mapping.x)] : HEADINGS) {
    const [first] = (await streamRecords(file, heading)).rows;
    const headings = first?.fields.map(([name]) => name) ?? [];
    const names = new Set(headings.map((name) => fieldName(name)));
    const layout = mapping
      ? { ...mapping, format: 'mapped table', valid: mapping.valid ? [mapping.valid] : [] }
      : knownLayout((name) => names.has(fieldName(name)));
    if (!layout || !first) continue;
    const { rows, faults } = await streamRecords(file, heading);
    const gaze = gazeFromRows(rows, headings, layout, source, video);
    return { ...gaze, warnings: [...gaze.warnings, ...[...faults, ...file.doubts].slice(0, 3)] };
  }
  const columns = await gazeColumns(file.path);
  if (file.extension !== 'xlsx' && !file.text().trim().includes('\n') && columns.length === 0)
    throw new AppError('input', `${file.path} has no rows of gaze. Export it from the tracker again.`);
  throw new AppError(
    'input',
    `${file.path} is in no gaze format that FrameJudge knows${columns.length ? ` (its columns are ${columns.join(', ')})` : ''}. Map its columns on the Gaze tab, or with --columns TIME,X,Y.`,
  );
}

/** Numbers the frames of a trimmed export as its video does, unless the user's offset makes up for the trim already. */
function renumberTrimmed(gaze: Gaze, { path, offset = 0 }: GazeSource, video: Scene | undefined): void {
  const rate = rateOf(video);
  if (gaze.format !== 'Pupil Labs' || !video?.times || !rate) return;
  const { first, spare } = trimmedStart(gaze.samples, video.times.length);
  if (first === 0 || -offset > first / rate / 2) return;
  for (const sample of gaze.samples) if (sample.frame !== undefined) sample.frame -= first;
  gaze.revised = true;
  if (spare > 1)
    gaze.warnings.push(
      `${path} is a trimmed export that spans ${spare} frames fewer than its video, and is taken to start with it. If the ring is early, set an offset of up to ${(spare / rate).toFixed(2)} s (--offset).`,
    );
}

export async function readGaze(source: GazeSource, video?: Scene): Promise<Gaze> {
  const { path } = source;
  const gaze = await readAny(diskFile(path), source, video);
  renumberTrimmed(gaze, source, video);
  for (const sample of source.flipY ? gaze.samples : []) sample.y = 1 - sample.y;
  const valid = gaze.samples.filter((sample) => sample.valid);
  if (valid.length === 0)
    throw new AppError(
      'input',
      `${path}: none of its ${count(gaze.samples.length, 'sample')} is valid. Check the columns, or lower the least confidence.`,
    );
  const outside = valid.filter((sample) => !onPicture(sample));
  if (outside.length > valid.length / 2) {
    const { x = 0, y = 0 } = outside[0] ?? {};
    throw new AppError(
      'input',
      `${path}: most of its gaze is off the picture, such as (${x.toFixed(2)}, ${y.toFixed(2)}) where 0 to 1 is expected. If it is in pixels or percent, say so in the column mapping (--space).`,
    );
  }
  if (valid.length < gaze.samples.length / 2)
    gaze.warnings.push(
      `${path}: only ${valid.length} of ${gaze.samples.length} samples are valid or confident enough, so most frames have no gaze.`,
    );
  return gaze;
}
