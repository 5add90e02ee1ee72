import { create } from 'zustand';
import type { PathRequest } from '../../../shared/bridge';
import { count, some } from '../../../shared/text';
import { call } from '../../api/transport';
import { go } from '../../app/route';
import { toastFaults } from '../../ui/faults';
import { choosePath } from '../../ui/PathChooser';
import { readingFile } from '../../ui/read-choices';
import { attempt, toast } from '../../ui/toasts';
import { announceImport } from '../arena/actions';

/** The path being imported, if any. */
export const useImporting = create<{ path?: string }>(() => ({}));

export async function importPath(path: string): Promise<void> {
  useImporting.setState({ path });
  const report = await attempt(() =>
    readingFile(
      path,
      () => call('import', { path }),
      ({ findings }) => findings,
    ),
  );
  useImporting.setState({ path: undefined });
  if (!report) return;
  if ('arena' in report) return announceImport(report);
  const { dataset, runs, findings } = report;
  const missing = dataset.missing ? ` ${count(dataset.missing, 'media file is', 'media files are')} missing.` : '';
  const onlyResults = dataset.source !== path && runs.length > 0;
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

/** With `media`, for that one file; else for all the missing ones in a folder. */
export async function relink(dataset: string, media?: string): Promise<void> {
  const path = await choosePath(
    media
      ? { title: `Choose the file for ${media}`, kind: 'file' }
      : { title: 'Choose the folder that holds the media', kind: 'folder' },
  );
  if (!path) return;
  const { found, missing, ambiguous } = await call('datasets.relink', { dataset, path, media });
  if (found === 0 && ambiguous.length === 0)
    return toast(`None of the missing files is in ${path}. Use Locate for one that was renamed before any run saw it.`);
  toast(
    `${count(found, 'file')} found, ${missing} still missing.${ambiguous.length ? ` Several files fit ${some(ambiguous, 3)}: locate each by itself.` : ''}`,
  );
}

export async function removeDataset(dataset: string): Promise<void> {
  const { id } = await call('datasets.remove', { dataset });
  toast(`Removed “${dataset}” from the workspace, with all that was done on it. Its files are untouched.`, {
    undo: () => call('datasets.restore', { id }),
  });
}
