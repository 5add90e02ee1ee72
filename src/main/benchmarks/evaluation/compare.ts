import type { Input } from '../../../shared/api';
import type { Comparison } from '../../../shared/compare-api';
import { AppError } from '../../../shared/errors';
import { pairedTasks, settingDifferences } from '../../../shared/stats/compare';
import type { Run } from '../../store/runs';
import type { Services } from '../services';
import { recordedSettings } from './views';

export function compareRuns(services: Services, input: Input<'runs.compare'>): Comparison {
  const [a, b] = [services.store.runs.get(input.a), services.store.runs.get(input.b)];
  if (a.datasetId !== b.datasetId)
    throw new AppError(
      'input',
      `"${a.name}" and "${b.name}" are on different datasets, so their items cannot be paired.`,
    );
  const marks = (run: Run) => services.gradebook.of(run, input.reader).rows.map((row) => row.mark);
  const settings = (run: Run) => recordedSettings(services, { ...run, reader: input.reader ?? run.reader });
  return {
    a: a.name,
    b: b.name,
    tasks: pairedTasks(marks(a), marks(b)),
    settings: settingDifferences(settings(a), settings(b)),
  };
}
