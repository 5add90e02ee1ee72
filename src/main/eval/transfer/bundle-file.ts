// A bundle is JSON Lines in gzip: a head, then each dataset with its items and media, and after it each of its runs with their calls.
// It comes from a stranger, so whatever could name a file, an address or a program's argument is checked or dropped here.
import { createWriteStream, readFileSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { constants, createGzip, gunzipSync } from 'node:zlib';
import { z } from 'zod';
import { benchmarkFileSchema } from '../../../shared/benchmark-file';
import type { RecordedVerdict, Reply, SentMedia } from '../../../shared/calls';
import { AppError, type ErrorCode } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import { labelSchema } from '../../../shared/labels-api';
import { ringSchema } from '../../../shared/requests';
import type { JudgeSettings, RunSettings } from '../../../shared/runs';
import { checkBytes, checkCount, LIMITS, OverLimit } from '../../formats/limits';
import { statOf } from '../../formats/source';
import { SUBTITLE_EXTENSIONS } from '../../formats/subtitles';
import { writeThrough } from '../../formats/write';
import { startOf } from '../../store/files';
import { parsedFrom, resultRecordSchema, runRecordSchema } from '../logs/record';

const FORMAT = 'framejudge-bundle';
const VERSION = 1;
/** Each piece that is compressed costs a turn of the event loop. */
const PIECE = 2 ** 18;
const FIX = 'Ask for the bundle again.';

const text = z.string();
const texts = z.record(text, text);
const whole = z.number().int().nonnegative();
const digest = text.regex(/^[\da-f]{0,64}$/);
const side = whole.max(2 ** 16);

/** Checks a value and keeps it as it is. The order of its keys is part of stored hashes, and a newer setting is not lost. */
const checked = <T>(schema: z.ZodType) =>
  z.custom<T>().check(({ value, issues }) => {
    for (const { path, message } of schema.safeParse(value).error?.issues ?? [])
      issues.push({ code: 'custom', input: value, path, message });
  });

const { item, reply, recorded } = resultRecordSchema.shape;
const { settings, judge, reader } = runRecordSchema.shape;

const sent = z.object({
  fingerprint: digest,
  overlay: z.object({ ring: ringSchema, key: digest }).optional(),
  revision: text.regex(/^[^\\/]*$/).optional(),
  view: z
    .object({
      ...{ width: side, height: side, map: z.array(z.number()).length(6) },
      ...{ sharpen: z.number().optional(), black: z.boolean().optional() },
    })
    .optional(),
  ...{ maxSide: side, width: side, height: side },
  frames: z.array(z.object({ index: whole, time: z.number() })),
  subtitles: z.array(text).optional(),
});

const withNoPath = ({ overlay, ...rest }: z.output<typeof sent>) =>
  ({ ...rest, path: '', overlay: overlay && { ...overlay, source: { path: '' } } }) as SentMedia;

const usage = z.looseObject({ input: z.number(), output: z.number() });

const RECORDS = {
  dataset: z.object({
    name: text.min(1),
    benchmark: text.min(1),
    definition: checked<object>(benchmarkFileSchema).nullable(),
    manifest: z.object({ name: text, version: text.nullable(), licence: text.nullable(), prompts: texts }).optional(),
  }),
  item: checked<Item>(item),
  medium: z.object({
    name: text.min(1),
    size: whole.nullable(),
    fingerprint: digest.nullable(),
    info: z.object({ subtitleOffset: z.number(), length: z.number(), topic: text, record: text }).partial(),
    subtitles: z.object({ extension: z.enum([...SUBTITLE_EXTENSIONS, 'json']), text }).optional(),
  }),
  run: z.object({
    head: z.object({
      ...{
        name: text.min(1),
        model: text.min(1),
        reader,
        imported: z.boolean(),
        status: z.enum(['done', 'partial', 'paused']),
      },
      settings: checked<RunSettings>(settings),
      judge: checked<JudgeSettings | null>(judge),
    }),
    items: z.array(text),
    labels: z.array(z.tuple([text, labelSchema])),
    /** As its author's FrameJudge worked them out. */
    figures: z.record(text, z.number().nullable()),
    versions: texts,
  }),
  /** With no request key, its reply can never answer one of the user's own requests from the cache. */
  call: z.object({
    ...{ id: whole.min(1), job: text, step: text, inputHash: digest, model: text, createdAt: whole },
    ...{ contentKey: digest.nullish(), fingerprint: digest.nullish(), usable: z.boolean(), cached: z.boolean() },
    ...{ attempts: whole, seconds: z.number(), cost: z.number().nullable() },
    ...{ inputTokens: whole.nullable(), outputTokens: whole.nullable() },
    prompt: text,
    media: z.array(sent.transform(withNoPath)),
    reply: checked<Reply>(reply.unwrap().extend({ reasoning: text.optional(), usage: usage.optional() })).nullable(),
    error: text.nullable(),
    errorCode: checked<ErrorCode>(text).nullish(),
    warnings: z.array(text),
    recorded: checked<RecordedVerdict>(recorded.unwrap()).nullable(),
  }),
};

type Records = { [Kind in keyof typeof RECORDS]: z.output<(typeof RECORDS)[Kind]> };
export type BundleLine = { [Kind in keyof Records]: Pick<Records, Kind> }[keyof Records];
export type BundledRun = Records['run'] & { calls: Records['call'][] };
export type BundledDataset = Records['dataset'] & { items: Item[]; media: Records['medium'][]; runs: BundledRun[] };

function recordOf(where: string, line: unknown): BundleLine {
  const kind = Object.keys(line ?? {})[0] as keyof Records;
  if (!Object.hasOwn(RECORDS, kind)) throw new AppError('input', `${where} is no part of a bundle. ${FIX}`);
  return { [kind]: parsedFrom<unknown>(where, RECORDS[kind], (line as Records)[kind], FIX) } as BundleLine;
}

/** Each line is written as it would be read, so a field that the format does not name stays behind. */
export function writeBundleFile(path: string, lines: AsyncIterable<BundleLine>): Promise<void> {
  async function* content() {
    let piece = `${JSON.stringify({ format: FORMAT, version: VERSION })}\n`;
    for await (const line of lines) {
      piece += `${JSON.stringify(recordOf('The bundle', line))}\n`;
      if (piece.length < PIECE) continue;
      yield piece;
      piece = '';
    }
    yield piece;
  }
  return writeThrough(path, (partial) => pipeline(content, createGzip(), createWriteStream(partial, { flush: true })));
}

/** From its first bytes, whatever its name. */
export function isBundle(path: string): boolean {
  try {
    const start = gunzipSync(Buffer.from(startOf(path, 1024), 'latin1'), { finishFlush: constants.Z_SYNC_FLUSH });
    return start.toString().startsWith(`{"format":"${FORMAT}"`);
  } catch {
    return false;
  }
}

function unpacked(path: string): Buffer {
  checkBytes(path, statOf(path)?.size ?? 0);
  try {
    return gunzipSync(readFileSync(path), { maxOutputLength: LIMITS.unzippedBytes });
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (code === 'ERR_BUFFER_TOO_LARGE')
      throw new OverLimit(path, `more than ${LIMITS.unzippedBytes / 2 ** 20} MB`, 'Ask for bundles of fewer runs.');
    throw code.startsWith('Z_')
      ? new AppError('input', `The bundle ${path} is damaged or cut short. Copy it again.`)
      : error;
  }
}

function* linesOf(path: string): Generator<[where: string, line: unknown]> {
  const bytes = unpacked(path);
  for (let [start, number] = [0, 1]; start < bytes.length; number++) {
    const end = bytes.indexOf('\n', start) + 1 || bytes.length;
    const where = `${path}, line ${number}`;
    checkCount(path, 'rows', number);
    checkBytes(where, end - start, LIMITS.bytes, FIX);
    let line: unknown;
    try {
      line = JSON.parse(bytes.toString('utf8', start, end));
    } catch {
      throw new AppError('input', `${where} is not JSON. ${FIX}`);
    }
    yield [where, line];
    start = end;
  }
}

export function readBundleFile(path: string): BundledDataset[] {
  if (!isBundle(path))
    throw new AppError('input', `${path} is not a bundle. Give a file that "framejudge bundle" wrote.`);
  const lines = linesOf(path);
  if (lines.next().value[1].version !== VERSION)
    throw new AppError('input', `${path} was made by a newer FrameJudge. Update this one to import it.`);
  const datasets: BundledDataset[] = [];
  for (const [where, content] of lines) {
    const line = recordOf(where, content);
    const dataset = datasets.at(-1);
    const run = dataset?.runs.at(-1);
    if ('dataset' in line) datasets.push({ ...line.dataset, items: [], media: [], runs: [] });
    else if (dataset && 'item' in line) dataset.items.push(line.item);
    else if (dataset && 'medium' in line) dataset.media.push(line.medium);
    else if (dataset && 'run' in line) dataset.runs.push({ ...line.run, calls: [] });
    else if (run && 'call' in line) run.calls.push(line.call);
    else throw new AppError('input', `${where} is out of its place. ${FIX}`);
  }
  for (const { name, items, runs } of datasets) {
    const ids = new Set(items.map(({ id }) => id));
    if (runs.length === 0 || ids.size < items.length || runs.some((run) => run.items.some((id) => !ids.has(id))))
      throw new AppError('input', `${path}: the runs and the items of "${name}" do not fit each other. ${FIX}`);
  }
  if (datasets.length === 0) throw new AppError('input', `${path} holds no run. ${FIX}`);
  return datasets;
}
