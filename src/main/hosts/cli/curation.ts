// The commands that find faulty items: validate and audit.

import { type Command, Option } from 'commander';
import {
  AUDIT_RULES,
  type ConditionResult,
  conditionTitle,
  NOT_DONE,
  undoneConditions,
} from '../../../shared/curation/audit';
import { type Fault, FIXES, type Fix, ruleTitle } from '../../../shared/curation/findings';
import type { RunRequest } from '../../../shared/requests';
import { estimateText, type RunSummary } from '../../../shared/runs';
import { count, percent } from '../../../shared/text';
import { datasetFor } from '../../api/evaluation';
import { agreeing, yesOption } from './agree';
import { noteFindings } from './data';
import { dollarSum } from './flag-values';
import { follow, INTERRUPTED } from './follow';
import { addMergeCommands } from './merge';
import { addReviewCommands } from './review';
import { benchmarkOption, type Session, wholeNumber } from './session';
import { columns } from './text';

const SHOWN_OF_A_RULE = 10;
/** The exit status of any command whose run stops. */
const STOPPED = 2;

interface ValidateFlags {
  videos?: string;
  quick?: boolean;
  fix?: Fix[];
  seed: number;
  flag?: boolean;
}

type AuditFlags = Pick<RunRequest, 'model' | 'frames' | 'limit' | 'available' | 'concurrency' | 'gaze' | 'budget'> & {
  task?: string[];
  videos?: string;
  yes?: boolean;
  judge: boolean;
  judgeModel?: string;
  dryRun?: boolean;
  flag?: boolean;
};

function findingsText(findings: Fault[]): string[] {
  const groups = [...Map.groupBy(findings, ({ severity, rule }) => `${severity} ${rule}`)].sort(([a], [b]) =>
    a.localeCompare(b),
  );
  return groups.map(([heading, faults]) => {
    const { rule } = faults[0] as Fault;
    const fix = faults.find((fault) => fault.fix)?.fix;
    return [
      `${heading}: ${ruleTitle(rule)} (${faults.length})`,
      ...faults.slice(0, SHOWN_OF_A_RULE).map(({ item, message }) => `  ${item === null ? '' : `${item}: `}${message}`),
      ...(faults.length > SHOWN_OF_A_RULE
        ? [`  and ${faults.length - SHOWN_OF_A_RULE} more; --json lists them all.`]
        : []),
      ...(fix ? [`  ${FIXES[fix]} with --fix ${fix}.`] : []),
    ].join('\n');
  });
}

async function flag(session: Session, dataset: string, rules: string[]): Promise<void> {
  const saved = rules.length ? await session.call('curation.flag', { dataset, rules }) : null;
  session.note(saved ? `${saved.summary} for review.` : 'Nothing new to flag.');
}

async function validateCommand(session: Session, given: string, flags: ValidateFlags): Promise<void> {
  // What the import finds is among the findings below.
  const { name: dataset } = await datasetFor(session.call, given, flags);
  // In the list's order, so that a reshuffle balances only what the other repairs leave.
  for (const fix of (Object.keys(FIXES) as Fix[]).filter((offered) => flags.fix?.includes(offered))) {
    const saved = await session.call('curation.fix', { dataset, fix, seed: flags.seed });
    session.note(saved ? `${saved.summary}. "review undo" takes it back.` : `${fix}: nothing to repair.`);
  }
  const summary = (await session.call('datasets.list', {})).find(({ name }) => name === dataset);
  if (summary && summary.missing < summary.media) session.fetchFfmpegIfMissing();
  const result = await session.call('curation.validate', { dataset, quick: flags.quick });
  const { items, findings } = result;
  if (flags.flag)
    await flag(
      session,
      dataset,
      [...new Set(findings.map(({ rule }) => rule))].filter((rule) => rule !== 'missing-media'),
    );
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const totals = `${count(items, 'item')} checked: ${count(errors, 'error')}, ${count(findings.length - errors, 'warning')}.`;
  session.print(result, () => [...findingsText(findings), totals].join('\n\n'));
  if (errors) session.status = 1;
}

/** Returns its runs as they ended. */
async function runAudit(session: Session, request: RunRequest, yes?: boolean): Promise<RunSummary[]> {
  session.fetchFfmpegIfMissing();
  const { runs } = await agreeing(session, yes, (download) =>
    session.call('curation.startAudit', { ...request, download }),
  );
  return follow(session, {
    progress: async () => {
      const details = await Promise.all(runs.map((run) => session.call('runs.get', { run })));
      return details.map(({ done, total }) => `${done}/${total}`).join(', ');
    },
    control: (action) => Promise.all(runs.map((run) => session.call(`runs.${action}`, { run }))),
    wait: () => Promise.all(runs.map((run) => session.call('runs.wait', { run }))),
  });
}

function auditTable(runs: ConditionResult[]): string {
  const rows = runs.map((run) => [
    run.identity === run.model ? run.model : `${run.model} (${run.identity})`,
    conditionTitle(run.condition),
    run.accuracy === null ? '' : `${run.correct}/${run.answered}`,
    run.result === 'not-done' ? NOT_DONE : run.accuracy === null ? '' : `${percent(run.accuracy)}%`,
    run.done ? `${percent(run.chance)}%` : '',
    ...[String(run.unread), String(run.failed), run.settings],
  ]);
  return rows.length
    ? columns(
        [['model', 'shown', 'right', 'accuracy', 'chance', 'unread', 'failed', 'settings'], ...rows],
        [2, 3, 4, 5, 6],
      )
    : 'No model has been audited on it yet: give --model.';
}

function shortfallText({ model, condition, result, why, answered, total }: ConditionResult): string {
  const what = result === 'not-done' ? NOT_DONE : `Only ${answered} of ${count(total, 'item')} have an answer`;
  return `${model}, ${conditionTitle(condition).toLowerCase()}: ${what}. ${why ?? ''}`.trim();
}

async function auditCommand(session: Session, given: string, flags: AuditFlags): Promise<void> {
  const { task: tasks, videos, judge, judgeModel, dryRun, flag: wantsFlags, ...settings } = flags;
  const { name: dataset, findings } = await agreeing(session, flags.yes, (download) =>
    datasetFor(session.call, given, { videos, download }),
  );
  noteFindings(session, findings);
  const request: RunRequest = { ...settings, dataset, tasks, judge: judge ? judgeModel : null };
  if (dryRun) {
    const plan = await session.call('curation.planAudit', request);
    return session.print(
      { dry_run: true, dataset, ...plan },
      () => `${count(plan.items, 'item')}: ${estimateText(plan.estimate)}. Nothing was sent.`,
    );
  }
  const ended = flags.model ? await runAudit(session, request, flags.yes) : [];
  const { runs } = await session.call('curation.audit', { dataset });
  const result = await session.call('curation.auditFindings', { dataset });
  if (wantsFlags) await flag(session, dataset, AUDIT_RULES);
  const audited = runs.filter(({ condition }) => condition !== 'full');
  const results = audited.filter(({ run }) => ended.some(({ id }) => id === run));
  session.warn((flags.model ? results : audited).filter(({ result }) => result !== 'complete').map(shortfallText));
  const undone = undoneConditions(runs);
  if (undone.length || results.some(({ result, failed }) => result === 'not-done' || failed)) session.status = 1;
  if (ended.some(({ status }) => status !== 'done')) {
    const isStopped = ended.some(({ status }) => status === 'stopped');
    session.note(`The audit ${isStopped ? 'stopped' : 'is paused'}, and is partial. The same command continues it.`);
    session.status = isStopped ? STOPPED : INTERRUPTED;
  }
  const totals = [
    (result.findings.length > 0 || undone.length === 0) &&
      `${count(result.findings.length, 'finding')} in ${count(result.items, 'item')}.`,
    undone.length > 0 && `${NOT_DONE}: ${undone.map(conditionTitle).join(', ').toLowerCase()}.`,
  ];
  session.print({ ...result, runs }, () =>
    [auditTable(runs), ...findingsText(result.findings), totals.filter(Boolean).join(' ')].join('\n\n'),
  );
}

export function addCurationCommands(program: Command, session: Session): void {
  const finding = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .argument('<dataset>', 'a name, or a path that is imported first')
      .addOption(benchmarkOption())
      .option('--videos <dir>', 'look for the media in this folder')
      .option('--flag', 'put the items that are found in the review queue');

  finding('validate', 'find faulty items')
    .option('--quick', 'open only the videos that an item gives a time in, as before a run')
    .addOption(new Option('--fix <repairs...>', 'make these repairs first').choices(Object.keys(FIXES)))
    .option('--seed <n>', 'for --fix reshuffle', wholeNumber(0), 1)
    .action((dataset: string, flags: ValidateFlags) => validateCommand(session, dataset, flags));

  finding('audit', 'list items that need no video or no order, and keys that the models agree against')
    .option('--model <name>', 'first run this model with no video, one frame, and shuffled frames')
    .option('--task <tasks...>', 'run only these tasks')
    .option('--available', 'run only items whose media exist')
    .option('--limit <n>', 'run at most this many items', wholeNumber(1))
    .option('--frames <n>', "frames to shuffle (default: the benchmark's)", wholeNumber(2))
    .option('--gaze', 'frames carry the gaze overlay')
    .option('--concurrency <n>', 'calls at once, in the three runs together', wholeNumber(1))
    .addOption(yesOption())
    .option('--budget <dollars>', 'spend at most this on the three runs together', dollarSum)
    .option('--judge-model <name>', "grades captions and unread replies (default: the config's judge_model)")
    .option('--no-judge', 'leave them unread')
    .option('--dry-run', 'say what would be run, and send nothing')
    .action((dataset: string, flags: AuditFlags) => auditCommand(session, dataset, flags));

  const review = program.command('review').description('list, edit and rule on items, and merge reviewers’ files');
  addReviewCommands(review, session);
  addMergeCommands(review, session);
}
