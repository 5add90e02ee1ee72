// `make questions`: drafts on a brief, or TempCompass's first step.
import type { Command } from 'commander';
import type { DraftReport } from '../../../shared/curation/make-api';
import { DRAFT_DEFAULTS, draftedText } from '../../../shared/curation/making';
import { AppError } from '../../../shared/errors';
import { count } from '../../../shared/text';
import { flagOf, repeated } from './flag-values';
import { seeded } from './make-flags';
import { runStep, type StepFlags, withStepFlags } from './make-step';
import { type Session, wholeNumber } from './session';

type QuestionsFlags = StepFlags & { from?: string[]; tag?: string[] };

const NEED_A_BRIEF = ['from', 'count', 'checker', 'maxSide', 'tag', 'task'] as const;
const LISTED = 20;

function reportLines(report: DraftReport): string[] {
  const listed = (lines: string[]) =>
    lines.length > LISTED
      ? [...lines.slice(0, LISTED), `  and ${lines.length - LISTED} more, which --json lists`]
      : lines;
  return [
    `On this brief: ${draftedText(report)}`,
    ...listed(
      report.flagged.map(
        ({ item, media, flags }) => `  Flagged ${item} (${media}): ${flags.map(({ reason }) => reason).join(' ')}`,
      ),
    ),
    ...listed(report.dropped.map(({ question, media, reason }) => `  Dropped “${question}” (${media}): ${reason}`)),
    ...(report.drafted ? ['Review them in the app, under Curate.'] : []),
  ];
}

/** Starts the dataset if it is new. */
async function addFiles(session: Session, dataset: string, paths: string[]): Promise<void> {
  session.fetchFfmpegIfMissing();
  await session.call('make.about', { dataset }).catch((error) => {
    if (!(error instanceof AppError && error.kind === 'not-found')) throw error;
    return session.call('make.create', { name: dataset, benchmark: 'custom' });
  });
  const { added } = await session.call('make.add', { dataset, paths });
  if (added.length) session.note(`Added ${count(added.length, 'file')} to "${dataset}".`);
}

export function addQuestionsCommand(make: Command, session: Session): void {
  const questions = make
    .command('questions')
    .description(
      'a model drafts multiple-choice questions on a brief; with none, TempCompass’s step 1, from the records',
    )
    .option('--brief <text>', 'what the questions should be about')
    .option(
      '--from <path>',
      'first add this file or folder, starting the dataset if it is new; repeat for more',
      repeated,
    )
    .option('--count <n>', `questions for each video or picture (default: ${DRAFT_DEFAULTS.count})`, wholeNumber(1))
    .option(
      '--checker <name>',
      "the model that answers each draft, with its evidence and without (default: the config's judge_model, or else the writer)",
    )
    .option(
      '--frames <n>',
      `frames of each video that the writer sees (default: ${DRAFT_DEFAULTS.frames}); TempCompass takes 0, for a text model`,
      wholeNumber(0),
    )
    .option(
      '--max-side <pixels>',
      'shrink to this long side (default: 768 for frames, 2048 for pictures)',
      wholeNumber(16),
    )
    .option('--tag <name>', 'a tag for each draft; repeat for more', repeated)
    .option('--task <task>', 'their task, for a benchmark file that has tasks');
  seeded(withStepFlags(questions)).action(async (dataset: string, given: QuestionsFlags) => {
    const { from, tag: tags, ...flags } = given;
    const { brief, media } = flags;
    if (brief === undefined) {
      const stray = NEED_A_BRIEF.find((name) => given[name] !== undefined);
      if (stray) throw new AppError('input', `${flagOf(stray)} needs --brief: what the questions should be about.`);
      if ((await session.call('make.about', { dataset })).table)
        throw new AppError('input', 'Give --brief: what the questions should be about.');
      return runStep(session, { ...flags, dataset, step: 'questions' });
    }
    if (from) await addFiles(session, dataset, from);
    await runStep(session, { ...flags, tags, dataset, step: 'drafts' }, async () => {
      const drafts = await session.call('make.drafts', { dataset, brief, media });
      return { json: { drafts }, lines: reportLines(drafts) };
    });
  });
}
