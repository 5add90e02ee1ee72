// The commands that make and withdraw packs, for an arena and for a review alike.
import { type Command, InvalidArgumentError } from 'commander';
import type { MadePacks, PackRequest } from '../../../shared/packs/api';
import { DEFAULT_OVERLAP } from '../../../shared/packs/content';
import { count, fileSize } from '../../../shared/text';
import { repeated } from './flag-values';
import { type Session, wholeNumber } from './session';

export type PackFlags = Pick<PackRequest, 'out' | 'count' | 'overlap'> & { for: string[]; seed?: number };

function percentage(value: string): number {
  if (!/^\d+%?$/.test(value) || Number.parseInt(value, 10) > 100)
    throw new InvalidArgumentError('Give a whole percentage from 0 to 100, such as 20.');
  return Number.parseInt(value, 10);
}

/** Adds `withdraw-pack`, and returns `pack` for its action. */
export function addPackCommands(parent: Command, session: Session, home: 'arena' | 'dataset'): Command {
  const [noun, verb] = home === 'arena' ? ['battle', 'judges'] : ['item', 'reviews'];
  const pack = parent
    .command('pack')
    .description(`write a folder in which a person ${verb} in any browser, offline`)
    .argument(`<${home}>`)
    .requiredOption('--for <person>', 'whom it is for; repeat it to make a folder for each inside --out', repeated)
    .requiredOption('--out <dir>', 'the folder to write')
    .option('--count <n>', `${noun}s for each person (default: all, or with --overlap an even share)`, wholeNumber(1))
    .option(
      '--overlap <percent>',
      `how much of each pack other people get too (default with --count: ${DEFAULT_OVERLAP})`,
      percentage,
    )
    .option('--seed <n>', 'of the random draw (default: 1)', wholeNumber(0));
  parent
    .command('withdraw-pack')
    .description(`free the ${noun}s that a person was given and has not done, for other packs`)
    .argument(`<${home}>`)
    .requiredOption('--for <person>', 'whose pack; a file that comes back from it can still be merged')
    .action(async (name: string, flags: { for: string }) => {
      const result = await session.call('packs.withdraw', { name, person: flags.for });
      session.print(result, () => `Withdrew ${count(result.withdrawn, noun)} from ${flags.for}.`);
    });
  return pack;
}

export function printPacks(session: Session, made: MadePacks, noun: string): void {
  session.warn(made.warnings);
  const lines = made.packs.map(
    ({ person, path, count: size, shared, bytes }) =>
      `${person}: ${count(size, noun)}${shared ? `, ${shared} of them shared` : ''}, in ${path} (${fileSize(bytes)})`,
  );
  const next = 'Send the folder, to be opened at index.html. Merge the file that comes back: framejudge import FILE';
  session.print(made, () => [...lines, next].join('\n'));
}
