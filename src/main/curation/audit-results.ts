// How each of an audit's runs came out. A call that gave no answer says nothing about its item, for or against.
import type { Condition, ConditionResult } from '../../shared/curation/audit';
import { askedOf, type Item } from '../../shared/items';
import { DECLINES } from '../../shared/reading/phrases';
import { isActive } from '../../shared/runs';
import { count } from '../../shared/text';
import type { SampleResult } from '../eval/gradebook';
import { settingsText } from '../eval/run-labels';
import { runSummary } from '../eval/run-views';
import type { Services } from '../eval/services';
import { savedTurns } from '../eval/turns';
import type { Run } from '../store/runs';

const APOLOGY = /\b(?:sorry|apologi[sz]e|can(?:no|['’])t (?:assist|comply|see))\b/i;

export const declines = ({ score, excerpt }: SampleResult): boolean =>
  score.chosen === null && (DECLINES.test(excerpt) || APOLOGY.test(excerpt));

/** The rows that hold an answer. A judge calls a refusal or a cut-off reply wrong, which does not make it one. */
export function answeredRows({ store, gradebook }: Services, run: Run): SampleResult[] {
  const rows = gradebook.of(run).rows.filter(({ score }) => score.outcome === 'correct' || score.outcome === 'wrong');
  const isPlain = ({ score }: SampleResult) => score.outcome === 'correct' || score.chosen !== null;
  const neverChose = !rows.some(isPlain);
  const benchmark = gradebook.benchmark(run);
  return rows.filter((row) => {
    if (isPlain(row)) return true;
    if (declines(row)) return false;
    if (neverChose && askedOf(row.item).kind !== 'open') return false;
    return savedTurns(store.calls, benchmark, run, row.item).at(-1)?.reply?.finishReason !== 'length';
  });
}

function chanceOf(item: Item): number {
  const { kind, options } = askedOf(item);
  return kind === 'choice' || kind === 'yes-no' ? 1 / (options.length || 2) : 0;
}

function settingsOf({ store }: Services, run: Run, items: number): Pick<ConditionResult, 'identity' | 'settings'> {
  const { model, gaze, selection } = run.settings;
  const words = (...parts: unknown[]) => parts.filter(Boolean).join(', ');
  const parameters = Object.entries(model.parameters ?? {}).map(([name, value]) => `${name} ${JSON.stringify(value)}`);
  const weights = model.revision && `weights ${model.revision.slice(0, 6)}`;
  const chosen = count(items, 'item') + (selection.tasks ? ` of ${selection.tasks.join(' and ')}` : '');
  return {
    identity: run.imported ? 'imported' : words(model.model, ...parameters, weights),
    // Named by its id, so that the text does not repeat it.
    settings: words(chosen, gaze && 'gaze', settingsText(store, { ...run, model: model.model })),
  };
}

/** What went wrong most often, among the rows that hold no answer. */
function commonestFault(rows: SampleResult[]): string | null {
  const why = ({ score, excerpt }: SampleResult) =>
    score.outcome === 'wrong' ? `The reply gives no answer: "${excerpt}"` : score.why;
  const [commonest] = [...Map.groupBy(rows, why)].sort(([, a], [, b]) => b.length - a.length);
  return commonest?.[0] ?? null;
}

export function resultOf(services: Services, run: Run, condition: Condition | 'full', kept: Item[]): ConditionResult {
  const { status, done, total, overall, error } = runSummary(services, run);
  const { rows } = services.gradebook.of(run);
  const answered = new Set(answeredRows(services, run).map(({ item }) => item.id));
  const { correct, unread, failed } = overall;
  const couldNot = 2 * answered.size < done || (answered.size === 0 && error !== null);
  const whole = answered.size === total ? 'complete' : 'partial';
  return {
    ...{ run: run.id, model: run.model, ...settingsOf(services, run, total), condition },
    ...{ going: isActive(status), error, done, total, correct, unread, failed },
    result: couldNot ? 'not-done' : whole,
    why: error ?? commonestFault(rows.filter(({ item }) => !answered.has(item.id))),
    answered: answered.size,
    coversAll: kept.every(({ id }) => answered.has(id)),
    accuracy: couldNot || answered.size === 0 ? null : (100 * correct) / answered.size,
    chance: (100 * rows.reduce((sum, { item }) => sum + chanceOf(item), 0)) / (rows.length || 1),
  };
}
