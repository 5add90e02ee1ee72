import { type Command, Option } from 'commander';
import type { Input } from '../../../shared/api';
import type { RatingsReport } from '../../../shared/arena/api';
import type { Habits, Reliability } from '../../../shared/arena/reliability';
import { pText } from '../../../shared/compare/measures';
import { BOARDS } from '../../../shared/ratings/board';
import { assistanceText, RATING_VIEWS, type RatingView } from '../../../shared/ratings/tables';
import { count, intervalText, percent, round } from '../../../shared/text';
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

function pairsText({ pairs }: RatingsReport): string {
  const rows = pairs.map((pair) => [
    pair.a,
    pair.b,
    ...[pair.battles, pair.wins, pair.ties, pair.losses].map(String),
    percent(pair.winRate),
    intervalText(pair),
    pText(pair.p),
    pText(pair.adjustedP),
  ]);
  const head = ['model', 'against', 'battles', 'wins', 'ties', 'losses', 'win rate', '95%', 'p', 'p (Holm)'];
  return columns([head, ...rows], [2, 3, 4, 5, 6, 8, 9]);
}

function ratingsText({ board, battles, unread, models, reliability, assistance }: RatingsReport): string {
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
    ...(assistance ? [assistanceText(assistance)] : []),
    '',
    table,
    '',
    ...reliabilityText(reliability),
  ].join('\n');
}

type Flags = Omit<Input<'arena.rate'>, 'paths'> & {
  historyPath?: string;
  inputDir?: string;
  out?: string;
  view?: RatingView;
};

const rounded = <T extends { low: number; high: number }>(row: T): T => ({
  ...row,
  low: round(row.low),
  high: round(row.high),
});

async function rate(
  session: Session,
  given: string[],
  { historyPath, inputDir, out, view, ...filter }: Flags,
): Promise<void> {
  const paths = [...given, historyPath, inputDir, ...(filter.modelVotes ?? [])].filter((path) => path !== undefined);
  const input = { ...filter, paths };
  const written = out === undefined ? undefined : await session.call('arena.rateToFile', { ...input, out, view });
  const report = written ?? (await session.call('arena.rate', input));
  session.warn(report.warnings);
  if (written) session.note(`Wrote ${written.file}`);
  const json = {
    ...report,
    models: report.models.map((model) => ({ ...rounded(model), rating: round(model.rating) })),
    pairs: report.pairs.map((pair) => ({ ...rounded(pair), winRate: round(pair.winRate) })),
    alpha: report.reliability.people.alpha,
  };
  session.print(json, () => (view === 'pairs' ? pairsText(report) : ratingsText(report)));
}

export function addRateCommand(parent: Command, name: string, session: Session): void {
  parent
    .command(name)
    .description('ratings from battle or vote files, offline')
    .argument('[paths...]', "files, folders or zips, or an arena's name")
    .option('--history-path <path>', 'one more path')
    .option('--input-dir <path>', 'one more path')
    .option(
      '--model-votes <path>',
      "one more vote table, whose votes are a model judge's; repeatable",
      (path, earlier: string[] = []) => [...earlier, path],
    )
    .addOption(
      new Option(
        '--board <name>',
        "whose verdicts (default: people's, if there are any); combined takes a model's where no person voted, and assisted narrows people's ratings with a model's verdicts",
      ).choices(BOARDS),
    )
    .option('--judge <name>', 'only this judge; on the assisted board, only this model judge')
    .option('--length <seconds>', 'only this video length group: 15, 60, 600 or 3600', wholeNumber(1))
    .option('--topic <topic>', 'only this topic')
    .option('--round <n>', 'only this evolution round, from 0', wholeNumber(0))
    .option('--control-style', 'control for length and Markdown')
    .option('--blind-only', 'leave out votes cast after the names were seen')
    .option('--out <file>', "also write each pair's wins, ties, losses, interval and test (.csv, .md or .tex)")
    .addOption(
      new Option('--view <name>', 'show and write this table (default: show ratings, write pairs)').choices(
        RATING_VIEWS,
      ),
    )
    .action((given: string[], flags: Flags) => rate(session, given, flags));
}
