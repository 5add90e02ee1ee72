import { basename, dirname, join } from 'node:path';
import type { RecordedVerdict } from '../../../shared/calls';
import { AppError, messageOf } from '../../../shared/errors';
import type { Finding } from '../../../shared/items';
import { unreadable } from '../../../shared/items';
import type { Contents, ParsedDataset, ResultSet } from '../../datasets/format';
import { passedOver } from '../../datasets/passed-over';
import { isObject, type JsonObject, lineOf } from '../../formats/json';
import { folderOf, isFile, type Source } from '../../formats/source';
import { itemFindings, toItems } from './items';
import { type Found, findMeta, findTaskFiles, REPLY_FIELDS, TASKS, type TaskFile, taskNamed } from './layout';

function readMeta(source: Source, files: TaskFile[], findings: Finding[]): unknown {
  try {
    return files[0] && findMeta(source, files[0].file)?.json();
  } catch (error) {
    findings.push({ ...unreadable(`${messageOf(error)} Until then there are no fine types.`), severity: 'warning' });
    return undefined;
  }
}

/** One file for each task, in the benchmark's order: verdicts before predictions, and the repository's own names first. */
function onePerTask(files: TaskFile[], findings: Finding[]): TaskFile[] {
  const rank = ({ kind, task, file, foreign }: TaskFile) =>
    Number(kind !== 'verdicts') * 4 +
    Number(foreign !== undefined) * 2 +
    Number(basename(file.name) !== `${task}.json`);
  // VLMEvalKit leaves copies of its tables, whole and in parts.
  const content = ({ entries }: TaskFile) =>
    JSON.stringify(entries.map(({ video, record }) => [video, record.answer, record.prediction, record.rating]));
  const isCopy = (other: TaskFile, best: TaskFile) =>
    basename(other.file.name) === 'merged_result.json' ||
    (other.foreign !== undefined && content(other) === content(best));
  return TASKS.flatMap((task) => {
    const [best, ...others] = files.filter((file) => file.task === task).sort((a, b) => rank(a) - rank(b));
    const rivals = others.filter((other) => other.kind === best?.kind && !isCopy(other, best));
    if (best && rivals.length)
      findings.push(
        passedOver(
          task,
          best.file,
          rivals.map(({ file }) => file),
        ),
      );
    findings.push(...(best?.findings ?? []));
    return best ?? [];
  });
}

function readDataset(source: Source, all: TaskFile[], findings: Finding[]): ParsedDataset | null {
  const files = onePerTask(all, findings);
  if (!files[0]) return null;
  const seen = new Set<string>();
  const meta = readMeta(source, files, findings);
  const items = toItems(files, meta).flatMap(({ item, entry, file }) => {
    const place = entry.place ?? `${file.file.path}, line ${lineOf(entry.record)}`;
    if (seen.has(item.id)) {
      findings.push(
        unreadable(`${place}: video ${entry.video} is listed twice, so this entry was left out. Merge the two.`),
      );
      return [];
    }
    seen.add(item.id);
    findings.push(...itemFindings(item, place));
    return item;
  });
  const folder = folderOf(source, files[0].file);
  const inTaskFolder = source.kind !== 'zip' && files[0].foreign && taskNamed(basename(folder));
  const root = basename(folder) === 'questions' || inTaskFolder ? dirname(folder) : folder;
  const candidates = (name: string) => [
    join(root, 'videos', name),
    join(root, name),
    join(root, 'videos', 'videos', name),
  ];
  const names = [...new Set(items.map((item) => item.media.name))];
  const media = new Map(names.map((name) => [name, candidates(name).find(isFile) ?? join(root, 'videos', name)]));
  const records = (isObject(meta) ? Object.entries(meta) : []).filter(([id]) => media.has(`${id}.mp4`));
  const mediaInfo = new Map(records.map(([id, record]) => [`${id}.mp4`, { record: JSON.stringify(record) }]));
  // In Hugging Face's cache, the folder is named by a commit.
  const stem =
    source.kind === 'zip'
      ? basename(source.path).replace(/\.zip$/i, '')
      : basename(root).replace(/^[\da-f]{40}$/, 'tempcompass');
  return {
    name: source.kind === 'file' && files.length === 1 ? `${stem}-${files[0].task}` : stem,
    file: files[0].file.path,
    items,
    media,
    mediaInfo,
    findings,
  };
}

function recordedVerdict({ task, kind }: TaskFile, record: JsonObject): RecordedVerdict | null {
  if (kind !== 'verdicts') return null;
  const text = (value: unknown) => (typeof value === 'string' ? value : undefined);
  const matched = record.match_success === true;
  const judge = text(record['chatgpt-response'] ?? record.chatgpt_response ?? record['chatgpt-answer']);
  const rating = Number(record.rating ?? Number.NaN);
  // With the judge switched off, the authors' scripts write 0 for a reply that no rule read. Nothing ruled on that one.
  const ruled =
    rating === 1 || (rating === 0 && (record.match_success !== false || judge !== undefined || task === 'captioning'));
  return { correct: ruled ? rating === 1 : null, matched, judge, reasoning: text(record['chatgpt-reasoning']) };
}

/** The folder's name, as in `predictions/<model>/<task>.json`; else what the file's name says besides its task. */
function modelOf({ file }: TaskFile): string {
  const stem = basename(file.name).replace(/\.jsonl?$/i, '');
  const prefix =
    stem === 'merged_result'
      ? ''
      : taskNamed(stem)
        ? stem.replace(/[-_. ]*(?:multi.?choice|yes.?no|caption.?matching|captioning)$/i, '')
        : stem;
  const folders = dirname(file.path).split(/[\\/]/);
  return (
    prefix ||
    (folders.findLast((folder) => !/^(?:predictions|auto_eval_results)$/.test(folder)) ?? 'model').replace(
      /\.zip$/i,
      '',
    )
  );
}

/** Where a model has several runs of one task, each is named by its date, its frames or its folder. */
function namerOf(all: TaskFile[]): (file: TaskFile) => string {
  const runs = Map.groupBy(all, ({ foreign, task }) => foreign && JSON.stringify([foreign.model, task]));
  const repeated = new Set(
    [...runs.values()].flatMap((files) =>
      new Set(files.map(({ foreign }) => foreign?.occasion)).size > 1 ? files[0]?.foreign?.model : [],
    ),
  );
  return (file) => {
    if (!file.foreign) return modelOf(file);
    const { model, occasion } = file.foreign;
    return repeated.has(model) && occasion ? `${model} (${occasion})` : model;
  };
}

function readResults(source: Source, all: TaskFile[], broken: Map<string, Finding[]>): ResultSet[] {
  // An export holds merged_result.json beside the files that it was merged from.
  const separate = all.filter(({ file }) => basename(file.name) !== 'merged_result.json');
  const repeats = (merged: TaskFile) =>
    separate.some((other) => other.task === merged.task && other.file.path.startsWith(dirname(merged.file.path)));
  const meta = readMeta(source, all, []);
  return [
    ...Map.groupBy(
      all.filter((file) => separate.includes(file) || !repeats(file)),
      namerOf(all),
    ),
  ].map(([model, files]) => {
    const findings = [...new Set(files.map(({ file }) => dirname(file.path)))].flatMap(
      (folder) => broken.get(folder) ?? [],
    );
    const entries = toItems(onePerTask(files, findings), meta).map(({ item, entry: { record }, file }) => {
      const reply = REPLY_FIELDS.map((field) => record[field]).find((value) => value !== undefined && value !== null);
      return {
        item,
        reply: reply === undefined ? null : typeof reply === 'string' ? reply : JSON.stringify(reply),
        recorded: recordedVerdict(file, record),
      };
    });
    return { model, path: dirname(files[0]?.file.path ?? source.path), entries, findings };
  });
}

export function readTempCompass(source: Source, wanted: 'dataset' | 'both', foreign?: Found): Contents | null {
  const { files, broken } = findTaskFiles(source, wanted, foreign);
  const byFolder = new Map(
    [...Map.groupBy(broken, ({ file }) => dirname(file.path))].map(([folder, faulty]) => [
      folder,
      faulty.map(({ error }) => unreadable(error)),
    ]),
  );
  const questions = files.filter((file) => file.kind === 'questions');
  const replies = files.filter((file) => file.kind !== 'questions');
  const resultFolders = new Set(replies.map(({ file }) => dirname(file.path)));
  const elsewhere = [...byFolder].flatMap(([folder, findings]) => (resultFolders.has(folder) ? [] : findings));
  const dataset = readDataset(source, questions, elsewhere);
  if (wanted === 'dataset' && !dataset && replies[0]) {
    throw new AppError(
      'input',
      `${replies[0].file.path} holds a model's results, not a dataset. Score it with "framejudge score", or give the folder with the questions.`,
    );
  }
  const results = wanted === 'both' ? readResults(source, replies, byFolder) : [];
  if (!dataset) results[0]?.findings.push(...elsewhere);
  return dataset || results.length ? { dataset, results } : null;
}
