import { create } from 'zustand';
import type { ArenaImport, ArenaStep, EvolutionEdits, StepRequest } from '../../../shared/arena/api';
import { changeSentences, noteSentences, undoneText } from '../../../shared/arena/merge';
import { isDecided } from '../../../shared/arena/types';
import type { PathRequest } from '../../../shared/bridge';
import { messageOf } from '../../../shared/errors';
import { count } from '../../../shared/text';
import { call } from '../../api/transport';
import { go } from '../../app/route';
import { loadDrafts, usePerson } from '../../ui/drafts';
import { toastFaults } from '../../ui/faults';
import { choosePath } from '../../ui/PathChooser';
import { readingFile } from '../../ui/read-choices';
import { toast } from '../../ui/toasts';

export async function undoMerge(arena: string, merge: number): Promise<void> {
  toast(undoneText(await call('arena.undoMerge', { arena, merge })));
}

export function announceImport({ arena, changes, merge, findings }: ArenaImport): void {
  const news = changeSentences(changes, 'did');
  toast([`“${arena.name}”:`, ...(news.length ? news : ['Nothing changed.']), ...noteSentences(changes)].join(' '), {
    undo: merge === null ? undefined : () => undoMerge(arena.name, merge),
  });
  toastFaults(
    findings.map(({ message }) => message),
    '“framejudge import --json” lists them all.',
  );
  // A pack's file leads to its judge's progress.
  go('arena', arena.name, { tab: changes.checks === undefined ? undefined : 'study' });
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
      () => call('arena.import', { path, name, confirm: true }),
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

/** `finish` collects the answers that battles lack. */
export type Action = ArenaStep | 'sample' | 'finish';

/** The step whose dialog is open. */
export const useOpenStep = create<{ open?: { action: Action; battles?: number[] } }>(() => ({}));
export const openStep = (action: Action, battles?: number[]): void =>
  useOpenStep.setState({ open: { action, battles } });

/** With a battle's id, the key of what has been typed for it on the Evolve tab. */
export const EVOLVE_DRAFT = 'evolve/';

/** Stores what this person has typed on the Evolve tab with its battles, so that a step on many battles uses it. */
export async function saveEvolveDrafts(arena: string): Promise<void> {
  const judge = usePerson.getState().name;
  const prefix = `draft/${EVOLVE_DRAFT}`;
  const all = judge ? await call('drafts.list', { person: judge }) : [];
  const drafts = all.filter(({ key, dataset }) => dataset === arena && key.startsWith(prefix));
  for (const { key, value } of drafts) {
    const ref = { arena, judge, battle: Number(key.slice(prefix.length)) };
    // Its battle may have been decided by someone else, or taken back.
    const battle = await call('arena.battle', ref).catch(() => undefined);
    if (!battle || isDecided(battle.evolution?.status)) continue;
    await call('arena.decide', { ...ref, decision: 'save', edits: value as EvolutionEdits });
    await call('drafts.set', { person: judge, key, dataset: arena });
  }
  if (drafts.length) await loadDrafts();
}

export async function acceptAll(arena: string): Promise<void> {
  const judge = usePerson.getState().name || undefined;
  await saveEvolveDrafts(arena);
  const { battles, parents } = await call('arena.gather', { arena, judge });
  if (battles.length === 0) return toast('No proposal holds a new question.');
  const undo = async () => {
    const faults = new Set<string>();
    useOpenStep.setState({ open: undefined });
    for (const battle of parents)
      await call('arena.decide', { arena, judge, battle, decision: 'reopen' }).catch((error) =>
        faults.add(messageOf(error)),
      );
    toastFaults([...faults]);
  };
  toast(`Accepted ${count(battles.length, 'question')}.`, { undo });
  openStep('finish', battles);
}

export async function exportArena(arena: string, format: string): Promise<void> {
  const folder = await choosePath({ title: 'Choose a folder to export into', kind: 'folder' });
  if (!folder) return;
  const out = format === 'judge' || format === 'evolve' ? `${folder}/${format}` : folder;
  const { files, records, warnings } = await call('arena.export', { arena, format, out });
  toast([`Wrote ${count(records, 'record')} to ${files.length === 1 ? files[0] : out}.`, ...warnings].join(' '));
}
