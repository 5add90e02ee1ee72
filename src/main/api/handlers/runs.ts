import { AppError } from '../../../shared/errors';
import { isActive } from '../../../shared/runs';
import { validate } from '../../curation/validate/index';
import { changedMedia, changedText } from '../../eval/changed-media';
import { diagnoseRun } from '../../eval/diagnosis/index';
import { experimentOf, resumeExperiment } from '../../eval/experiments/start';
import { exportRun } from '../../eval/export';
import { planRun } from '../../eval/plan';
import { previewPrompt } from '../../eval/preview';
import { judgeSettings, refreshModels, resolveRun } from '../../eval/resolve';
import { runDetail, runList, runReport, runResult, runResults } from '../../eval/run-views';
import { resumeRun, startRuns } from '../../eval/runner';
import { counted } from '../../eval/score-report';
import type { Services } from '../../eval/services';
import { dueForJudge, estimateVerdicts } from '../../eval/verdict-estimate';
import { activity } from '../activity';
import type { Handlers } from './types';

const FINDINGS_IN_A_PLAN = 200;

/** `after` is the workspace's last call before the start, which tells the run's new replies from its stored ones. */
async function started({ store }: Services, start: () => Promise<number>): Promise<{ id: number; after: number }> {
  const after = store.calls.newestId();
  return { id: await start(), after };
}

export const runHandlers: Omit<Handlers<'runs.'>, 'runs.compare' | 'runs.ablation'> = {
  'runs.plan': async (request, open) => {
    await refreshModels(open(), request);
    const resolved = resolveRun(open(), request);
    const { items } = resolved;
    const [plan, checked] = await Promise.all([
      planRun(open(), resolved),
      validate(open(), resolved.dataset, { items, quick: true }),
    ]);
    // The plan speaks of missing media itself, as only it knows which files this run needs.
    const findings = checked.findings.filter(({ rule }) => rule !== 'missing-media');
    const errorsFirst = findings.toSorted((a, b) => a.severity.localeCompare(b.severity));
    return { ...plan, findings: errorsFirst.slice(0, FINDINGS_IN_A_PLAN), findingCount: findings.length };
  },
  'runs.preview': (request, open) => previewPrompt(open(), resolveRun(open(), request)),
  'runs.start': (request, open) => started(open(), async () => (await startRuns(open(), [request]))[0] as number),
  'runs.startAll': async ({ requests, ...answers }, open) => {
    const after = open().store.calls.newestId();
    return {
      ids: await startRuns(
        open(),
        requests.map((request) => ({ ...answers, ...request })),
      ),
      after,
    };
  },
  'runs.pause': (input, open) => {
    const run = open().store.runs.ofAnyKind(input.run);
    open().batches.leave(run);
    open().engine.control(run.id, 'pause');
  },
  'runs.cancel': (input, open) => {
    const run = open().store.runs.ofAnyKind(input.run);
    return input.batches ? open().batches.cancel(run, input.abandon) : open().engine.control(run.id, 'cancel');
  },
  'runs.resume': ({ run, withGroup, ...changes }, open) =>
    started(open(), async () => {
      const { store, engine } = open();
      // An experiment goes on by its own rules, such as stopping once a comparison is decided.
      const isPlain = changes.judge === undefined && changes.batch === undefined;
      const name = withGroup && isPlain ? experimentOf(open(), run) : undefined;
      if (name !== undefined) {
        await resumeExperiment(open(), {
          name,
          budget: changes.budget,
          sameModel: changes.sameModel,
          download: changes.download,
        });
        return store.runs.get(run).id;
      }
      const id = await resumeRun(open(), run, 'unfinished', changes);
      for (const other of withGroup ? store.runs.groupOf(store.runs.get(id)) : [])
        if (other.id !== id && other.status !== 'done' && !isActive(engine.status(other)))
          await resumeRun(open(), other.id, 'unfinished', { sameModel: changes.sameModel, download: changes.download });
      return id;
    }),
  'runs.retry': ({ run, ...changes }, open) => started(open(), () => resumeRun(open(), run, 'failures', changes)),
  'runs.wait': async ({ run, once }, open) => {
    const { store, batches, gradebook } = open();
    await batches.wait(store.runs.get(run).id, once);
    await gradebook.prepare(store.runs.get(run));
    return runDetail(open(), store.runs.get(run));
  },
  'runs.waiting': (_, open) => {
    const { store, engine, batches } = open();
    return store.runs.withIds(store.batches.waitingRuns()).flatMap((run) => {
      const waiting = batches.waiting(run.id);
      return waiting ? { id: run.id, run: run.name, status: engine.status(run), waiting } : [];
    });
  },
  'runs.find': ({ run }, open) => {
    const { id, name, kind } = open().store.runs.ofAnyKind(run);
    return { id, name, kind };
  },
  'runs.remove': (input, open) => {
    const { store, engine } = open();
    const run = store.runs.ofAnyKind(input.run);
    open().batches.checkNoneOut(({ id }) => id === run.id);
    if (isActive(engine.status(run)))
      throw new AppError('busy', `"${run.name}" is still going. Pause or cancel it first.`);
    store.runs.setRemoved(run.id, true);
    return { id: run.id };
  },
  'runs.restore': ({ id }, open) => open().store.runs.setRemoved(id, false),
  'runs.list': (input, open) => runList(open(), input),
  'runs.going': (_, open) => {
    const going = open()
      .store.runs.running()
      .filter((run) => isActive(open().engine.status(run)));
    const { evaluation = [], arena = [] } = Object.groupBy(going, ({ kind }) => kind);
    return { runs: evaluation.length, arena: arena.length };
  },
  'runs.activity': ({ before }, open) => activity(open(), before),
  'runs.get': ({ run }, open) => runDetail(open(), open().store.runs.get(run)),
  'runs.scores': ({ run, reader }, open) => {
    const { store, gradebook } = open();
    const stored = store.runs.get(run);
    return counted(gradebook.benchmark(stored), reader ?? stored.reader, gradebook.of(stored, reader).rows).map(
      (row) => row.sampleScore,
    );
  },
  'runs.report': ({ run, reader, after }, open) => runReport(open(), open().store.runs.get(run), reader, after),
  'runs.results': (input, open) => runResults(open(), input),
  'runs.judgeEstimates': ({ run: ref, judges }, open) => {
    const run = open().store.runs.get(ref);
    const settings = judges.flatMap((name) => judgeSettings(open(), run.datasetId, name) ?? []);
    return Promise.all(
      settings.map(
        async (judge) => (await estimateVerdicts(open(), run, judge, dueForJudge(open(), run, judge))).estimate,
      ),
    );
  },
  'runs.diagnose': ({ run, reader }, open) => diagnoseRun(open(), open().store.runs.get(run), reader),
  'runs.changedMedia': async ({ run }, open) => {
    const changed = await changedMedia(open(), open().store.runs.get(run));
    return changed.length ? changedText(changed) : null;
  },
  'runs.result': (input, open) => runResult(open(), input),
  'runs.export': (input, open) => exportRun(open(), input),
};
