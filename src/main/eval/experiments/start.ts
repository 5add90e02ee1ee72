// Plans, starts and resumes an experiment: its cells' runs go through the one launcher, as one group.
import type { ParsedInput } from '../../../shared/api';
import { AppError, toResult } from '../../../shared/errors';
import { cellName } from '../../../shared/experiments/text';
import type { Cell, ExperimentPlan } from '../../../shared/experiments/types';
import { totalEstimate } from '../../../shared/runs';
import { clip, count, some } from '../../../shared/text';
import { type Launch, startEach, type Workload } from '../../engine/workload';
import type { StoredCell, StoredExperiment } from '../../store/experiments';
import { agreeToDownloads, downloadsFor } from '../runner';
import type { Services } from '../services';
import { type Answers, cellsOf, type ResolvedCell, resolveCells } from './cells';
import { roundsOf } from './decide';

export async function planExperiment(
  services: Services,
  { sameModel, dryRun, ...experiment }: ParsedInput<'experiments.plan'>,
): Promise<ExperimentPlan> {
  const cells = await resolveCells(services, cellsOf(experiment), { sameModel, dryRun });
  const plans = await Promise.all(cells.map(async (own) => ({ ...own, plan: await own.estimate() })));
  const warnings = await Promise.all(
    plans.map(async ({ cell, plan, resolved: { model, choices } }) => {
      const opened = await toResult(() => services.models.open(model, false));
      return [
        !opened.ok &&
          opened.error.code !== 'needs-setup' &&
          `The runs of "${model}" will fail. ${opened.error.message}`,
        plan.items === 0 && `${cellName(cell)} will fail, as no item is selected.`,
        plan.missing > 0 &&
          `${count(plan.missing, 'item')} of "${cell.dataset}" will fail, as media are missing: ${some(plan.missingNames, 3)}.`,
        plan.needJudge > 0 &&
          !choices.judge &&
          `Without a judge, the replies to ${count(plan.needJudge, 'item')} of "${cell.dataset}" will stay unread.`,
        ...plan.warnings,
      ];
    }),
  );
  const downloads = await downloadsFor(
    services,
    cells.map(({ resolved }) => resolved),
  );
  return {
    estimate: totalEstimate(plans.map(({ plan }) => plan.estimate)),
    warnings: [...new Set(warnings.flat().filter((warning) => warning !== false))],
    downloads: downloads.flatMap(({ text }) => text ?? []),
    batches: plans.map(({ plan }) => plan.batch),
    cells: plans.map(({ cell: { dataset, title, values }, plan: { items, resumes, estimate } }) => ({
      ...{ dataset, title, values, items, resumes, estimate },
    })),
  };
}

/** The largest experiment with no name of the user's that these cells repeat, or have grown from. */
function continued({ store }: Services, cells: ResolvedCell[]): StoredExperiment | undefined {
  const runs = new Set(cells.map(({ resolved }) => resolved.existing?.id));
  const places = new Set(cells.map(({ cell }) => cellName(cell)));
  const isHeld = (cell: StoredCell) => (cell.runId === null ? places.has(cellName(cell)) : runs.has(cell.runId));
  return store.experiments
    .list()
    .filter((experiment) => experiment.cells.every((cell) => !cell.isNamed && isHeld(cell)))
    .sort((a, b) => b.cells.length - a.cells.length)[0];
}

async function start(services: Services, given: string | undefined, wanted: Cell[], answers: Answers) {
  const { store, engine } = services;
  const after = store.calls.newestId();
  const resolved = await resolveCells(services, wanted, answers);
  const earlier = given === undefined ? continued(services, resolved) : store.experiments.list(given)[0];
  if (earlier?.cells.some(({ runId }) => runId !== null && engine.isDriven(runId)))
    throw new AppError(
      'busy',
      `A run of the experiment "${earlier.name}" is already going, here or in another FrameJudge. Wait for it, or pause it.`,
    );
  await agreeToDownloads(
    services,
    resolved.map((own) => own.resolved),
    answers.download,
  );
  const datasets = [...new Set(wanted.map(({ dataset }) => dataset))];
  const name = given ?? earlier?.name ?? store.experiments.freeName(clip(datasets.join('+'), 60));
  const cells = resolved.map(({ cell, resolved: { dataset, existing } }): StoredCell => {
    const known = existing && earlier?.cells.find(({ runId }) => runId === existing.id);
    return {
      ...{ ...cell, datasetId: dataset.id, runId: existing?.id ?? null, error: null },
      // Only this start is afresh. A resume continues the runs that it makes.
      request: { ...cell.request, fresh: undefined },
      spentBefore: known?.spentBefore ?? (existing ? (store.calls.spent(existing.id).cost ?? 0) : 0),
    };
  });
  const rounds = roundsOf(services, cells);
  const workloads = resolved.map((workload, index): Workload => {
    const cell = cells[index] as StoredCell;
    const open = async (): Promise<Launch> => {
      const { run, ...launch } = await workload.open();
      const allowed = { ...run.settings.allowed, spentBefore: cell.spentBefore || undefined };
      return { ...launch, run: { ...run, settings: { ...run.settings, allowed } }, rounds: rounds.get(cell) };
    };
    return { ...workload, open };
  });
  await startEach(services, workloads, (outcomes) => {
    for (const [index, outcome] of outcomes.entries())
      Object.assign(
        cells[index] as StoredCell,
        outcome.ok ? { runId: outcome.value } : { error: outcome.error.message },
      );
    store.experiments.save(name, cells);
  });
  return { name, after };
}

export function startExperiment(
  services: Services,
  { sameModel, download, ...experiment }: ParsedInput<'experiments.start'>,
) {
  return start(services, experiment.name, cellsOf(experiment), { sameModel, download });
}

export function resumeExperiment(
  services: Services,
  { name, budget, finish, ...answers }: ParsedInput<'experiments.resume'>,
) {
  const cells = services.store.experiments.named(name).cells.map(
    ({ dataset, title, values, isNamed, request, untilDecided }): Cell => ({
      ...{ dataset, title, values, isNamed },
      request: budget === undefined ? request : { ...request, budget: budget ?? undefined },
      untilDecided: finish ? undefined : untilDecided,
    }),
  );
  return start(services, name, cells, answers);
}

/** The experiment to resume in place of this run: the one that started its group, unless the run can rejoin that as it goes. */
export function experimentOf({ store, engine }: Services, ref: number | string): string | undefined {
  const group = store.runs.groupOf(store.runs.get(ref)).map(({ id }) => id);
  const holdsGroup = ({ cells }: StoredExperiment) => group.every((id) => cells.some(({ runId }) => runId === id));
  const experiment = group.length > 1 ? store.experiments.list().find(holdsGroup) : undefined;
  const canRejoin = !experiment?.cells[0]?.untilDecided && group.some((id) => engine.isDriven(id));
  return canRejoin ? undefined : experiment?.name;
}
