// What stored runs say about the items: which need no video or no order, and where the models agree against the key.

import {
  AGAINST_KEY_RULE,
  type AuditPlan,
  CONDITIONS,
  type Condition,
  type ConditionResult,
} from '../../shared/curation/audit';
import type { Fault } from '../../shared/curation/findings';
import { AppError } from '../../shared/errors';
import { askedOf, type Item, keyText, optionText } from '../../shared/items';
import { normalised } from '../../shared/reading/words';
import type { RunRequest } from '../../shared/requests';
import { totalEstimate } from '../../shared/runs';
import { some } from '../../shared/text';
import type { SampleResult } from '../eval/gradebook';
import { evaluation } from '../eval/runner';
import type { Services } from '../eval/services';
import type { Dataset } from '../store/datasets';
import type { Run } from '../store/runs';
import { answeredRows, declines, resultOf } from './audit-results';
import { quoted, warning } from './validate/fault';
import { keptItems } from './validate/index';
import { matchOf } from './validate/pair-rules';

/** Of the models that gave an answer, at least this many and this share must give the same wrong one. */
const AGAINST_KEY = { models: 2, share: 0.75 };

const NAMES = Object.keys(CONDITIONS) as Condition[];

/** Undefined for a run that saw the media in full. */
function auditConditionOf({ settings }: Run): Condition | undefined {
  if (settings.textOnly) return 'no-video';
  // A Python model is handed the file, and picks its own frames.
  if (settings.sampling?.frames === 1 && settings.model.type !== 'python') return 'one-frame';
  return settings.sampling?.shuffle ? 'shuffled' : undefined;
}

/** The three runs of an audit, as ordinary requests. */
export function auditRequests({ store }: Services, request: RunRequest): RunRequest[] {
  const dataset = store.datasets.named(request.dataset);
  if (!keptItems(store, dataset).some(({ media }) => media.kind === 'video'))
    throw new AppError('input', `"${dataset.name}" has no video. For pictures, run it with --mode text-only.`);
  if (request.frames === 1) throw new AppError('input', 'One frame cannot be shuffled. Give at least 2 frames.');
  return [
    { ...request, mode: 'text-only', gaze: undefined },
    { ...request, frames: 1 },
    { ...request, shuffle: true },
  ];
}

export async function planAudit(services: Services, request: RunRequest): Promise<AuditPlan> {
  const plans = await Promise.all(
    auditRequests(services, request).map((condition) => evaluation(services, condition).estimate()),
  );
  const { items = 0, missing = 0, frames = 0 } = plans.at(-1) ?? {};
  return { items, missing, frames, estimate: totalEstimate(plans.map(({ estimate }) => estimate)) };
}

/** A name whose entry was pointed at another model, or given other parameters, stands for two. A new port changes nothing. */
const subjectOf = ({ model, settings }: Run): string =>
  JSON.stringify([model, { ...settings.model, server: undefined }]);

/** For each item, each model's newest reply in this condition, among those that `rowsOf` gives. */
function repliesIn(
  { store }: Services,
  dataset: Dataset,
  condition: Condition | undefined,
  rowsOf: (run: Run) => SampleResult[],
) {
  const replies = new Map<string, Map<string, SampleResult & { model: string }>>();
  const runs = store.runs
    .list(dataset.id)
    .filter(
      (run) =>
        auditConditionOf(run) === condition &&
        !run.settings.search?.tools?.black &&
        run.settings.model.type !== 'person',
    );
  for (const run of runs.sort((a, b) => a.id - b.id)) {
    // Two versions of one model are not two opinions on a key.
    const subject = condition ? subjectOf(run) : run.model;
    for (const row of rowsOf(run))
      replies.set(row.item.id, (replies.get(row.item.id) ?? new Map()).set(subject, { ...row, model: run.model }));
  }
  return replies;
}

/**
 * The items that every model which answered got right in this condition, each with those models. In a conflicting set, one blind
 * answer is bound to fit some member, so there the matching questions must all be right.
 */
function solvedIn(services: Services, dataset: Dataset, items: Item[], condition: Condition): Map<string, string[]> {
  const replies = repliesIn(services, dataset, condition, (run) => answeredRows(services, run));
  const isSolved = ({ id }: Item) =>
    replies.has(id) && [...(replies.get(id)?.values() ?? [])].every(({ score }) => score.outcome === 'correct');
  const missed = new Set(items.filter((item) => item.conflict && !isSolved(item)).map(matchOf));
  const solved = items.filter((item) => isSolved(item) && !(item.conflict && missed.has(matchOf(item))));
  const models = (id: string) => [...(replies.get(id)?.values() ?? [])].map(({ model }) => model);
  return new Map(solved.map(({ id }) => [id, [...new Set(models(id))]]));
}

/** An item is listed once, under the least that it was answered from. */
export function shortcutFaults(services: Services, dataset: Dataset): Fault[] {
  const items = keptItems(services.store, dataset);
  const solved = NAMES.map((name) => ({ ...CONDITIONS[name], name, by: solvedIn(services, dataset, items, name) }));
  return items.flatMap((item) => {
    // A picture is its own single frame, and has no order.
    const found = solved.find(
      ({ name, by }) => by.has(item.id) && (name === 'no-video' || item.media.kind === 'video'),
    );
    return found ? warning(item, found.rule, `${some(found.by.get(item.id) ?? [])} got it right ${found.how}.`) : [];
  });
}

export function keyFaults(services: Services, dataset: Dataset): Fault[] {
  const answerIn = ({ item, score }: SampleResult) => (askedOf(item).kind === 'open' ? score.read : score.chosen);
  const replies = repliesIn(services, dataset, undefined, (run) =>
    services.gradebook.of(run).rows.filter((row) => answerIn(row) !== null && !declines(row)),
  );
  return keptItems(services.store, dataset).flatMap((item) => {
    const asked = askedOf(item);
    const answers = [...(replies.get(item.id) ?? [])].map(([model, row]) => ({
      model,
      answer: answerIn(row) as string,
      isWrong: row.score.outcome !== 'correct',
    }));
    const wrong = Map.groupBy(
      answers.filter(({ isWrong }) => isWrong),
      ({ answer }) => (asked.kind === 'open' ? normalised(answer) : answer),
    );
    const needed = Math.max(AGAINST_KEY.models, AGAINST_KEY.share * answers.length);
    const agreeing = [...wrong.values()].find((same) => same.length >= needed);
    if (!agreeing?.[0] || asked.key === null || agreeing[0].answer === asked.key) return [];
    const { answer } = agreeing[0];
    const said = optionText(asked, answer) === null ? quoted(answer) : keyText({ ...asked, key: answer });
    const who = `${agreeing.length} of ${answers.length} models (${some(agreeing.map(({ model }) => model))})`;
    return warning(item, AGAINST_KEY_RULE, `${who} answer "${said}", but the key is "${quoted(keyText(asked))}".`);
  });
}

/** Equal for runs that sent the same requests. With no video, the frames' settings are not used. */
function setupOf(run: Run): string {
  const { textOnly, sampling, gaze, selection, prompts } = run.settings;
  return JSON.stringify([subjectOf(run), textOnly ?? sampling, gaze, selection, prompts]);
}

/** The newest run of each model and settings in each condition, and each audited model's newest ordinary run. */
export function auditRuns(services: Services, dataset: Dataset): ConditionResult[] {
  const runs = services.store.runs.list(dataset.id).sort((a, b) => a.id - b.id);
  const audited = new Set(runs.filter(auditConditionOf).map(subjectOf));
  const newest = new Map(
    runs
      .filter((run) => audited.has(subjectOf(run)))
      .map((run) => [auditConditionOf(run) ? setupOf(run) : subjectOf(run), run]),
  );
  const kept = keptItems(services.store, dataset);
  return [...newest.values()].map((run) => resultOf(services, run, auditConditionOf(run) ?? 'full', kept));
}
