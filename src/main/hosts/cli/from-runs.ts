import type { Command } from 'commander';
import { count } from '../../../shared/text';
import { typed } from './arena-merges';
import type { Session } from './session';

export function addFromRunsCommand(arena: Command, session: Session): void {
  arena
    .command('from-runs')
    .description('make blind battles of the replies that runs have stored, with no call')
    .argument('<runs...>', 'two or more runs on one dataset; each pair meets on each question')
    .requiredOption('--name <name>', 'a new arena, or one to add to')
    .option('--disagree', 'only where the two gave different answers; for free text, different outcomes')
    .option('--dry-run', 'count the battles, and store nothing')
    .action(
      async (runs: string[], { name, disagree, dryRun }: { name: string; disagree?: boolean; dryRun?: boolean }) => {
        if (runs.length < 2) arena.error('error: a battle needs two runs. Give at least two.');
        const made = await session.call(dryRun ? 'arena.planFromRuns' : 'arena.fromRuns', { runs, name, disagree });
        session.warn(made.warnings);
        const between = made.contestants.map((contestant) => contestant.name).join(', ');
        const held = made.battles > made.added ? ` It had ${made.battles - made.added} of them already.` : '';
        const next = `Next, judge in the app, or with a model: framejudge arena judge ${typed(name)} --model J`;
        session.print(
          { ...made, arena: name, dry_run: dryRun },
          () =>
            `${dryRun ? 'Would add' : 'Added'} ${count(made.added, 'battle')} to "${name}", between ${between}.${held}\n${dryRun ? 'Nothing was stored.' : next}`,
        );
      },
    );
}
