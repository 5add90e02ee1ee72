// The HTML report, from a run or from a log folder.

import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Input, Outputs, ScoreReport } from '../../../shared/api';
import type { Diagnosis } from '../../../shared/diagnosis';
import { AppError } from '../../../shared/errors';
import { viewOf, wholeOf } from '../../../shared/geometry';
import { Memo } from '../../formats/memo';
import { guardOutputs } from '../../formats/outputs';
import { inSlices } from '../../formats/slices';
import { statOf } from '../../formats/source';
import { checkpoint } from '../../formats/task';
import { safeName, writeWhole } from '../../formats/write';
import { drawView, openPicture } from '../../media/picture-file';
import { shrunkJpeg } from '../../media/pictures';
import { changeWarnings } from '../changed-media';
import { dimensionsOf } from '../diagnosis/dimensions';
import { diagnose, diagnoseRun } from '../diagnosis/index';
import { LogFolder } from '../logs/folder';
import { type LogHead, sampleName } from '../logs/format';
import { reportOf, resultsOf } from '../logs/log-results';
import { type Pictured, RunSamples } from '../logs/samples';
import { runReport } from '../run-views';
import type { Services } from '../services';
import { indexPage, type Row } from './index-page';
import { type SamplePictures, samplePage } from './sample-page';

const DEFAULT_MAX_BYTES = 12_000_000;
/** Frames are shown smaller than they were sent: a whole benchmark has some 60,000 of them. */
const FRAME_SIDE = 384;
const LEAST_SIDE = 16;
const FRAMES_KEPT = 1024;
/** The pages of one are written while the frames of the others are drawn. */
const MEDIA_AT_ONCE = 4;
const BROWSER_TYPES: Record<string, string> = { jpg: 'image/jpeg', png: 'image/png', webp: 'image/webp' };

interface Subject {
  head: LogHead;
  report: ScoreReport;
  diagnosis: Diagnosis;
  warnings: string[];
  folder: string;
  samples: { index: number; media: string; load(): Promise<Pictured | undefined> }[];
}

const isLogFolder = ({ run }: Input<'report'>): boolean =>
  typeof run === 'string' && statOf(run)?.isDirectory() === true;

async function fromRun(services: Services, { run: ref, reader }: Input<'report'>): Promise<Subject> {
  const run = services.store.runs.get(ref);
  const report = await runReport(services, run, reader);
  const samples = new RunSamples(services, run, reader);
  return {
    head: samples.head(),
    report,
    diagnosis: await diagnoseRun(services, run, reader),
    warnings: await changeWarnings(services, run),
    folder: join(services.store.folder, 'runs', safeName(run.name)),
    samples: services.gradebook
      .of(run, reader)
      .rows.map(({ item }) => ({ index: samples.indexOf(item), media: item.media.name, load: () => samples.of(item) })),
  };
}

async function fromFolder(path: string): Promise<Subject> {
  const folder = new LogFolder(path);
  const log = folder.read();
  const samples = log.samples.map((sample) => {
    const { index, media, original_image } = sample;
    const picture = async (file: string) => readFile((await openPicture(folder.fileOf(index, file))).path);
    return {
      index,
      media,
      load: async () => ({ sample, original: original_image && folder.fileOf(index, original_image.file), picture }),
    };
  });
  const results = resultsOf(log);
  const diagnosis = await inSlices(diagnose(results, dimensionsOf(results.map(({ item }) => item))));
  return { head: log.head, report: reportOf(log), diagnosis, warnings: [], folder: folder.path, samples };
}

const dataUri = (bytes: Buffer, type = 'image/jpeg'): string => `data:${type};base64,${bytes.toString('base64')}`;

/** Draws smaller and smaller until the picture fits. */
async function fitting(maxBytes: number, firstSide: number, draw: (side: number) => Promise<Buffer>): Promise<string> {
  for (let side = firstSide; side >= LEAST_SIDE; ) {
    const jpeg = await draw(side);
    if (jpeg.length <= maxBytes) return dataUri(jpeg);
    side = Math.floor(side * 0.9 * Math.sqrt(maxBytes / jpeg.length));
  }
  throw new AppError(
    'media',
    `A picture is left out, as it cannot be made to fit ${maxBytes} bytes. Raise --max-image-bytes.`,
  );
}

async function originalUri(path: string, maxBytes: number): Promise<string> {
  const file = await openPicture(path);
  const type = BROWSER_TYPES[file.extension];
  if (type && (statOf(path)?.size ?? 0) <= maxBytes) return dataUri(await readFile(path), type);
  return fitting(maxBytes, Math.min(4096, Math.max(file.width, file.height)), (side) =>
    drawView(file, viewOf(wholeOf(file), side)),
  );
}

function jpegUri(jpeg: Buffer, maxBytes: number, side?: number): Promise<string> | string {
  if (side === undefined && jpeg.length <= maxBytes) return dataUri(jpeg);
  return fitting(maxBytes, side ?? 1024, (longest) => shrunkJpeg(jpeg, longest));
}

/** `drawn` holds the frames that were shrunk for the pages just before, since questions on one video share most of theirs. */
async function picturesOf(
  { sample, original, picture, pictureKey }: Pictured,
  input: Input<'report'>,
  drawn: Memo<string, Promise<string>>,
): Promise<SamplePictures> {
  const { maxImageBytes = DEFAULT_MAX_BYTES, allowRemoteImages } = input;
  const notes = new Set<string>();
  const orNote = (error: unknown): undefined => {
    if (!(error instanceof AppError)) throw error;
    notes.add(error.message);
  };
  const files = new Map<string, string>();
  const add = async (file: string, side?: number) => {
    const draw = async () => jpegUri(await picture(file), maxImageBytes, side);
    const frameKey = async () => pictureKey?.(file) ?? hash('sha1', await picture(file));
    files.set(file, await (side ? drawn.get(await frameKey(), draw) : draw()));
  };
  await Promise.all(sample.frames.map(({ file }) => add(file, FRAME_SIDE).catch(orNote)));
  for (const step of sample.tool_steps) if (step.picture) await add(step.picture.file).catch(orNote);
  const embedded = original ? await originalUri(original, maxImageBytes).catch(orNote) : undefined;
  const remote = embedded ? undefined : sample.image_url;
  if (remote && !allowRemoteImages)
    notes.add('The picture is only on the web. To show it from there, write the report with --allow-remote-images.');
  else if (!embedded && !remote && files.size === 0 && notes.size === 0)
    notes.add('No picture or frame is on record for this sample.');
  return { original: embedded ?? (allowRemoteImages ? remote : undefined), files, notes: [...notes] };
}

export async function writeReport(open: () => Services, input: Input<'report'>): Promise<Outputs['report']> {
  const whole = await (isLogFolder(input) ? fromFolder(input.run as string) : fromRun(open(), input));
  const subject = { ...whole, samples: whole.samples.slice(0, input.limit) };
  const out = resolve(input.out ?? join(subject.folder, 'html'));
  const write = () => writePages(input, subject, out);
  // The default folder is FrameJudge's own.
  if (input.out === undefined) return write();
  const names = ['index', ...subject.samples.map(({ index }) => sampleName(index))];
  const purpose = ['report', subject.folder, input.reader, input.limit];
  return guardOutputs(
    names.map((name) => ({ path: join(out, `${name}.html`) })),
    { purpose, force: input.force },
    write,
  );
}

async function writePages(
  input: Input<'report'>,
  { head, report, diagnosis, warnings, samples }: Subject,
  out: string,
): Promise<Outputs['report']> {
  const rows: Row[] = [];
  const drawn = new Memo<string, Promise<string>>(FRAMES_KEPT);
  const writePage = async (position: number) => {
    const pictured = await samples[position]?.load();
    if (!pictured) return;
    const { index, id, task, categories, question, prediction, answer, outcome, found_target, tool_steps } =
      pictured.sample;
    const neighbours = [samples[position - 1]?.index, samples[position + 1]?.index];
    const content = await samplePage(head.run, pictured.sample, await picturesOf(pictured, input, drawn), neighbours);
    writeWhole(join(out, `${sampleName(index)}.html`), content, { flush: false });
    const tools = tool_steps.length;
    rows.push({ index, id, task, categories, question, prediction, answer, outcome, found_target, tools });
  };
  const byMedia = Map.groupBy(samples.keys(), (position) => samples[position]?.media).values();
  let hasFailed = false;
  const writeDue = async () => {
    try {
      for (const positions of byMedia)
        for (const position of positions) {
          if (hasFailed) return;
          await writePage(position);
          await checkpoint(rows.length / samples.length);
        }
    } catch (error) {
      hasFailed = true;
      throw error;
    }
  };
  for (const writer of await Promise.allSettled(Array.from({ length: MEDIA_AT_ONCE }, writeDue)))
    if (writer.status === 'rejected') throw writer.reason;
  rows.sort((a, b) => a.index - b.index);
  writeWhole(join(out, 'index.html'), await indexPage(head, report, diagnosis, rows, warnings));
  return { index: join(out, 'index.html'), samples: rows.length, warnings };
}
