// Carries out what the desktop host asks: a menu's choice, a click on a notification, or news of the core.

import { create } from 'zustand';
import type { Command } from '../../shared/bridge';
import { queryClient, useProgress } from '../api/queries';
import { desktop, onEvent } from '../api/transport';
import { chooseAndImport, importPath } from '../screens/datasets/actions';
import { forgetLabelHistory } from '../screens/runs/label-history';
import { backUp, chooseAndRestore } from '../screens/workspace/actions';
import { loadDrafts } from '../ui/drafts';
import { attempt, forgetUndoable, toast } from '../ui/toasts';
import { go, type Params, useRoute } from './route';

export const useWindow = create<{ help: boolean; core?: 'restarted' | 'down' }>(() => ({ help: false }));

/** A workspace opens in a window of its own. Anything else is imported. */
export async function openPath(path: string): Promise<void> {
  if (!(await desktop?.openWorkspace(path))) await importPath(path);
}

/** The menu's Undo is the screen's own key, or where no screen takes that, the undoing of what was typed. */
function undo(): void {
  const press = new KeyboardEvent('keydown', { key: 'z', ctrlKey: true, bubbles: true, cancelable: true });
  if ((document.activeElement ?? document.body).dispatchEvent(press)) document.execCommand('undo');
}

/** Nothing that the last core said still holds. */
export function readAfresh(): Promise<void> {
  useProgress.setState({}, true);
  return queryClient.invalidateQueries();
}

/** After a restore, here or in another FrameJudge, an id on screen may stand for something else. */
function leaveRestored(): void {
  forgetUndoable();
  forgetLabelHistory();
  void loadDrafts();
  if (useRoute.getState().screen !== 'workspace')
    toast('This workspace was restored, upgraded or moved from outside, and has been read again.');
  go('workspace');
  void queryClient.resetQueries();
}

function obey(command: Command): unknown {
  switch (command.do) {
    case 'go':
      return go(command.to.screen, command.to.id, { tab: command.to.tab as Params['tab'] });
    case 'import':
      return chooseAndImport(command.kind);
    case 'open':
      return openPath(command.path);
    case 'undo':
      return undo();
    case 'back':
      return history.back();
    case 'forward':
      return history.forward();
    case 'shortcuts':
      return useWindow.setState({ help: true });
    case 'back-up':
      return backUp();
    case 'restore':
      return chooseAndRestore();
    case 'core-died':
      useWindow.setState({ core: command.restarted ? 'restarted' : 'down' });
      return command.restarted && readAfresh();
  }
}

export function followCommands(): void {
  onEvent((event) => event.type === 'changed' && event.topics.includes('workspace') && leaveRestored());
  desktop?.onCommand((command) => void attempt(() => obey(command)));
}
