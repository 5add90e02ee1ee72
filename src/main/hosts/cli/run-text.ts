// What `run` says before, during and after its work.

import { requestsOut } from '../../../shared/batches';
import { downloadProgressText } from '../../../shared/downloads';
import { estimateText, type RunDetail, type RunPlan } from '../../../shared/runs';
import type { Ablation } from '../../../shared/search-api';
import { searchSummary } from '../../../shared/stats/search';
import { sumOf } from '../../../shared/stats/sum';
import { count, dollars, duration, percent, some } from '../../../shared/text';
import type { Session } from './session';
import { columns, shareCells } from './text';

const FINDINGS_SHOWN = 5;
const UNSEEN_SHOWN = 20;

/** `known` holds the items whose faults the import has just reported. */
export function notePlan(session: Session, plan: RunPlan, dataset: string, known: Set<string | null>): void {
  if (plan.resumes)
    session.note(`Continuing "${plan.resumes.name}": ${plan.resumes.done} of ${plan.items} already answered.`);
  if (plan.rejected) session.note(`${count(plan.rejected, 'item')} rejected in review will be left out.`);
  if (plan.missing) {
    const fix = plan.remoteHosts.length
      ? `To fetch pictures from ${some(plan.remoteHosts, 3)}, give --allow-remote-images.`
      : 'Give --videos DIR, or skip them with --available.';
    session.note(
      `Warning: ${count(plan.missing, 'item')} will fail, as ${count(plan.missingNames.length, 'file is', 'files are')} missing (${some(plan.missingNames, 3)}). ${fix}`,
    );
  }
  const errors = plan.findings
    .filter(({ severity, item }) => severity === 'error' && !known.has(item))
    .slice(0, FINDINGS_SHOWN);
  for (const { item, message } of errors) session.note(`Error in item ${item}: ${message}`);
  if (plan.findingCount > errors.length)
    session.note(
      `Validation has ${count(plan.findingCount, 'finding')} on these items. To list them: framejudge validate ${JSON.stringify(dataset)}`,
    );
  noteEstimate(session, plan);
}

export function noteEstimate(session: Session, plan: Pick<RunPlan, 'estimate' | 'warnings'>): void {
  session.warn(plan.warnings);
  if (plan.estimate.requests > 0) session.note(`Estimate: ${estimateText(plan.estimate)}. ${plan.estimate.basis}`);
}

/** For runs that were started together. */
export function progressLine(runs: RunDetail[]): string {
  const { budget, together, downloading } = runs[0] as RunDetail;
  const money = runs.some(({ spent }) => spent.cost === null)
    ? 'cost unknown'
    : together.spent > 0 && `${dollars(together.spent)}${budget ? ` of ${dollars(budget)}` : ''}`;
  const secondsLeft = Math.max(...runs.map((run) => run.secondsLeft ?? -1));
  return [
    `${sumOf(runs, (run) => run.done)}/${sumOf(runs, (run) => run.total)}`,
    ...(['correct', 'unread', 'failed'] as const).map(
      (outcome) => `${sumOf(runs, (run) => run.overall[outcome])} ${outcome}`,
    ),
    secondsLeft >= 0 && `${duration(secondsLeft)} left`,
    requestsOut(runs) > 0 && `${requestsOut(runs)} at the provider`,
    money,
    downloading && downloadProgressText(downloading),
  ]
    .filter(Boolean)
    .join(', ');
}

export function ablationText({ conditions, unseen }: Ablation): string {
  const names = [...new Set(conditions.flatMap(({ scores }) => scores?.groups.map((group) => group.name) ?? []))];
  const table = [
    ['', ...conditions.map(({ condition }) => condition)],
    ['all', ...conditions.map(({ scores }) => (scores ? shareCells(scores).slice(0, 2).join(' ') : ''))],
    ...names.map((name) => [
      `  ${name}`,
      ...conditions
        .map(({ scores }) => scores?.groups.find((group) => group.name === name))
        .map((group) => (group ? `${percent(group.accuracy)}%` : '')),
    ]),
  ];
  const search = conditions[0]?.scores?.search;
  return [
    columns(table),
    ...(search
      ? [
          `standard:\n${searchSummary(search)
            .map((line) => `  ${line}`)
            .join('\n')}`,
        ]
      : []),
    `Right without seeing the evidence: ${count(unseen.length, 'item')}${unseen
      .slice(0, UNSEEN_SHOWN)
      .map(({ id, without }) => `\n  ${id} (${without.join(', ')})`)
      .join('')}`,
  ].join('\n\n');
}
