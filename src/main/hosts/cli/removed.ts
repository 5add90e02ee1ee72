// Commands that remove datasets, arenas and runs, and bring them back.
import type { Command } from 'commander';
import { Option } from 'commander';
import { AppError } from '../../../shared/errors';
import { some } from '../../../shared/text';
import type { Removed } from '../../../shared/workspace-api';
import type { Session } from './session';
import { columns } from './text';

const refOf = ({ kind, id }: Removed): string => `${kind}:${id}`;

async function removedNamed(session: Session, ref: string): Promise<Removed> {
  const [found, ...others] = (await session.call('removed.list', {})).filter((removed) =>
    [removed.name, refOf(removed)].includes(ref),
  );
  if (!found) throw new AppError('not-found', `Nothing removed is named "${ref}". "framejudge removed" lists what is.`);
  if (others.length)
    throw new AppError(
      'input',
      `Several removed things are named "${ref}". Give one of: ${some([found, ...others].map(refOf))}.`,
    );
  return found;
}

export function addRemovedCommands(program: Command, session: Session): void {
  program
    .command('remove')
    .description('hide a dataset, an arena or a run, until it is restored or purged')
    .argument('<name>', "a dataset's or an arena's name, or a run's name or number")
    .action(async (name: string) => {
      const sets = [...(await session.call('datasets.list', {})), ...(await session.call('arena.list', {}))];
      await (sets.some((set) => set.name === name)
        ? session.call('datasets.remove', { dataset: name })
        : session.call('runs.remove', { run: name }));
      const [removed] = await session.call('removed.list', {});
      session.print(removed, () => `Removed the ${removed?.kind} "${removed?.name}". "framejudge removed" lists it.`);
    });

  program
    .command('removed')
    .description('list what has been removed, and restore or purge it')
    .option('--restore <name>', 'bring it back')
    .addOption(new Option('--purge <name>', 'erase it and its replies for good').conflicts('restore'))
    .action(async ({ restore, purge }: { restore?: string; purge?: string }) => {
      const ref = restore ?? purge;
      if (ref !== undefined) {
        const thing = await removedNamed(session, ref);
        await (purge === undefined
          ? session.call('removed.restore', thing)
          : session.call('removed.purge', { ...thing, confirmed: true }));
        return session.print(
          thing,
          () => `${purge === undefined ? 'Restored' : 'Erased'} the ${thing.kind} "${thing.name}".`,
        );
      }
      const all = await session.call('removed.list', {});
      const rows = all.map((removed) => [
        refOf(removed),
        removed.name,
        new Date(removed.at).toLocaleString(),
        String(removed.replies),
      ]);
      session.print(all, () =>
        all.length ? columns([['id', 'name', 'removed', 'replies'], ...rows], [3]) : 'Nothing has been removed.',
      );
    });
}
