import { create } from 'zustand';
import { messageOf, toErrorData } from '../../shared/errors';
import { Declined } from '../api/transport';

export interface Toast {
  id: number;
  text: string;
  shownAt: number;
  error?: boolean;
  undo?: () => Promise<unknown>;
  /** Its undo names no id of the workspace, and so still holds after a restore. */
  lasting?: boolean;
}

const SHOWN_MS = 7000;
const MOST = 4;
/** An action may report a fault and then lead to another screen. */
const SAME_ACTION_MS = 1000;
let nextId = 0;
let undoable: Toast | undefined;

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function dismiss(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown.id !== id) }));
}

/** An error stays until it is dismissed, or its screen is left. */
export function toast(text: string, options: Pick<Toast, 'error' | 'undo' | 'lasting'> = {}): void {
  const added = { id: nextId++, text, shownAt: Date.now(), ...options };
  if (added.undo) undoable = added;
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((shown) => shown.text !== text), added].slice(-MOST),
  }));
  if (!added.error) setTimeout(() => dismiss(added.id), SHOWN_MS);
}

export function dismissEarlierErrors(): void {
  for (const { id, error, shownAt } of useToasts.getState().toasts)
    if (error && Date.now() - shownAt > SAME_ACTION_MS) dismiss(id);
}

/** Runs something that the user asked for, and shows its failure. */
export async function attempt<T>(work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Declined)) toast(messageOf(error), { error: toErrorData(error).kind !== 'cancelled' });
    return undefined;
  }
}

export function undo(done: Toast): void {
  if (undoable === done) undoable = undefined;
  dismiss(done.id);
  void attempt(() => done.undo?.());
}

export function forgetUndoable(): void {
  if (!undoable?.lasting) undoable = undefined;
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => !shown.undo || shown.lasting) }));
}

export function undoLast(): void {
  if (undoable) undo(undoable);
}
