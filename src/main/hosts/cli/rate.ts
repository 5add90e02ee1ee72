import { type Command, Option } from 'commander';
import type { Input } from '../../../shared/api';
import type { RatingsReport } from '../../../shared/arena/api';
import type { Habits, Reliability } from '../../../shared/arena/reliability';
import { BOARDS } from '../../../shared/ratings/board';
import { count, percent, round } from '../../../shared/text';
import { type Session, wholeNumber } from './session';
import { columns } from './text';

function habitsText({ first, longer, inconsistent }: Habits): string[] {
  const shares = { 'first answer wins': first, 'longer answer wins': longer, 'orders disagree': inconsistent };
  return Object.entries(shares).flatMap(([name, share]) => (share ? `${name} ${percent(share.accuracy)}%` : []));
}

function reliabilityText({ people, models }: Reliability): string[] {
  const alpha = people.alpha === null ? [] : [`Krippendorff's alpha ${people.alpha.toFixed(4)}`];
  return [
    ...(people.names.length
      ? [`${count(people.names.length, 'person', 'people')}: ${[...alpha, ...habitsText(people)].join(', ')}`]
      : []),
    ...models.map(({ judge, agreement, ...habits }) => {
      const agrees =
        agreement.percent === null
          ? []
          : [
              `agrees with people ${percent(agreement.percent)}% of ${agreement.battles} (kappa ${agreement.kappa?.toFixed(2) ?? 'undefined'})`,
            ];
      return `${judge}: ${[...agrees, ...habitsText(habits)].join(', ')}`;
    }),
  ];
}

function ratingsText({ board, battles, unread, models, reliability }: RatingsReport): string {
  const rows = models.map(({ model, rating, low, high, battles: own, ranks, flags }) => [
    [...new Set(ranks)].join('-'),
    model,
    rating.toFixed(1),
    `[${low.toFixed(0)}, ${high.toFixed(0)}]`,
    String(own),
    flags.join(', '),
  ]);
  const table = columns([['rank', 'model', 'rating', '95%', 'battles'], ...rows], [2, 4]);
  return [
    `Bradley-Terry on ${count(battles, 'verdict')} (${board} board), ${unread} unread`,
    '',
    table,
    '',
    ...reliabilityText(reliability),
  ].join('\n');
}

export function addRateCommand(parent: Command, name: string, session: Session): void {
  parent
    .command(name)
    .description('ratings from battle or vote files, offline')
    .argument('[paths...]', "files, folders or zips, or an arena's name")
    .option('--history-path <path>', 'one more path')
    .option('--input-dir <path>', 'one more path')
    .addOption(new Option('--board <name>', "whose verdicts (default: people's, if there are any)").choices(BOARDS))
    .option('--length <seconds>', 'only this video length group: 15, 60, 600 or 3600', wholeNumber(1))
    .option('--topic <topic>', 'only this topic')
    .option('--round <n>', 'only this evolution round, from 0', wholeNumber(0))
    .option('--control-style', 'control for length and Markdown')
    .option('--blind-only', 'leave out votes cast after the names were seen')
    .action(
      async (
        given: string[],
        {
          historyPath,
          inputDir,
          ...filter
        }: Omit<Input<'arena.rate'>, 'paths'> & { historyPath?: string; inputDir?: string },
      ) => {
        const report = await session.call('arena.rate', {
          ...filter,
          paths: [...given, historyPath, inputDir].filter((path) => path !== undefined),
        });
        session.warn(report.warnings);
        const models = report.models.map((model) => ({
          ...model,
          rating: round(model.rating),
          low: round(model.low),
          high: round(model.high),
        }));
        session.print({ ...report, models, alpha: report.reliability.people.alpha }, () => ratingsText(report));
      },
    );
}
