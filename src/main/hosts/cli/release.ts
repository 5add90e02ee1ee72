// Commands that freeze, describe, export and check versions of a dataset.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Input } from '../../../shared/api';
import type { Change, DataCard } from '../../../shared/curation/release-api';
import { changesText } from '../../../shared/curation/release-card';
import { clip, count, some } from '../../../shared/text';
import type { Session } from './session';
import { columns } from './text';

type Waiver = { rule: string; reason: string };

function addWaiver(value: string, earlier: Waiver[] = []): Waiver[] {
  const [, rule, reason] = /^([^=]+)=(.*\S.*)$/s.exec(value) ?? [];
  if (!rule || !reason) throw new InvalidArgumentError('Give a rule and a reason, as in missing-media="sent apart".');
  return [...earlier, { rule: rule.trim(), reason }];
}

const versionRow = ({ version, frozenAt, items, errors, changes }: DataCard): string[] => [
  String(version),
  new Date(frozenAt ?? 0).toISOString().slice(0, 10),
  String(items),
  changes ? changesText(changes) : 'the first',
  errors.map(({ rule }) => rule).join(', '),
];

const versionsText = (cards: DataCard[]): string =>
  columns([['version', 'frozen', 'items', 'changes', 'waived'], ...cards.map(versionRow)], [2]);

function changeText({ id, change, question, fields }: Change): string {
  const quoted = (text: string) => JSON.stringify(clip(text, 200));
  const lines = fields.map(({ field, before, after }) => `\n    ${field}: ${quoted(before)} -> ${quoted(after)}`);
  return `${change.padEnd(8)} ${id}${lines.join('') || `  ${quoted(question)}`}`;
}

export const noMediaOption = (): Option => new Option('--no-media', "leave out a dataset's videos and pictures");

export async function exportDataset(session: Session, input: Input<'release.export'>): Promise<void> {
  session.fetchFfmpegIfMissing();
  const written = await session.call('release.export', input);
  session.warn(written.warnings);
  session.print(written, () => `Wrote ${count(written.files.length, 'file')}: ${written.path}`);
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
    .action(
      async (
        dataset: string,
        version: string,
        flags: { licence?: string; license?: string; notes?: string; waive?: Waiver[] },
      ) => {
        session.fetchFfmpegIfMissing();
        const { license, licence = license, notes, waive: waivers } = flags;
        const card = await session.call('release.freeze', { dataset, version, licence, notes, waivers });
        if (!card.licence) session.note('Warning: the data card states no licence. Give one with --licence.');
        session.print(card, () => versionsText([card]));
      },
    );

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
    .requiredOption('--out <path>', 'a new or empty folder, or a .jsonl file for the custom rows alone')
    .option('--format <format>', "all, custom, or the benchmark's name for its own layout", 'all')
    .addOption(noMediaOption())
    .action((dataset: string, version: string | undefined, flags: { out: string; format: string; media: boolean }) =>
      exportDataset(session, { dataset, version, ...flags }),
    );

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
