// A release's videos, pictures, gaze and subtitles: their checksums when it is frozen, and their copies when it is exported.

import { realpathSync } from 'node:fs';
import { extname, join } from 'node:path';
import { AppError, toResult } from '../../../shared/errors';
import { onVideoClock } from '../../../shared/gaze';
import type { GazeSource } from '../../../shared/requests';
import { formatTable } from '../../../shared/tables';
import type { Layout } from '../../datasets/format';
import { isPictureName } from '../../datasets/table/row';
import type { Services } from '../../eval/services';
import { GAZE_EXTENSIONS, readGaze } from '../../formats/gaze/read';
import { diskFile, isFile } from '../../formats/source';
import { readSubtitles } from '../../formats/subtitles';
import { checkpoint } from '../../formats/task';
import { inside, writeWhole } from '../../formats/write';
import { VIDEO_EXTENSION } from '../../media/library';
import type { ReleasedMedium } from '../../store/json-columns';
import { sha256Of } from './checksums';

async function eachMedium(media: ReleasedMedium[], work: (medium: ReleasedMedium) => Promise<void>): Promise<void> {
  for (const [index, medium] of media.entries()) {
    await checkpoint(index / media.length);
    await work(medium);
  }
}

export async function withChecksums(media: ReleasedMedium[]): Promise<ReleasedMedium[]> {
  const sumOf = (path = '') => (isFile(path) ? sha256Of(path) : null);
  const frozen: ReleasedMedium[] = [];
  await eachMedium(media, async (medium) => {
    const { gaze, subtitles } = medium.info;
    frozen.push({
      ...medium,
      sha256: await sumOf(medium.path),
      gazeSha256: await sumOf(gaze?.path),
      subtitlesSha256: await sumOf(subtitles),
    });
  });
  return frozen;
}

/** A frozen file must still be there, and the same. One that was missing then stays out. */
function isDue(path: string, frozenSum: string | null | undefined): boolean {
  if (frozenSum && !isFile(path))
    throw new AppError(
      'media',
      `${path} was there when this version was frozen, and is missing now. Put it back or relink it, or export without media.`,
    );
  return frozenSum !== null && isFile(path);
}

function checkUnchanged(path: string, sum: string, frozenSum: string | null | undefined): void {
  if (frozenSum && sum !== frozenSum)
    throw new AppError(
      'media',
      `${path} has changed since this version was frozen. Put the earlier file back, or freeze a new version.`,
    );
}

/** Of a gaze file that can be copied as it is. */
export function gazeExtension({ path, ...settings }: GazeSource): string | undefined {
  const extension = extname(path).slice(1).toLowerCase();
  const isPlain = GAZE_EXTENSIONS.includes(extension) && Object.values(settings).every((value) => value === undefined);
  return isPlain ? extension : undefined;
}

/** Gaze that needs an offset or a column mapping goes out as a plain table, which needs neither. */
async function plainGaze({ media }: Services, video: string, source: GazeSource): Promise<string> {
  const { probe } = await media.video(video);
  const { samples } = await readGaze(source, probe);
  const rows = onVideoClock(samples, probe.times, probe.duration, source.offset ?? 0)
    .filter(({ time }) => time >= 0)
    .map(({ time, x, y, valid }) => (valid ? [time, x, y] : [time, '', '']));
  return formatTable([['time', 'x', 'y'], ...rows], 'csv');
}

/** A dataset can name any file on the disk, or link to one, and a release is published. */
async function isMedium({ media }: Services, path: string): Promise<boolean> {
  const real = realpathSync(path);
  if (VIDEO_EXTENSION.test(real) || isPictureName(real)) return true;
  return (await toResult(() => media.pictures.open(path).catch(() => media.video(path)))).ok;
}

/** Copies each medium to its place in `folder`. Returns the checksums of what was written, and the names left out. */
export async function copyMedia(
  services: Services,
  media: ReleasedMedium[],
  layout: Layout,
  folder: string,
): Promise<{ sums: Map<string, string>; missing: string[]; foreign: string[] }> {
  const sums = new Map<string, string>();
  const missing: string[] = [];
  const foreign: string[] = [];
  const copy = async (path: string, target: string, frozenSum?: string | null) => {
    const sum = await sha256Of(path, inside(folder, target));
    checkUnchanged(path, sum, frozenSum);
    sums.set(target, sum);
  };
  const copyGaze = async ({ path: video, info: { gaze }, gazeSha256 }: ReleasedMedium, stem: string) => {
    if (!gaze || !isDue(gaze.path, gazeSha256)) return;
    const { path } = gaze;
    const extension = gazeExtension(gaze);
    if (extension) return copy(path, `${stem}.${extension}`, gazeSha256);
    checkUnchanged(path, await sha256Of(path), gazeSha256);
    const target = `${stem}.csv`;
    writeWhole(inside(folder, target), await plainGaze(services, video, gaze));
    sums.set(target, await sha256Of(join(folder, target)));
  };
  const copySubtitles = async ({ name, info: { subtitles = '' }, subtitlesSha256 }: ReleasedMedium) => {
    const target = layout.subtitles?.get(name);
    // Reading them shows that the file is what it is named as.
    if (target && isDue(subtitles, subtitlesSha256) && readSubtitles(diskFile(subtitles)).length)
      await copy(subtitles, target, subtitlesSha256);
  };

  await eachMedium(media, async (medium) => {
    const target = layout.media.get(medium.name);
    // A picture that is only on the web stays there.
    if (target === undefined || /^https?:\/\//i.test(medium.name)) return;
    if (!isDue(medium.path, medium.sha256)) return void missing.push(medium.name);
    if (!(await isMedium(services, medium.path))) return void foreign.push(medium.name);
    await copy(medium.path, target, medium.sha256);
    await copySubtitles(medium);
    const gaze = layout.gaze?.get(medium.name);
    if (!gaze) return;
    await copyGaze(medium, gaze.stem);
    const { overlayVideo = '' } = medium.info;
    if (isFile(overlayVideo) && (await isMedium(services, overlayVideo))) await copy(overlayVideo, gaze.overlayVideo);
  });
  return { sums, missing, foreign };
}
