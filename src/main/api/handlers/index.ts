import type { Method, Topic } from '../../../shared/api';
import { importPath } from '../../benchmarks/datasets/import';
import { buildDemo } from '../../benchmarks/demo/build';
import { scoreFiles } from '../../benchmarks/evaluation/score-files';
import { appVersion } from '../../formats/bundled';
import { videoFacts } from '../media-files';
import { datasetHandlers } from './datasets';
import { runChecks } from './doctor';
import { modelHandlers } from './models';
import { runHandlers } from './runs';
import type { Handlers } from './types';

export const handlers: Handlers = {
  'workspace.info': (_, open) => ({ path: open().store.folder, version: appVersion() }),
  'workspace.check': (_, open) => runChecks(open),
  'demo.build': (_, open) => buildDemo(open()),
  import: (input, open) => importPath(open().store, input),
  score: (input) => scoreFiles(input),
  'media.video': ({ id }, open) => videoFacts(open(), id),
  ...datasetHandlers,
  ...modelHandlers,
  ...runHandlers,
};

/** What each write changes, so that every window hears of it. A run under way announces itself. */
export const CHANGES: Partial<Record<Method, Topic[]>> = {
  'demo.build': ['datasets', 'runs'],
  import: ['datasets', 'runs'],
  'datasets.relink': ['datasets'],
  'datasets.remove': ['datasets', 'runs'],
  'datasets.restore': ['datasets', 'runs'],
  'models.save': ['models'],
  'models.remove': ['models'],
  'models.restore': ['models'],
  'models.defaults': ['models'],
  'models.setKey': ['models'],
  'runs.remove': ['runs'],
  'runs.restore': ['runs'],
};
