import { create } from 'zustand';
import type { Input, Outputs } from '../../../shared/api';
import type { PathRequest } from '../../../shared/bridge';
import { toErrorData } from '../../../shared/errors';
import { count, fileName, some } from '../../../shared/text';
import { call, confirm } from '../../api/transport';
import { go } from '../../app/route';
import { toastFaults } from '../../ui/faults';
import { choosePath } from '../../ui/PathChooser';
import { readingFile } from '../../ui/read-choices';
import { attempt, toast } from '../../ui/toasts';
import { announceImport } from '../arena/actions';
import { announceMerge } from '../curate/actions';
import { announceBundle } from '../sharing/actions';
import { confirmImport } from './import/ImportDialog';

/** The path being imported, if any. */
export const useImporting = create<{ path?: string }>(() => ({}));

/** A table is shown first. For a benchmark file whose questions are not there, the user is asked where they are. */
async function readOrPreview(input: Input<'import'>): Promise<Outputs['import'] | undefined> {
  const read = () => call('import', { ...input, confirm: true });
  try {
    return await readingFile(input.path, read, ({ findings }) => findings);
  } catch (error) {
    if (toErrorData(error).code !== 'needs-table') throw error;
    const path = await choosePath({ title: `Choose the table of questions for ${fileName(input.path)}`, kind: 'file' });
    return path ? readOrPreview({ path, benchmark: input.path }) : undefined;
  }
}

/** With `name`, into that dataset. */
export async function importPath(path: string, name?: string): Promise<void> {
  useImporting.setState({ path });
  const first = await attempt(() => readOrPreview({ path, name }));
  useImporting.setState({ path: undefined });
  if (first && 'bundle' in first) return announceBundle(first);
  const report = first && 'dry_run' in first ? await confirmImport(first) : first;
  if (!report) return;
  if ('arena' in report) return announceImport(report);
  if ('reviewed' in report) {
    go('curate', report.reviewed, { tab: 'agreement' });
    toastFaults(report.review.warnings);
    return announceMerge(report.reviewed, report.review);
  }
  const { dataset, runs, findings } = report;
  const missing =
    dataset.missing && !dataset.downloadable
      ? ` ${count(dataset.missing, 'media file is', 'media files are')} missing.`
      : '';
  const { onlyResults } = report;
  toast(
    onlyResults
      ? `Scored the results of ${count(runs.length, 'model')}.`
      : `Imported ${count(dataset.items, 'question')}${runs.length ? ` and the results of ${count(runs.length, 'model')}` : ''}.${missing}`,
  );
  // The dataset's own faults have their tab; those of result files have no other place.
  toastFaults(findings.slice(onlyResults ? 0 : dataset.findings).map(({ message }) => message));
  if (onlyResults) go('runs', runs.length === 1 ? runs[0]?.id : undefined);
  else go('datasets', dataset.name, { tab: dataset.findings ? 'problems' : undefined });
}

export async function chooseAndImport(kind: PathRequest['kind']): Promise<void> {
  const path = await choosePath({ title: `Choose a ${kind} to import`, kind });
  if (path) await importPath(path);
}

/** Shows what a folder's search found. Gives the user's answer, or nothing if no link is to change. */
async function previewRelink(dataset: string, path: string): Promise<object | undefined> {
  const { links, different, ambiguous } = await call('datasets.relink', { dataset, path, dryRun: true });
  const unsure = ambiguous.length > 0 && `Several files fit ${some(ambiguous, 3)}: locate each by itself.`;
  if (links.length + different.length === 0) {
    toast(
      unsure || `None of the missing files is in ${path}. Use Locate for one that was renamed before any run saw it.`,
    );
    return undefined;
  }
  const notes = [
    links.length > 0 &&
      `Found ${some(
        links.map((link) => `${link.name} at ${link.path}`),
        3,
      )}.`,
    different.length > 0 &&
      `The content differs from what was used here: ${some(different, 3)}. Stored replies are about the earlier content.`,
    unsure,
  ];
  return confirm({
    title: 'Link these files?',
    text: notes.filter(Boolean).join(' '),
    answers: [
      ...(different.length ? [{ label: links.length ? 'Use them all' : 'Use it anyway', input: { force: true } }] : []),
      ...(links.length ? [{ label: `Link ${count(links.length, 'file')}`, input: { force: false } }] : []),
    ],
  });
}

/** With `media`, for that one file; else for all the missing ones in a folder. */
export async function relink(dataset: string, media?: string): Promise<void> {
  const path = await choosePath(
    media
      ? { title: `Choose the file for ${media}`, kind: 'file' }
      : { title: 'Choose the folder that holds the media', kind: 'folder' },
  );
  if (!path) return;
  const answer = media ? {} : await previewRelink(dataset, path);
  if (!answer) return;
  const { found, missing } = await call('datasets.relink', { dataset, path, media, ...answer });
  toast(`${count(found, 'file')} found, ${missing} still missing.`, {
    undo: () => call('datasets.undoRelink', { dataset }),
  });
}

export async function removeDataset(dataset: string): Promise<void> {
  const { id } = await call('datasets.remove', { dataset });
  toast(`Removed “${dataset}” from the workspace, with all that was done on it. Its files are untouched.`, {
    undo: () => call('datasets.restore', { id }),
  });
}
