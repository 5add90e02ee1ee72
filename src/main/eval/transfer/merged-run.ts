// Lets the command of a whole run find the run that was merged from its shards, wherever their models were called.
import type { JudgeSettings, RunSettings } from '../../../shared/runs';
import { isMergedModel, withoutAddress } from '../../engine/same-model';
import { hashOf } from '../../formats/hash';
import type { Run } from '../../store/runs';
import type { Services } from '../services';

interface Wanted {
  datasetId: number;
  model: string;
  settings: RunSettings;
  identityOf(datasetId: number, model: string, settings: RunSettings): string;
  /** The run with these very settings. A merged run comes first only if it is newer, and known to be of the same model. */
  same: Run | undefined;
  userSays: boolean | undefined;
}

export function mergedRun({ store, models }: Services, wanted: Wanted): Run | undefined {
  const { datasetId, model, settings, identityOf, same, userSays } = wanted;
  const anywhere = (name: string, given: RunSettings) =>
    identityOf(datasetId, name, { ...given, model: withoutAddress(given.model) });
  const isSame = (run: Run) =>
    isMergedModel(models, run, { name: model, recorded: run.settings.model, now: settings.model }, userSays);
  return store.runs
    .list(datasetId)
    .filter((run) => run.settings.origin?.merge && run.id > (same?.id ?? 0))
    .find((run) => anywhere(run.model, run.settings) === anywhere(model, settings) && (isSame(run) ?? !same));
}

/** The judge as a merged run records it, so that its verdicts are not counted as still to be bought. */
export function mergedJudge(
  { models }: Services,
  run: Run | undefined,
  judge: JudgeSettings | null,
  userSays?: boolean,
): JudgeSettings | null {
  if (!judge || !run?.settings.origin?.merge || run.judge?.name !== judge.name) return judge;
  const move = { name: judge.name, recorded: run.judge.model, now: models.identity(judge.name) };
  const isAlike = hashOf(withoutAddress(move.recorded)) === hashOf(withoutAddress(move.now));
  return isAlike && isMergedModel(models, run, move, userSays) ? { ...judge, model: move.recorded } : judge;
}
