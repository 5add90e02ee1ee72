// VideoAutoBench's questions, a model's replies, and a judge's folders or zips.
import { basename, dirname, join } from 'node:path';
import { AppError } from '../../../shared/errors';
import { type Finding, type Item, unreadable } from '../../../shared/items';
import { entriesInOrder, isObject, type JsonObject, lineOf } from '../../formats/json';
import { folderOf, openSource, type Source, type SourceFile } from '../../formats/source';
import type { Contents, DatasetDraft, ResultSet } from '../benchmark';

export const TASKS = ['selected', 'rejected'] as const;
type Task = (typeof TASKS)[number];
export const JUDGE_RESPONSE = 'GPT4o Judge response';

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
    persona: String(record.persona),
    sharedReply: qid,
    extra: Object.fromEntries(Object.entries(record).filter(([field]) => !KNOWN.has(field))),
  };
}

/** The published names are `videoautobench.<model>.json` and `videoautobench.<model>.<task>.judge`. */
function modelIn(name: string): string {
  return (
    basename(name)
      .replace(/\.(?:zip|json)$/i, '')
      .replace(/^videoautobench[._-]?|[._-]?(?:selected|rejected|judge)\b/gi, '') || 'model'
  );
}

/** The innermost folder or zip of a judge's file that says which reference it was judged against. */
function judgedPlace(file: SourceFile): { task: Task; folder: string } | undefined {
  const parts = dirname(file.path).split(/[\\/]/);
  const at = parts.findLastIndex((part) => TASKS.filter((task) => part.toLowerCase().includes(task)).length === 1);
  const task = TASKS.find((own) => parts[at]?.toLowerCase().includes(own));
  return task && { task, folder: modelIn(parts[at] ?? '') === 'model' ? (parts[at - 1] ?? '') : (parts[at] ?? '') };
}

function keyedRecords(file: SourceFile, findings: Finding[]): [string, JsonObject][] {
  const content = file.json();
  const entries = isObject(content) ? entriesInOrder(content) : [];
  if (!entries.some(([, record]) => isQuestion(record))) return [];
  for (const [qid, record] of entries.filter(([, own]) => !isQuestion(own))) {
    findings.push(
      unreadable(
        `${file.path}, line ${lineOf(record) ?? '?'}: ${qid} needs a video_id, a persona and a question, so it was left out.`,
      ),
    );
  }
  return entries.filter((entry): entry is [string, JsonObject] => isQuestion(entry[1]));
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
  let dataset: DatasetDraft | null = null;

  const readKeyed = (file: SourceFile) => {
    const records = keyedRecords(file, findings);
    const items = TASKS.flatMap((task) =>
      records.map(([qid, record]) => ({ item: toItem(task, qid, record), record })),
    );
    if (!dataset && records.some(([, record]) => 'selected answer' in record)) {
      const media = new Map(
        items.map(({ item }) => [item.media.name, join(folderOf(source, file), 'videos', `${item.media.name}.mp4`)]),
      );
      dataset = { name: 'videoautobench', items: items.map(({ item }) => item), media, findings };
    }
    if (wanted === 'dataset' || !records.some(([, record]) => 'response' in record)) return;
    const own = of(modelIn(file.name));
    for (const { item, record } of items)
      if (!own.has(item.id)) own.set(item.id, { item, reply: text(record.response), recorded: null });
  };

  const readJudged = (file: SourceFile) => {
    const record = file.json();
    if (!isQuestion(record) || !('reference' in record))
      throw new AppError(
        'input',
        `${file.path} is not a judged reply with a question and a reference. Judge it again.`,
      );
    const place = judgedPlace(file);
    if (!place)
      throw new AppError(
        'input',
        `${dirname(file.path)} does not say which reference was judged against. Put "selected" or "rejected" in its name.`,
      );
    const item = toItem(place.task, text(record.qid) ?? basename(file.name, '.jsonl'), record);
    of(modelIn(place.folder)).set(item.id, {
      item,
      reply: text(record.response),
      recorded: { correct: null, matched: false, judge: text(record[JUDGE_RESPONSE]) ?? '' },
    });
  };

  const files = [source, ...zips.map((zip) => openSource(zip.path))].flatMap((own) => own.files);
  const lines = wanted === 'both' ? files.filter((file) => file.extension === 'jsonl') : [];
  const holds = (file: SourceFile, sign: RegExp) =>
    sign.test(Buffer.from(file.bytes()).toString('latin1').replaceAll('\0', ''));
  const judged = lines
    .slice(0, 20)
    .some((file) => holds(file, /"reference"\s*:/) && holds(file, /"GPT4o Judge response"/))
    ? lines
    : [];
  const keyed = files.filter((file) => file.extension === 'json' && holds(file, /"persona"\s*:/));
  for (const file of [...keyed, ...judged]) {
    try {
      (file.extension === 'json' ? readKeyed : readJudged)(file);
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      findings.push(unreadable(error.message));
    }
  }

  const results = [...entries].map(([model, own]) => ({
    model,
    path: source.path,
    entries: TASKS.flatMap((task) => [...own.values()].filter(({ item }) => item.task === task)),
    findings: dataset ? [] : findings,
  }));
  if (!dataset && results.length === 0 && findings[0]) throw new AppError('input', findings[0].message);
  return dataset || results.length ? { dataset, results } : null;
}
