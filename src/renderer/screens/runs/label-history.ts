// Saves labels, and keeps the steps that undo and redo them.
import type { LabelChange } from '../../../shared/labels-api';
import { call } from '../../api/transport';
import { setParams } from '../../app/route';
import { attempt, toast } from '../../ui/toasts';

type Step = { item: string; change: LabelChange };

/** By run. They last as long as the page. */
const histories = new Map<number, Record<'undo' | 'redo', Step[]>>();
/** Changes go one at a time, so that each one's undo is of what the one before it left. */
let queue: Promise<unknown> = Promise.resolve();
const inTurn = (work: () => Promise<unknown>) => (queue = queue.then(() => attempt(work)));

function historyOf(run: number) {
  const history = histories.get(run) ?? { undo: [], redo: [] };
  histories.set(run, history);
  return history;
}

export function setLabel(run: number, step: Step, onSaved?: () => void): void {
  void inTurn(async () => {
    const history = historyOf(run);
    history.undo.push({ item: step.item, change: await call('labels.set', { run, ...step }) });
    history.redo = [];
    onSaved?.();
  });
}

export function travel(run: number, way: 'undo' | 'redo'): void {
  void inTurn(async () => {
    const history = historyOf(run);
    const step = history[way].pop();
    if (!step) return toast(`There is no label to ${way}.`);
    history[way === 'undo' ? 'redo' : 'undo'].push({
      item: step.item,
      change: await call('labels.set', { run, ...step }),
    });
    setParams({ item: step.item });
  });
}

/** A restored workspace may give a run's id to another. */
export const forgetLabelHistory = (): void => histories.clear();
