// Exports that several commands make: of a dataset, and of a run's submission.
import { join } from 'node:path';
import { Option } from 'commander';
import type { Input } from '../../../shared/api';
import { KEY_CHOICES } from '../../../shared/curation/release-formats';
import type { RunDetail } from '../../../shared/runs';
import { count } from '../../../shared/text';
import { safeName } from '../../formats/write';
import { workspacePath } from '../../store/location';
import type { Session } from './session';

export const noMediaOption = (): Option => new Option('--no-media', "leave out a dataset's videos and pictures");

export const keysOption = (): Option =>
  new Option(
    '--keys <which>',
    'with a hidden split: public withholds its keys (default), private writes its items alone with their keys, all withholds nothing',
  ).choices(KEY_CHOICES);

export async function exportDataset(session: Session, input: Input<'release.export'>): Promise<void> {
  session.fetchFfmpegIfMissing();
  for (const limit of await session.call('release.limits', input)) session.note(`Note: ${limit}`);
  const written = await session.call('release.export', input);
  session.warn(written.warnings);
  session.print(written, () =>
    [
      `Wrote ${count(written.files.length, 'file')}: ${written.path}`,
      ...written.commands.map(({ title, command }) => `${title}:\n  ${command}`),
    ].join('\n\n'),
  );
}

/** For a run on a hidden split. Returns the file's path. */
export async function writeSubmission(session: Session, run: RunDetail, given?: string): Promise<string | undefined> {
  const isFolder = given !== undefined && !/\.jsonl?$/i.test(given);
  const out = isFolder ? given : join(workspacePath(session.flags.workspace), 'runs', safeName(run.name));
  const [path] = (await session.call('runs.export', { run: run.id, format: 'submission', out })).files;
  session.note(`To be scored on the ${count(run.withheld, 'item')} whose keys are withheld, send the authors ${path}`);
  // The score sheet, which sets the status for other items, leaves these out.
  if ((await session.call('runs.results', { run: run.id, outcome: 'failed', offset: 0, limit: 1 })).total > 0)
    session.status = 1;
  return path;
}
