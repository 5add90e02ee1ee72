// Commands that freeze, describe, export and check versions of a dataset.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Change, DataCard } from '../../../shared/curation/release-api';
import { changesText } from '../../../shared/curation/release-card';
import type { KeyChoice } from '../../../shared/curation/release-formats';
import { AppError } from '../../../shared/errors';
import { clip, count, some } from '../../../shared/text';
import { exportDataset, keysOption, noMediaOption } from './export-dataset';
import { itemsOption, printReport } from './score';
import { type Session, wholeNumber } from './session';
import { columns } from './text';

type Waiver = { rule: string; reason: string };

function addWaiver(value: string, earlier: Waiver[] = []): Waiver[] {
  const [, rule, reason] = /^([^=]+)=(.*\S.*)$/s.exec(value) ?? [];
  if (!rule || !reason) throw new InvalidArgumentError('Give a rule and a reason, as in missing-media="sent apart".');
  return [...earlier, { rule: rule.trim(), reason }];
}

function percentage(value: string): number {
  const share = Number(value.replace(/%$/, '') || Number.NaN);
  // 0.2 is nearly always meant as a fifth.
  if (share === 0 || (share <= 100 && share >= (value.endsWith('%') ? 0 : 1))) return share;
  throw new InvalidArgumentError('Give a percentage up to 100, such as 20 or 0.5%.');
}

const versionRow = ({ version, frozenAt, items, hidden, errors, changes }: DataCard): string[] => [
  String(version),
  new Date(frozenAt ?? 0).toISOString().slice(0, 10),
  String(items),
  hidden?.items ? `${count(hidden.items, 'item')} on ${count(hidden.media, 'file')}` : '',
  changes ? changesText(changes) : 'the first',
  errors.map(({ rule }) => rule).join(', '),
];

const versionsText = (cards: DataCard[]): string =>
  columns([['version', 'frozen', 'items', 'hidden', 'changes', 'waived'], ...cards.map(versionRow)], [2]);

function changeText({ id, change, question, fields }: Change): string {
  const quoted = (text: string) => JSON.stringify(clip(text, 200));
  const lines = fields.map(({ field, before, after }) => `\n    ${field}: ${quoted(before)} -> ${quoted(after)}`);
  return `${change.padEnd(8)} ${id}${lines.join('') || `  ${quoted(question)}`}`;
}

interface FreezeFlags {
  licence?: string;
  license?: string;
  notes?: string;
  waive?: Waiver[];
  hide?: number;
  seed?: number;
  unpublished?: boolean;
}

interface ExportFlags {
  out?: string;
  format: string;
  media: boolean;
  keys?: KeyChoice;
  dryRun?: boolean;
}

export function addReleaseCommands(program: Command, session: Session): void {
  const release = program.command('release').description('freeze, export and check named versions of a dataset');
  const onVersion = (name: string, description: string) =>
    release
      .command(name)
      .description(description)
      .argument('<dataset>')
      .argument('[version]', 'left out, the dataset as it is now');

  release
    .command('freeze')
    .description('keep the dataset as it is now under a name; refused while errors remain')
    .argument('<dataset>')
    .argument('<version>')
    .option('--licence <text>', "for the data card (default: the last version's)")
    .addOption(new Option('--license <text>').hideHelp())
    .option('--notes <text>', 'for the data card')
    .option('--waive <rule=reason>', "release in spite of a rule's errors (repeatable)", addWaiver)
    .option(
      '--hide <percent>',
      "withhold the keys of this share of the videos from every export (default: the last version's)",
      percentage,
    )
    .option('--seed <n>', "picks the hidden videos (default: the last version's, or 0)", wholeNumber(0))
    .option('--unpublished', 'no earlier version or export was given to anyone, so any video may be hidden')
    .action(async (dataset: string, version: string, flags: FreezeFlags) => {
      session.fetchFfmpegIfMissing();
      const { license, licence = license, waive: waivers, ...rest } = flags;
      const card = await session.call('release.freeze', { dataset, version, licence, waivers, ...rest });
      if (!card.licence) session.note('Warning: the data card states no licence. Give one with --licence.');
      session.print(card, () => versionsText([card]));
    });

  release
    .command('list')
    .description("a dataset's frozen versions, newest first")
    .argument('<dataset>')
    .action(async (dataset: string) => {
      const cards = await session.call('release.list', { dataset });
      session.print(cards, () => (cards.length ? versionsText(cards) : `"${dataset}" has no frozen version yet.`));
    });

  onVersion('card', 'print the data card').action(async (dataset: string, version?: string) => {
    session.fetchFfmpegIfMissing();
    const { card, markdown } = await session.call('release.card', { dataset, version });
    session.print(card, () => markdown.trimEnd());
  });

  onVersion('changes', 'list the differences from the version before')
    .option('--since <version>', 'compare with this version instead')
    .action(async (dataset: string, version: string | undefined, flags: { since?: string }) => {
      const all = { offset: 0, limit: Number.MAX_SAFE_INTEGER };
      const { since, rows } = await session.call('release.changes', { dataset, version, ...flags, ...all });
      session.print({ since, changes: rows }, () =>
        since === null
          ? 'There is no earlier version to compare with.'
          : [`${count(rows.length, 'change')} since ${since}`, ...rows.map(changeText)].join('\n'),
      );
    });

  onVersion('export', 'write the questions, media, data card, differences and checksums')
    .option('--out <path>', 'a new or empty folder, or a .jsonl file for the custom rows alone')
    .option(
      '--format <format>',
      "huggingface, lmms-eval or vlmevalkit for those tools; custom; the benchmark's name for its own layout; or all, for those two",
      'all',
    )
    .addOption(noMediaOption())
    .addOption(keysOption())
    .option('--dry-run', 'only say what the format cannot hold')
    .action(async (dataset: string, version: string | undefined, { out, dryRun, ...flags }: ExportFlags) => {
      if (!dryRun && out === undefined) throw new AppError('input', 'Say where to write it, with --out PATH.');
      if (!dryRun) return exportDataset(session, { dataset, version, out: out as string, ...flags });
      session.fetchFfmpegIfMissing();
      const limits = await session.call('release.limits', { dataset, version, ...flags });
      session.print({ dry_run: true, limits }, () => [...limits, 'Nothing was written.'].join('\n'));
    });

  release
    .command('score')
    .description("score a submission on a version's hidden split")
    .argument('<dataset>')
    .argument('<version>')
    .argument('<file...>', "rows of id and prediction, lmms-eval's log of samples, or VLMEvalKit's predictions")
    .addOption(itemsOption())
    .action(async (dataset: string, version: string, paths: string[], { items }: { items?: string }) => {
      await printReport(session, await session.call('release.score', { dataset, version, paths }), items);
    });

  release
    .command('verify')
    .description('check an exported folder against its checksums')
    .argument('<dir>')
    .action(async (path: string) => {
      const result = await session.call('release.verify', { path });
      const { files, changed, missing, unlisted } = result;
      if (unlisted.length) session.note(`Warning: not part of the release: ${some(unlisted)}.`);
      const faults = [...changed.map((name) => `changed  ${name}`), ...missing.map((name) => `missing  ${name}`)];
      session.print({ ok: faults.length === 0, ...result }, () => faults.join('\n') || `All ${files} files match.`);
      if (faults.length) session.status = 1;
    });
}
