import { app, Menu, type MenuItemConstructorOptions } from 'electron';
import type { Command } from '../../../shared/bridge';
import { SCREENS, type ScreenName } from '../../../shared/places';
import { reveal } from './ipc';
import type { Workspaces } from './workspaces';

type Entry = MenuItemConstructorOptions;

const isMac = process.platform === 'darwin';
const LINE: Entry = { type: 'separator' };
const only = (wanted: boolean, ...entries: Entry[]): Entry[] => (wanted ? entries : []);

export function showMenu(workspaces: Workspaces): void {
  const sends = (label: string, command: Command, accelerator?: string): Entry => ({
    label,
    accelerator,
    click: () => workspaces.current().command(command),
  });
  const recent = workspaces.memory.recent.map(
    // A single & would be taken for the mark of a shortcut letter.
    (folder): Entry => ({
      label: folder.replaceAll('&', '&&'),
      click: () => workspaces.openKnown(folder) || showMenu(workspaces),
    }),
  );
  const file: Entry[] = [
    sends('Import a File…', { do: 'import', kind: 'file' }, 'CmdOrCtrl+O'),
    sends('Import a Folder…', { do: 'import', kind: 'folder' }, 'CmdOrCtrl+Shift+O'),
    LINE,
    { label: 'Open or Make a Workspace…', accelerator: 'CmdOrCtrl+Shift+N', click: () => workspaces.choose() },
    {
      label: 'Recent Workspaces',
      submenu: [...recent, LINE, { label: 'Clear the List', click: () => workspaces.forgetRecent() }],
    },
    { label: isMac ? 'Show Workspace in Finder' : 'Show Workspace Folder', click: () => reveal(workspaces.current()) },
    LINE,
    sends('Back Up Now', { do: 'back-up' }),
    sends('Restore a Backup…', { do: 'restore' }),
    LINE,
    { role: 'close' },
    ...only(!isMac, { role: 'quit' }),
  ];
  const edit: Entry[] = [
    sends('Undo', { do: 'undo' }, 'CmdOrCtrl+Z'),
    { role: 'redo' },
    LINE,
    { role: 'cut' },
    { role: 'copy' },
    { role: 'paste' },
    { role: 'selectAll' },
  ];
  const view: Entry[] = [
    ...Object.entries(SCREENS).map(([screen, label], index) =>
      sends(
        label,
        { do: 'go', to: { screen: screen as ScreenName } },
        index < 9 ? `CmdOrCtrl+${index + 1}` : undefined,
      ),
    ),
    LINE,
    sends('Back', { do: 'back' }, isMac ? 'Cmd+[' : 'Alt+Left'),
    sends('Forward', { do: 'forward' }, isMac ? 'Cmd+]' : 'Alt+Right'),
    LINE,
    { role: 'zoomIn' },
    // The key that holds + gives = without Shift.
    { role: 'zoomIn', accelerator: 'CmdOrCtrl+=', visible: false },
    { role: 'zoomOut' },
    { role: 'resetZoom' },
    { role: 'togglefullscreen' },
    LINE,
    { role: 'reload' },
    ...only(!app.isPackaged, { role: 'toggleDevTools' }),
  ];
  const help: Entry[] = [
    sends('Keyboard Shortcuts', { do: 'shortcuts' }),
    sends('Check This Installation', { do: 'go', to: { screen: 'workspace', tab: 'checks' } }),
    sends('About and Licences', { do: 'go', to: { screen: 'workspace', tab: 'about' } }),
  ];
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...only(isMac, { role: 'appMenu' }),
      { label: '&File', submenu: file },
      { label: '&Edit', submenu: edit },
      { label: '&View', submenu: view },
      ...only(isMac, { role: 'windowMenu' }),
      { label: '&Help', role: 'help', submenu: help },
    ]),
  );
}
