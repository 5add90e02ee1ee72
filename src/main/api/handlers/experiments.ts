import { AppError } from '../../../shared/errors';
import { variableSettings } from '../../../shared/experiments/file';
import { isActive } from '../../../shared/runs';
import { saveExperiment } from '../../eval/experiments/save';
import { planExperiment, resumeExperiment, startExperiment } from '../../eval/experiments/start';
import { experimentDetail, experimentResults, runsOf } from '../../eval/experiments/views';
import { totalsBy } from '../../eval/run-totals';
import type { Services } from '../../eval/services';
import type { StoredExperiment } from '../../store/experiments';
import { readExperiment } from '../experiment-file';
import type { Handlers } from './types';

const runsIn = (services: Services, name: string) => runsOf(services, services.store.experiments.named(name));

/** One of each group, as a pause or a cancel reaches the rest of it. */
function leadingRuns(services: Services, name: string) {
  const going = runsIn(services, name).filter(
    (run) => isActive(services.engine.status(run)) || services.batches.waiting(run.id),
  );
  return [...new Map(going.map((run) => [run.group ?? -run.id, run])).values()];
}

async function detail(services: Services, experiment: StoredExperiment) {
  for (const run of runsOf(services, experiment)) await totalsBy(services, run);
  return experimentDetail(services, experiment);
}

export const experimentHandlers: Handlers<'experiments.'> = {
  'experiments.settings': () => variableSettings(),
  'experiments.read': ({ path, download }, _, { call }) => readExperiment(call, path, download),
  'experiments.plan': (input, open) => planExperiment(open(), input),
  'experiments.start': (input, open) => startExperiment(open(), input),
  'experiments.resume': (input, open) => resumeExperiment(open(), input),
  'experiments.pause': ({ name }, open) => {
    for (const run of leadingRuns(open(), name)) {
      open().batches.leave(run);
      open().engine.control(run.id, 'pause');
    }
  },
  'experiments.cancel': async ({ name, batches, abandon }, open) => {
    for (const run of leadingRuns(open(), name))
      await (batches ? open().batches.cancel(run, abandon) : open().engine.control(run.id, 'cancel'));
  },
  'experiments.wait': async ({ name, once }, open) => {
    // A batch that cannot be collected leaves its run waiting, with that problem, and the other cells go on.
    const waits = runsIn(open(), name).map(({ id }) => open().batches.wait(id, once));
    const failed = (await Promise.allSettled(waits)).find((wait) => wait.status === 'rejected');
    if (failed) throw failed.reason;
    return detail(open(), open().store.experiments.named(name));
  },
  'experiments.list': async (_, open) => {
    const details = [];
    for (const experiment of open().store.experiments.list()) details.push(await detail(open(), experiment));
    return details.map(({ cells, ...summary }) => summary);
  },
  'experiments.get': ({ name }, open) => detail(open(), open().store.experiments.named(name)),
  'experiments.results': async ({ name }, open) => {
    for (const run of runsIn(open(), name)) await open().gradebook.prepare(run);
    return experimentResults(open(), open().store.experiments.named(name));
  },
  'experiments.save': (input, open) => saveExperiment(open(), input),
  'experiments.remove': ({ name }, open) => {
    if (leadingRuns(open(), name).length > 0)
      throw new AppError('busy', `"${name}" is still going. Pause or cancel it first.`);
    open().store.experiments.setRemoved(name, true);
  },
  'experiments.restore': ({ name }, open) => open().store.experiments.setRemoved(name, false),
};
