import { basename, dirname, join, resolve } from 'node:path';
import { AppError, errorFrom } from '../../../shared/errors';
import { type Finding, unreadable } from '../../../shared/items';
import { count } from '../../../shared/text';
import type { Contents, ParsedDataset, ResultSet } from '../../datasets/format';
import { passedOver } from '../../datasets/passed-over';
import { baseName } from '../../datasets/writing';
import { gazeFileIn } from '../../formats/gaze/beside';
import { folderOf, isFile, type Source, type SourceFile, statOf, walk } from '../../formats/source';
import { OVERLAY_FOLDER } from '../../media/library';
import type { MediaInfo } from '../../store/datasets';
import { type Entry, readEntries } from './items';
import { TASKS } from './tasks';
import { VIDEO_FOLDER } from './write';

interface TaskFile {
  file: SourceFile;
  task: string;
  entries: Entry[];
  findings: Finding[];
}

/** A task decides a question's window, and only a file's name tells its task. */
function taskFiles(source: Source, wanted: 'dataset' | 'both'): TaskFile[] {
  return TASKS.flatMap((task) =>
    source.files
      .filter(
        ({ name, extension }) =>
          /^jsonl?$/.test(extension) &&
          basename(name).toLowerCase().includes(task) &&
          (wanted === 'both' || !/_output\.jsonl?$/i.test(name)),
      )
      .map((file) => {
        const findings: Finding[] = [];
        try {
          return { file, task, findings, entries: readEntries(file, task, findings) };
        } catch (error) {
          if (!(error instanceof AppError)) throw error;
          return { file, task, findings: [unreadable(error)], entries: [] };
        }
      }),
  );
}

const holdsResults = ({ file, entries }: TaskFile): boolean =>
  /_output\.jsonl?$/i.test(file.name) || entries.some(({ reply }) => reply !== undefined);

/** The shortest name is the original's, beside a `(1)` or a `copy`. */
function onePerTask(files: TaskFile[]): TaskFile[] {
  return [...Map.groupBy(files, ({ task }) => task).values()].map((files) => {
    const [best, ...others] = files.toSorted((a, b) => a.file.name.length - b.file.name.length) as [
      TaskFile,
      ...TaskFile[],
    ];
    if (others.length)
      best.findings.push(
        passedOver(
          best.task,
          best.file,
          others.map(({ file }) => file),
        ),
      );
    return best;
  });
}

function readDataset(source: Source, files: TaskFile[]): ParsedDataset {
  const folder = folderOf(source, (files[0] as TaskFile).file);
  const root = basename(folder) === 'qa' ? dirname(folder) : folder;
  const findings = files.flatMap((file) => file.findings);
  const entries = files.flatMap((file) => file.entries);
  const media = new Map<string, string>();
  const mediaInfo = new Map<string, MediaInfo>();
  for (const name of new Set(entries.map(({ item }) => item.media.name))) {
    const candidates = [VIDEO_FOLDER, 'videos', '.'].map((folder) => join(root, folder, name));
    const gaze = gazeFileIn(join(root, 'gaze'), name);
    media.set(name, candidates.find(isFile) ?? (candidates[0] as string));
    mediaInfo.set(name, {
      gaze: gaze ? { path: gaze } : undefined,
      overlayVideo: join(root, 'videos', OVERLAY_FOLDER, name),
    });
  }

  const wanting = entries.filter(({ salience }) => salience !== undefined);
  const pictures = Map.groupBy(wanting.length && statOf(root) ? walk(root) : [], baseName);
  const lacking = wanting.filter(({ item, salience = '' }) => {
    const namesakes = pictures.get(baseName(salience)) ?? [];
    const path = [
      resolve(root, salience),
      ...(namesakes.length === 1 ? [join(root, namesakes[0] as string)] : []),
    ].find(isFile);
    if (path) media.set(salience, path);
    item.moreMedia = path ? [{ name: salience, kind: 'image', optional: true }] : undefined;
    return !path;
  });
  if (lacking[0])
    findings.push({
      item: lacking[0].item.id,
      rule: 'missing-media',
      severity: 'warning',
      message: `The salience maps of ${count(lacking.length, 'test point')} are not under ${root} (the first is ${lacking[0].salience}), so they are asked without them.`,
    });
  const name =
    source.kind === 'zip'
      ? basename(source.path, '.zip')
      : basename(basename(root) === 'dataset' ? dirname(root) : root);
  return {
    name: source.kind === 'file' ? `${name}-${files[0]?.task}` : name,
    file: files[0]?.file.path,
    items: entries.map(({ item }) => item),
    media,
    mediaInfo,
    findings,
  };
}

function readResults(folder: string, files: TaskFile[]): ResultSet {
  const inResults = /^results(?:_viz)?$/.test(basename(folder));
  return {
    model: basename(inResults ? dirname(folder) : folder).replace(/\.zip$/i, ''),
    gaze: basename(folder) === 'results_viz',
    path: folder,
    entries: files
      .flatMap((file) => file.entries)
      .map(({ item, reply }) => ({ item, reply: reply ?? null, recorded: null, absent: reply === undefined })),
    findings: files.flatMap((file) => file.findings),
  };
}

export function readStreamGaze(source: Source, wanted: 'dataset' | 'both'): Contents | null {
  const files = taskFiles(source, wanted);
  if (!files.some(({ entries }) => entries.length)) {
    const fault = files.flatMap((file) => file.findings)[0];
    if (fault) throw errorFrom(fault);
    return null;
  }
  const questions = onePerTask(files.filter((file) => !holdsResults(file)));
  const results = [...Map.groupBy(files.filter(holdsResults), ({ file }) => dirname(file.path))].map(
    ([folder, files]) => readResults(folder, onePerTask(files)),
  );
  return {
    dataset: questions.length ? readDataset(source, questions) : null,
    results: results.filter(({ entries }) => entries.length),
  };
}
