// The columns that hold JSON, and what each must hold when it is read.

import type Sqlite from 'better-sqlite3';
import { z } from 'zod';
import type { MergeChanges } from '../../shared/arena/merge';
import { studySchema } from '../../shared/arena/study-api';
import type { Evolution, VoteDetail } from '../../shared/arena/types';
import type { BatchResult } from '../../shared/batches';
import type { DownloadSource } from '../../shared/benchmark-source';
import type { RecordedVerdict, Reply, SentMedia } from '../../shared/calls';
import type { DataCard } from '../../shared/curation/release-api';
import type { Cell } from '../../shared/experiments/types';
import type { Finding, Item, ItemMedia, Option } from '../../shared/items';
import { labelSchema } from '../../shared/labels-api';
import type { GazeSource } from '../../shared/requests';
import type { JudgeSettings, ModelIdentity, RunSettings } from '../../shared/runs';
import { DiskError, RESTORE_IT } from '../formats/faults';

/**
 * Checks the given fields of a `T`, and passes the rest through. Optional fields are left out, since a provider's or an
 * earlier version's odd value in one must not make a paid reply unreadable.
 */
const partOf = <T>(shape: { [K in keyof T]?: z.ZodType }) => z.object(shape) as z.ZodType as z.ZodType<T>;

const text = z.string();
const texts = z.record(text, text);
const object = z.object({});
const style = z.array(z.number()).nullable();
const model = partOf<ModelIdentity>({ type: text, model: text });
const sentMedia = z.array(partOf<SentMedia>({ path: text, frames: z.array(z.unknown()) }));
const reply = partOf<Reply>({ text: text.nullable() });
const findings = z.array(partOf<Finding>({ rule: text, severity: text, message: text }));

const item = partOf<Item>({
  id: text,
  task: text,
  kind: text,
  question: text,
  options: z.array(partOf<Option>({ label: text, text })),
  key: text.nullable(),
  media: partOf<ItemMedia>({ name: text, kind: text }),
  source: object,
  groups: z.array(text),
  extra: object,
});

const mediaInfo = z.object({
  /** A subtitle file, and the seconds to take off its times. */
  subtitles: text.optional(),
  subtitleOffset: z.number().optional(),
  /** The video's length group, in seconds. */
  length: z.number().optional(),
  topic: text.optional(),
  gaze: partOf<GazeSource>({ path: text }).optional(),
  /** Where the dataset keeps this video with the overlay drawn on it, if it has one. */
  overlayVideo: text.optional(),
  /** The source's own record of it, such as its entry in meta_info.json. JSON as text, as a patch would drop its nulls. */
  record: text.optional(),
});
export type MediaInfo = z.infer<typeof mediaInfo>;

const releasedMedium = z.object({
  name: text,
  path: text,
  info: mediaInfo,
  /** Of the file, its gaze and its subtitles when they were frozen. Null for one that was missing. */
  sha256: text.nullish(),
  gazeSha256: text.nullish(),
  subtitlesSha256: text.nullish(),
  /** The keys of its questions are withheld. */
  hidden: z.boolean().optional(),
});
export type ReleasedMedium = z.infer<typeof releasedMedium>;

const removedMedium = z.object({
  name: text,
  /** Its rows, by table. */
  rows: z.record(text, z.array(z.record(text, z.unknown()))),
});
export type RemovedMedium = z.infer<typeof removedMedium>;

const downloadRecord = z.object({
  source: partOf<DownloadSource>({ questions: z.array(z.unknown()) }),
  /** The commit of each repository that has been used. */
  pins: z.record(text, z.object({ host: z.enum(['hub', 'github']), id: text, commit: text })),
  /** For a file from the web, in place of a repository. */
  url: text.optional(),
});
export type DownloadRecord = z.infer<typeof downloadRecord>;

const SCHEMAS = {
  'arena_merges.changes': partOf<MergeChanges>({ added: object, votes: object, judges: z.array(text) }),
  'batch_requests.media': sentMedia,
  'batch_requests.result': (
    z.union([z.object({ reply }), z.object({ error: text, failure: text })]) as z.ZodType<BatchResult>
  ).nullable(),
  'batch_requests.warnings': z.array(text),
  'battles.cut_off': z.array(z.enum(['a', 'b'])),
  'battles.evolution': partOf<Evolution>({ status: text, question: text }).nullable(),
  'battles.extra': object,
  'battles.style_a': style,
  'battles.style_b': style,
  'calls.media': sentMedia,
  'calls.recorded': partOf<RecordedVerdict>({ correct: z.boolean().nullable(), matched: z.boolean() }).nullable(),
  'calls.reply': reply.nullable(),
  'calls.warnings': z.array(text),
  /** What a gesture took away besides items. */
  'changes.removed': z.object({ findings: findings.optional(), media: z.array(removedMedium).optional() }),
  'datasets.findings': findings,
  'downloads.record': downloadRecord,
  'drafts.value': z.unknown(),
  'experiment_cells.cell': partOf<Cell>({ title: text, values: object, request: object }),
  'item_revisions.data': item,
  'making_notes.data': z.unknown(),
  'manifests.prompts': texts,
  'media.info': mediaInfo,
  'model_revisions.facts': texts,
  'release_items.data': item,
  'releases.card': partOf<DataCard>({ dataset: text, benchmark: text, version: text, tasks: z.array(object) }),
  'releases.media': z.array(releasedMedium),
  'relinks.before': z.array(z.object({ id: z.number(), path: text })),
  'result_labels.label': labelSchema,
  'runs.judge': partOf<JudgeSettings>({ name: text, model, prompts: object }).nullable(),
  'runs.settings': partOf<RunSettings>({ model, selection: object, prompts: object }),
  'studies.study': studySchema,
  'votes.detail': partOf<VoteDetail>({}),
};

export type JsonColumn = keyof typeof SCHEMAS;
export type ColumnValue<C extends JsonColumn> = z.infer<(typeof SCHEMAS)[C]>;
/** A row's id, or words that tell it from the others. */
type RowName = number | string;

function damaged(column: JsonColumn, row: RowName, cause: string): DiskError {
  const [table, name] = column.split('.');
  const where = `table ${table}, ${typeof row === 'number' ? `row ${row}` : row}, column ${name}`;
  return new DiskError('damaged', where, `The workspace's database is damaged in ${where}: ${cause}. ${RESTORE_IT}`);
}

const compiled: Partial<Record<JsonColumn, z.ZodType>> = {};

export function checkColumn(column: JsonColumn, row: RowName, value: unknown): void {
  compiled[column] ??= z.compile(SCHEMAS[column]);
  if (z.validate(compiled[column], value)) return;
  const [issue] = SCHEMAS[column].safeParse(value).error?.issues ?? [];
  throw damaged(column, row, `${issue?.path.join('.') || 'its value'} is wrong (${issue?.message})`);
}

/** Gives the value as it was stored, and not zod's copy, as the order of its keys is part of stored hashes. */
export function parseColumn<C extends JsonColumn>(column: C, row: RowName, json: string | null): ColumnValue<C> {
  let value: unknown;
  try {
    value = json === null ? null : JSON.parse(json);
  } catch {
    throw damaged(column, row, 'it is not JSON');
  }
  checkColumn(column, row, value);
  return value as ColumnValue<C>;
}

/** SQLite's JSON functions do not say where they met a malformed value, so this looks for one. */
export function findMalformed(sqlite: Sqlite.Database): DiskError | undefined {
  const tables = sqlite.prepare('SELECT name FROM pragma_table_list WHERE NOT wr').pluck().all();
  for (const column of Object.keys(SCHEMAS) as JsonColumn[]) {
    const [table, name] = column.split('.');
    const sql = `SELECT rowid FROM ${table} WHERE NOT json_valid(${name})`;
    const row = tables.includes(table) && sqlite.prepare<[], number>(sql).pluck().get();
    if (row) return damaged(column, row, 'it is not JSON');
  }
}
