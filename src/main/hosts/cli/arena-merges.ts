// What an import did or would do to an arena, and the commands that list and undo merges.
import type { Command } from 'commander';
import type { ArenaImport } from '../../../shared/arena/api';
import { changeSentences, noteSentences, previewText, undoneText } from '../../../shared/arena/merge';
import { count } from '../../../shared/text';
import type { Session } from './session';

/** An arena's name as it is typed in a command. */
export const typed = (name: string): string => (/^[\w.-]+$/.test(name) ? name : `"${name}"`);

function doneText({ arena, changes, merge }: ArenaImport): string {
  const news = changeSentences(changes, 'did');
  return [
    [
      `${arena.name} (arena):`,
      ...(news.length ? news : ['Nothing changed.']),
      ...noteSentences(changes),
      ...(arena.missing ? [`${count(arena.missing, 'video')} missing.`] : []),
    ].join(' '),
    ...(merge === null ? [] : [`To undo it: framejudge arena undo-merge ${typed(arena.name)}`]),
  ].join('\n');
}

export function printArenaImport(session: Session, report: ArenaImport, dryRun = false): void {
  const { arena, added, battles, findings, changes, isNew, merge } = report;
  const json = { arena, added, battles: battles.length, findings, changes, new_arena: isNew, merge };
  const preview = isNew
    ? [`Makes the arena “${arena.name}”.`, ...changeSentences(changes, 'will'), ...noteSentences(changes)].join(' ')
    : previewText(arena.name, changes);
  if (dryRun) session.print({ dry_run: true, ...json }, () => `${preview}\nNothing was stored.`);
  else session.print(json, () => doneText(report));
}

export function addMergeCommands(parent: Command, session: Session): void {
  parent
    .command('merges')
    .description('list the imports into an arena that can be undone, newest first')
    .argument('<arena>')
    .action(async (arena: string) => {
      const merges = await session.call('arena.merges', { arena });
      const lines = merges.map(({ time, path, changes }) =>
        [new Date(time).toLocaleString('sv'), path, ...changeSentences(changes, 'did')].join('  '),
      );
      session.print(merges, () => lines.join('\n') || `Nothing has been merged into "${arena}".`);
    });

  parent
    .command('undo-merge')
    .description("undo an arena's newest merge")
    .argument('<arena>')
    .action(async (arena: string) => {
      const undone = await session.call('arena.undoMerge', { arena });
      session.print(undone, () => undoneText(undone));
    });
}
