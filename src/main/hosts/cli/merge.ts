// Previews, lists and undoes the merges of reviewers' files.
import type { Command } from 'commander';
import type { FilePreview } from '../../../shared/curation/merge-api';
import { matchText, outcomeText, saidText } from '../../../shared/curation/merge-text';
import { isChanged, mergeText } from '../../../shared/curation/review';
import { AppError } from '../../../shared/errors';
import { clip } from '../../../shared/text';
import { type Session, wholeNumber } from './session';
import { columns } from './text';

const SHOWN = 20;

function previewText(file: FilePreview): string {
  const rows = file.changes
    .slice(0, SHOWN)
    .map((change) => [
      change.theirs ? `${change.item} (their ${change.theirs})` : change.item,
      clip(change.question.replace(/\s+/g, ' '), 50),
      saidText(change),
      change.before === change.after ? change.after : `${change.before} -> ${change.after}`,
    ]);
  const more = file.changed > SHOWN && `and ${file.changed - SHOWN} more; --json lists them all.`;
  return [`${file.path}: ${matchText(file)} ${outcomeText(file)}`, columns(rows), more].filter(Boolean).join('\n');
}

export function addMergeCommands(review: Command, session: Session): void {
  review
    .command('merge')
    .description("bring in other reviewers' files")
    .argument('<dataset>')
    .argument('<files...>')
    .option('--dry-run', 'say what matches and what would change, and change nothing')
    .action(async (dataset: string, paths: string[], { dryRun }: { dryRun?: boolean }) => {
      if (dryRun) {
        const preview = await session.call('merge.preview', { dataset, paths });
        session.warn(preview.warnings);
        const text = () => [...preview.files.map(previewText), 'Nothing was merged.'].join('\n\n');
        return session.print({ dry_run: true, ...preview }, text);
      }
      const report = await session.call('curation.merge', { dataset, paths });
      session.warn(report.warnings);
      session.print(report, () => mergeText(report));
      if (isChanged(report)) session.note('"review unmerge" takes a file back out.');
    });

  review
    .command('merges')
    .description('list the files that have been merged, newest first')
    .argument('<dataset>')
    .action(async (dataset: string) => {
      const merges = await session.call('merge.list', { dataset });
      const rows = merges.map(({ change, at, file, reviewers, reviews, edits }) =>
        [change, new Date(at).toISOString().slice(0, 19), file, reviewers.join(', '), reviews, edits].map(String),
      );
      const head = ['merge', 'at', 'file', 'reviewers', 'reviews', 'edits'];
      session.print(merges, () => (rows.length ? columns([head, ...rows], [0, 4, 5]) : 'No file has been merged.'));
    });

  review
    .command('unmerge')
    .description('take a merged file back out, and keep the work done since')
    .argument('<dataset>')
    .argument('[merge]', 'as "review merges" numbers it (default: the last)', wholeNumber(1))
    .option('--reviewer <name>', "who is doing this (default: the system's user)")
    .action(async (dataset: string, wanted: number | undefined, { reviewer }: { reviewer?: string }) => {
      const merges = await session.call('merge.list', { dataset });
      const merge = merges.find(({ change }) => change === (wanted ?? change));
      if (!merge)
        throw new AppError('not-found', `"${dataset}" has no such merge. "review merges" lists those that stand.`);
      const undone = await session.call('curation.undo', { dataset, change: merge.change, reviewer });
      session.print({ undone }, () => `Undid: ${undone.summary}.`);
    });
}
