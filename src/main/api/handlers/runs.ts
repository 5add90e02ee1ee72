import { AppError } from '../../../shared/errors';
import { isActive } from '../../../shared/runs';
import { exportRun } from '../../benchmarks/evaluation/export';
import { counted } from '../../benchmarks/evaluation/report';
import { planRun, resumeRun, startRun } from '../../benchmarks/evaluation/runner';
import { runDetail, runReport, runResult, runResults, runSummary } from '../../benchmarks/evaluation/views';
import type { Handlers } from './types';

export const runHandlers: Omit<Handlers<'runs.'>, 'runs.compare'> = {
  'runs.plan': (request, open) => planRun(open(), request),
  'runs.start': async (request, open) => ({ id: await startRun(open(), request) }),
  'runs.pause': ({ run }, open) => open().engine.control(open().store.runs.get(run).id, 'pause'),
  'runs.cancel': ({ run }, open) => open().engine.control(open().store.runs.get(run).id, 'cancel'),
  'runs.resume': ({ run, judge }, open) => resumeRun(open(), run, 'unfinished', judge),
  'runs.retry': ({ run }, open) => resumeRun(open(), run, 'failures'),
  'runs.wait': async ({ run }, open) => {
    const { store, engine } = open();
    await engine.wait(store.runs.get(run).id);
    return runDetail(open(), store.runs.get(run));
  },
  'runs.remove': (input, open) => {
    const { store, engine } = open();
    const run = store.runs.get(input.run);
    if (isActive(engine.status(run)))
      throw new AppError('busy', `"${run.name}" is still going. Pause or cancel it first.`);
    store.runs.setRemoved(run.id, true);
    return { id: run.id };
  },
  'runs.restore': ({ id }, open) => open().store.runs.setRemoved(id, false),
  'runs.list': ({ dataset }, open) => {
    const { runs, datasets } = open().store;
    return runs
      .list(dataset === undefined ? undefined : datasets.named(dataset).id)
      .map((run) => runSummary(open(), run));
  },
  'runs.going': (_, open) => {
    const going = open()
      .store.runs.running()
      .filter((run) => isActive(open().engine.status(run)));
    const arena = going.filter((run) => run.settings.arena).length;
    return { runs: going.length - arena, arena };
  },
  'runs.get': ({ run }, open) => runDetail(open(), open().store.runs.get(run)),
  'runs.marks': ({ run, reader }, open) => {
    const { store, gradebook } = open();
    const own = store.runs.get(run);
    return counted(gradebook.benchmark(own), reader ?? own.reader, gradebook.of(own, reader).rows).map(
      (row) => row.mark,
    );
  },
  'runs.report': ({ run, reader }, open) => runReport(open(), open().store.runs.get(run), reader),
  'runs.results': (input, open) => runResults(open(), input),
  'runs.result': (input, open) => runResult(open(), input),
  'runs.export': (input, open) => exportRun(open(), input),
};
