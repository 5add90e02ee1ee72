import type { ArenaImport, StepRequest } from '../../../shared/arena/api';
import type { PathRequest } from '../../../shared/bridge';
import { count } from '../../../shared/text';
import { call } from '../../api/transport';
import { go } from '../../app/route';
import { toastFaults } from '../../ui/faults';
import { choosePath } from '../../ui/PathChooser';
import { readingFile } from '../../ui/read-choices';
import { toast } from '../../ui/toasts';

export function announceImport({ arena, added, findings }: ArenaImport): void {
  const news = Object.entries({ video: added.videos, battle: added.battles, vote: added.votes }).flatMap(
    ([name, number]) => (number ? count(number, name) : []),
  );
  toast(news.length ? `Added ${news.join(', ')} to “${arena.name}”.` : `“${arena.name}” already held all of that.`);
  toastFaults(
    findings.map(({ message }) => message),
    '“framejudge import --json” lists them all.',
  );
  go('arena', arena.name);
}

/** With `name`, into that arena. */
export async function chooseForArena(kind: PathRequest['kind'], name?: string): Promise<void> {
  const path = await choosePath({
    title: kind === 'file' ? 'Choose a battle file, a vote file or a zip' : 'Choose a folder of videos or of battles',
    kind,
  });
  const report =
    path &&
    (await readingFile(
      path,
      () => call('arena.import', { path, name }),
      ({ findings }) => findings,
    ));
  if (report) announceImport(report);
}

export async function linkVideos(arena: string): Promise<void> {
  const path = await choosePath({ title: 'Choose the folder that holds the videos', kind: 'folder' });
  if (!path) return;
  const { found, missing } = await call('arena.link', { arena, path });
  toast(`${count(found, 'video')} found, ${missing} still missing.`);
}

export async function startStep(request: StepRequest): Promise<void> {
  const { runs, notes } = await call('arena.start', request);
  toastFaults(notes);
  if (runs.length + notes.length === 0) toast('There is nothing left for that step to do.');
}

export async function acceptAll(arena: string): Promise<void> {
  const { battles } = await call('arena.gather', { arena });
  toast(`Accepted ${count(battles.length, 'question')}.`);
  await startStep({ arena, step: 'answer', battles });
}

export async function exportArena(arena: string, format: string): Promise<void> {
  const folder = await choosePath({ title: 'Choose a folder to export into', kind: 'folder' });
  if (!folder) return;
  const out = format === 'judge' || format === 'evolve' ? `${folder}/${format}` : folder;
  const { files, records, warnings } = await call('arena.export', { arena, format, out });
  toast([`Wrote ${count(records, 'record')} to ${files.length === 1 ? files[0] : out}.`, ...warnings].join(' '));
}
