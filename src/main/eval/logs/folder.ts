// A log folder on disk. Each sample is written as it finishes, and the summaries are rebuilt from the samples.
import { constants, copyFileSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { AppError } from '../../../shared/errors';
import { reportSheet } from '../../../shared/stats/sheet';
import { wouldReplace } from '../../formats/outputs';
import { diskFile, isFile, statOf } from '../../formats/source';
import { writeThrough, writeWhole } from '../../formats/write';
import { freeName } from '../../store/database';
import {
  FORMAT,
  type Log,
  type LogHead,
  RESULTS_FILE,
  readLog,
  readSample,
  SAMPLE_FILE,
  type Sample,
  SUMMARY_FILE,
  sampleName,
  sampleSchema,
} from './format';
import { reportOf } from './log-results';
import type { Pictured } from './samples';
import { resultLine, traceText } from './text';

/** Local time, as `20260131_154502`. */
export function timeStamp(): string {
  const local = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '_');
}

export class LogFolder {
  readonly path: string;

  constructor(path: string) {
    this.path = resolve(path);
  }

  fileOf(index: number, name: string): string {
    return join(this.path, sampleName(index), name);
  }

  private readIfAny(withSamples: boolean): Log | undefined {
    const file = join(this.path, RESULTS_FILE);
    const member = (name: string) => (withSamples ? diskFile(join(this.path, name)) : undefined);
    return isFile(file) ? readLog(diskFile(file), member) : undefined;
  }

  sample(index: number): Sample | undefined {
    return readSample(diskFile(this.fileOf(index, SAMPLE_FILE)));
  }

  read(): Log {
    const log = this.readIfAny(true);
    if (log) return log;
    const fault = isFile(join(this.path, RESULTS_FILE))
      ? `its ${RESULTS_FILE} was not written by FrameJudge`
      : `it holds no ${RESULTS_FILE}`;
    throw new AppError('input', `${this.path} is not a log folder: ${fault}. Give the folder that a run wrote.`);
  }

  private freePath(name: string): string {
    return join(
      this.path,
      freeName(name, (candidate) => statOf(join(this.path, candidate)) !== undefined),
    );
  }

  /** Makes it this run's folder. Another run's log is moved into a folder of its own, never mixed in or overwritten. With `force`, so are other files that have a log's names. */
  begin(head: LogHead, force = false): void {
    const identity = ({ run, settings: { judge: _judge, ...settings }, planned }: LogHead) =>
      JSON.stringify([run, settings, planned]);
    const earlier = statOf(this.path)?.isDirectory()
      ? readdirSync(this.path).filter(
          (name) => /^sample_\d+$/.test(name) || [RESULTS_FILE, SUMMARY_FILE, 'html'].includes(name),
        )
      : [];
    const results = join(this.path, RESULTS_FILE);
    const isLog = isFile(results)
      ? Buffer.from(diskFile(results).bytes()).includes(FORMAT)
      : earlier.some((name) => this.sample(Number(name.split('_')[1])));
    if (earlier.length && !isLog && !force) throw wouldReplace(earlier.map((name) => join(this.path, name)));
    let known: LogHead | undefined;
    try {
      known = this.readIfAny(false)?.head;
    } catch {
      // A damaged log is moved aside like any other.
    }
    if (earlier.length && (!known || identity(known) !== identity(head))) {
      const aside = this.freePath(`earlier_${timeStamp()}`);
      mkdirSync(aside);
      for (const name of earlier) renameSync(join(this.path, name), join(aside, name));
    }
    this.summarise({ head, samples: head.planned.flatMap(({ index }) => this.sample(index) ?? []) });
  }

  /** Returns the copies' paths. */
  backUpSummaries(): string[] {
    const stamp = timeStamp();
    return [RESULTS_FILE, SUMMARY_FILE]
      .filter((name) => isFile(join(this.path, name)))
      .map((name) => {
        const copy = this.freePath(`${name}.${stamp}.bak`);
        writeWhole(copy, diskFile(join(this.path, name)).bytes());
        return copy;
      });
  }

  /** Returns why any picture could not be written. */
  async write({ sample, original, picture }: Pictured): Promise<string[]> {
    const { index } = sample;
    const kept = this.sample(index);
    if (kept && JSON.stringify(kept) === JSON.stringify(sampleSchema.parse(sample))) return [];
    rmSync(join(this.path, sampleName(index)), { recursive: true, force: true });
    const faults: string[] = [];
    writeWhole(this.fileOf(index, `${sampleName(index)}.log`), `${traceText(sample)}\n`, { flush: false });
    if (original && sample.original_image)
      await writeThrough(this.fileOf(index, sample.original_image.file), async (partial) =>
        copyFileSync(original, partial, constants.COPYFILE_FICLONE),
      );
    for (const { file } of [...sample.frames, ...sample.tool_steps.flatMap((step) => step.picture ?? [])]) {
      try {
        writeWhole(this.fileOf(index, file), await picture(file), { flush: false });
      } catch (error) {
        if (!(error instanceof AppError && error.kind === 'media')) throw error;
        faults.push(error.message);
      }
    }
    writeWhole(this.fileOf(index, SAMPLE_FILE), JSON.stringify(sample, null, 2), { flush: false });
    return faults;
  }

  summarise(log: Log): void {
    const { head, samples } = log;
    const { tasks: summary, headline, headline_metric, metrics, metric_intervals, sample } = reportSheet(reportOf(log));
    const figures = { headline, headline_metric, metrics, metric_intervals, sample };
    const request = { ...head.request.options, ...head.request };
    writeWhole(join(this.path, SUMMARY_FILE), samples.map((sample) => `${resultLine(sample)}\n`).join(''));
    writeWhole(
      join(this.path, RESULTS_FILE),
      `${JSON.stringify({ format: FORMAT, ...head, request, ...figures, summary, samples }, null, 2)}\n`,
    );
  }
}
