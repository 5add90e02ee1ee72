// VideoAutoBench's questions, a model's replies, and a judge's folders or zips.

import { basename, dirname, join } from 'node:path';
import { JUDGE_RESPONSE } from '../../../shared/arena/types';
import { AppError } from '../../../shared/errors';
import { type Finding, type Item, unreadable } from '../../../shared/items';
import { DETAILS_FIELD } from '../../datasets/details';
import type { Contents, ParsedDataset, ResultSet } from '../../datasets/format';
import { staysInside } from '../../datasets/writing';
import { RowFault } from '../../formats/fields';
import { asObject, entriesInOrder, isObject, type JsonObject, lineOf } from '../../formats/json';
import { withNames } from '../../formats/records';
import { folderOf, holds, isFile, openSource, type Source, type SourceFile } from '../../formats/source';
import { longVideoBenchAt, scanVideos } from '../../media/library';
import type { MediaInfo } from '../../store/datasets';
import { detailsOf, subtitlePlace, TASKS } from './details';

export { TASKS };

type Task = (typeof TASKS)[number];

const KNOWN = new Set([
  'video_id',
  'qid',
  'persona',
  'question',
  'selected answer',
  'rejected answer',
  'response',
  'reference',
  JUDGE_RESPONSE,
  DETAILS_FIELD,
]);
const text = (value: unknown): string | null => (typeof value === 'string' ? value : null);
const isQuestion = (value: unknown): value is JsonObject =>
  isObject(value) && typeof value.question === 'string' && 'video_id' in value && 'persona' in value;

export function toItem(task: Task, qid: string, record: JsonObject): Item {
  const question = String(record.question);
  const reference = text(record[`${task} answer`] ?? record.reference);
  return {
    ...{ id: `${task}/${qid}`, task, kind: 'open', question, options: [], key: reference, groups: [] },
    media: { name: String(record.video_id), kind: 'video' },
    source: { question, answer: reference ?? '' },
    persona: String(record.persona ?? ''),
    sharedReply: qid,
    extra: Object.fromEntries(Object.entries(record).filter(([field]) => !KNOWN.has(field))),
  };
}

/** The published names are `videoautobench.<model>.json` and `videoautobench.<model>.<task>.judge`. */
function modelIn(name: string): string {
  return (
    basename(name)
      .replace(/\.(?:zip|jsonl?)$/i, '')
      .replace(/^videoautobench[._-]?|[._-]?(?:selected|rejected|judge)\b/gi, '') || 'model'
  );
}

/** The innermost folder or zip of a judge's file that says which reference it was judged against. */
function judgedPlace(file: SourceFile): { task: Task; folder: string } | undefined {
  const parts = dirname(file.path).split(/[\\/]/);
  const at = parts.findLastIndex((part) => TASKS.filter((task) => part.toLowerCase().includes(task)).length === 1);
  const task = TASKS.find((task) => parts[at]?.toLowerCase().includes(task));
  return task && { task, folder: modelIn(parts[at] ?? '') === 'model' ? (parts[at - 1] ?? '') : (parts[at] ?? '') };
}

const named = (value: unknown): unknown => (isObject(value) ? withNames(value, KNOWN) : value);

/** The authors key each record by its qid. Saved as a list or JSON Lines, each record holds its own. */
function byQid(file: SourceFile): [string, unknown][] {
  const content = asObject(file.json());
  const list = [content].flat().map(named);
  const isOurs = (record: unknown) =>
    isQuestion(record) && ('selected answer' in record || ('response' in record && 'qid' in record));
  if (!list.some(isOurs))
    return isObject(content) ? entriesInOrder(content).map(([qid, record]) => [qid, named(record)]) : [];
  const entries = list.map((record, index): [string, unknown] => [
    String((isObject(record) ? record.qid : null) ?? index),
    record,
  ]);
  if (new Map(entries).size < entries.length)
    throw new AppError('input', `${file.path} has two records with one qid. Give each its own.`);
  return entries;
}

function keyedRecords(file: SourceFile, findings: Finding[]): [string, JsonObject][] {
  const entries = byQid(file);
  if (!entries.some(([, record]) => isQuestion(record))) return [];
  for (const [qid, record] of entries.filter(([, record]) => !isQuestion(record))) {
    findings.push(
      unreadable(
        `${file.path}, line ${lineOf(record) ?? '?'}: ${qid} needs a video_id, a persona and a question, so it was left out.`,
      ),
    );
  }
  return entries.filter((entry): entry is [string, JsonObject] => {
    const [qid, record] = entry;
    try {
      return isQuestion(record) && detailsOf(record) !== undefined;
    } catch (error) {
      if (!(error instanceof RowFault)) throw error;
      findings.push(
        unreadable(`${file.path}, line ${lineOf(record) ?? '?'}: ${error.message}, so ${qid} was left out.`),
      );
      return false;
    }
  });
}

/** The subtitles that an export holds, by video. */
function subtitlesIn(folder: string, records: JsonObject[]): Map<string, MediaInfo> {
  return new Map(
    records.flatMap((record) => {
      const { subtitles } = detailsOf(record);
      const video = String(record.video_id);
      const path = subtitles && staysInside(video) && join(folder, subtitlePlace(video, subtitles.format));
      return path && isFile(path) ? [[video, { subtitles: path, subtitleOffset: subtitles.offset }]] : [];
    }),
  );
}

export function readVideoAutoBench(source: Source, wanted: 'dataset' | 'both'): Contents | null {
  const zips =
    source.kind === 'folder' && wanted === 'both'
      ? source.files.filter(({ name }) => /(?:selected|rejected)[^/]*\.zip$/i.test(name))
      : [];
  const findings: Finding[] = [];
  const entries = new Map<string, Map<string, ResultSet['entries'][number]>>();
  const of = (model: string) =>
    entries.get(model) ?? (entries.set(model, new Map()).get(model) as Map<string, ResultSet['entries'][number]>);
  let dataset: ParsedDataset | null = null;

  const readKeyed = (file: SourceFile) => {
    const records = keyedRecords(file, findings);
    const items = TASKS.flatMap((task) =>
      records
        .filter(([, record]) => detailsOf(record).tasks?.includes(task) ?? true)
        .map(([qid, record]) => ({ item: toItem(task, qid, record), record })),
    );
    if (!dataset && records.some(([, record]) => 'selected answer' in record)) {
      const media = new Map(
        items.map(({ item }) => [item.media.name, join(folderOf(source, file), 'videos', `${item.media.name}.mp4`)]),
      );
      // A record of a list that has no qid is numbered.
      const given = new Set(
        items.flatMap(({ item, record }) =>
          Array.isArray(file.json()) && record.qid === undefined && /\/\d+$/.test(item.id) ? [] : item.id,
        ),
      );
      const isGiven = (id: string) => given.has(id);
      const mediaInfo = subtitlesIn(
        folderOf(source, file),
        records.map(([, record]) => record),
      );
      const beside = longVideoBenchAt(folderOf(source, file));
      for (const [name, { path, info }] of beside ? scanVideos(beside) : []) {
        if (!media.has(name)) continue;
        media.set(name, path);
        mediaInfo.set(name, { ...info, ...mediaInfo.get(name) });
      }
      dataset = {
        name: 'videoautobench',
        file: file.path,
        items: items.map(({ item }) => item),
        isGiven,
        media,
        mediaInfo,
        findings,
      };
    }
    if (wanted === 'dataset' || !records.some(([, record]) => 'response' in record)) return;
    const byItem = of(modelIn(file.name));
    for (const { item, record } of items)
      if (!byItem.has(item.id)) byItem.set(item.id, { item, reply: text(record.response), recorded: null });
  };

  const readJudged = (file: SourceFile, record: unknown) => {
    if (!isQuestion(record) || !('reference' in record))
      throw new AppError(
        'input',
        `${file.path} is not a judged reply with a question and a reference. Judge it again.`,
      );
    const judged = judgedPlace(file);
    if (!judged)
      throw new AppError(
        'input',
        `${dirname(file.path)} does not say which reference was judged against. Put "selected" or "rejected" in its name.`,
      );
    if (text(record.qid) === null && Array.isArray(file.json()))
      throw new AppError('input', `${file.path} holds several judged replies, so each needs its qid, as text.`);
    const item = toItem(judged.task, text(record.qid) ?? basename(file.name, '.jsonl'), record);
    of(modelIn(judged.folder)).set(item.id, {
      item,
      reply: text(record.response),
      recorded: { correct: null, matched: false, judge: text(record[JUDGE_RESPONSE]) ?? '' },
    });
  };

  const files = [source, ...zips.map((zip) => openSource(zip.path))].flatMap((source) => source.files);
  const lines = files.filter((file) => file.extension === 'jsonl');
  const isJudged = lines.slice(0, 20).some((file) => holds(file, /"reference"\s*:/, /"GPT4o Judge response"/));
  const keyed = [
    ...files.filter((file) => file.extension === 'json' && holds(file, /"persona"\s*:/i)),
    ...(isJudged ? [] : lines).filter((file) =>
      holds(file, /"persona"\s*:/i, /"video.?id"\s*:/i, /"(?:selected.?answer|response)"\s*:/i),
    ),
  ];
  const judged = isJudged && wanted === 'both' ? lines : [];
  for (const file of [...keyed, ...judged]) {
    try {
      if (isJudged && file.extension === 'jsonl') for (const record of [file.json()].flat()) readJudged(file, record);
      else readKeyed(file);
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      findings.push(unreadable(error));
    }
  }

  const results = [...entries].map(([model, byItem]) => ({
    model,
    path: source.path,
    entries: TASKS.flatMap((task) => [...byItem.values()].filter(({ item }) => item.task === task)),
    findings: dataset ? [] : findings,
  }));
  if (!dataset && results.length === 0 && findings[0]) throw new AppError('input', findings[0].message);
  return dataset || results.length ? { dataset, results } : null;
}
