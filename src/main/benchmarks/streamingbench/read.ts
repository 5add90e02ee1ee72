// Reads questions_{real,omni,sqa,proactive}.json, and finds the videos in the layouts that the authors' steps leave.
import { basename, dirname, join, resolve } from 'node:path';
import { AppError } from '../../../shared/errors';
import { type Finding, type Item, unreadable } from '../../../shared/items';
import type { ParsedDataset } from '../../datasets/format';
import { passedOver } from '../../datasets/passed-over';
import { mediaNames } from '../../datasets/writing';
import { RowFault } from '../../formats/fields';
import { fieldsOf, lineOf } from '../../formats/json';
import { folderOf, holds, isFile, type Source, type SourceFile } from '../../formats/source';
import { TASKS, toItem, videoOf } from './items';

const GROUP_OF_ZIP: Record<string, string> = {
  'Real-Time_Visual_Understanding': 'real',
  Sequential_Question_Answering: 'sqa',
  Proactive_Output: 'proactive',
};

function itemsIn(file: SourceFile, findings: Finding[]): Item[] {
  // A list within the list is one video's sequence of questions.
  return [file.json()].flat().flatMap((entry, outer) => {
    const items: Item[] = [];
    for (const [inner, record] of [entry].flat().map(fieldsOf).entries())
      for (const [index, given] of [record.questions].flat().entries())
        try {
          const isSequence = Array.isArray(entry);
          const item = toItem(
            record,
            fieldsOf(given),
            isSequence ? [outer, inner] : [outer],
            index,
            isSequence ? items : [],
          );
          items.push(item);
          const message = `${file.path}, line ${lineOf(given)}: the answer is none of the four options' letters. Correct it there.`;
          if (item.key === null)
            findings.push({ item: item.id, rule: 'answer-not-in-options', severity: 'error', message });
        } catch (error) {
          if (!(error instanceof RowFault)) throw error;
          findings.push(
            unreadable(
              `${file.path}, line ${lineOf(given) ?? lineOf(record) ?? 1}: ${error.message}. The question is left out until then.`,
            ),
          );
        }
    return items;
  });
}

/** After the authors' script, a video is in `videos/`. Before it, it is `sample_<n>/video.mp4` in its zip's folder. */
function mediaPaths(source: Source, folder: string, names: string[]): Map<string, string> {
  const root = /src[\\/]data$/.test(folder) ? resolve(folder, '../..') : folder;
  const unpacked = new Map(
    source.files.flatMap(({ path }) => {
      const zip = basename(dirname(dirname(path)))
        .replaceAll(' ', '_')
        .replace(/_\d+-\d+$/, '');
      return basename(path) === 'video.mp4' ? [[`${GROUP_OF_ZIP[zip] ?? zip}/${basename(dirname(path))}`, path]] : [];
    }),
  );
  return new Map(
    names.map((name) => {
      const { sample, group, task } = videoOf(name);
      const usual = join(root, 'data', task === 'omni' ? task : '', group, sample, 'video.mp4');
      const paths = [join(folder, 'videos', name), usual, unpacked.get(`${group}/${sample}`) ?? usual];
      return [name, paths.find(isFile) ?? usual];
    }),
  );
}

export function readStreamingBench(source: Source): ParsedDataset | null {
  const findings: Finding[] = [];
  const isQuestions = (file: SourceFile) =>
    file.extension === 'json' && holds(file, /"time_stamp"/, /"task_type"/, /"video_path"\s*:\s*"[^"]*sample_\d+_/);
  const ofTask = (task: string) => {
    const [first, ...others] = source.files.filter(
      (file) => new RegExp(`(?:^|/)questions_${task}\\.`).test(file.name) && isQuestions(file),
    );
    if (first && others.length) findings.push(passedOver(task, first, others));
    return first ?? [];
  };
  const files = source.kind === 'file' ? source.files.filter(isQuestions) : TASKS.flatMap(ofTask);
  const [first] = files;
  if (!first) return null;
  const items = files.flatMap((file) => {
    try {
      return itemsIn(file, findings);
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      findings.push(unreadable(error));
      return [];
    }
  });
  if (items.length === 0) throw new AppError('input', `No question could be read. ${findings[0]?.message ?? ''}`);
  const name = source.kind === 'file' ? `streamingbench-${items[0]?.task}` : 'streamingbench';
  return {
    name,
    file: first.path,
    items,
    media: mediaPaths(source, folderOf(source, first), mediaNames(items)),
    findings,
  };
}
