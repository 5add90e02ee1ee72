// The desktop host: one instance, with a window for each open workspace. It carries messages and holds no logic.

import { join, resolve } from 'node:path';
import { app, Menu, protocol } from 'electron';
import { isCheckout } from '../../../../bin/setup/tools-folder.js';
import { bundledPath } from '../../formats/bundled';
import { answerPages } from './ipc';
import { Memory } from './memory';
import { showMenu } from './menu';
import { SCHEME } from './window';
import { Workspaces } from './workspaces';

/** What a start asks for. A later start hands it to the instance that is running. */
interface Launch {
  workspace?: string;
  config?: string;
}

const pathSwitch = (name: string) =>
  app.commandLine.getSwitchValue(name) ? resolve(app.commandLine.getSwitchValue(name)) : undefined;
const launch: Launch = {
  workspace: pathSwitch('workspace') ?? (process.env.FRAMEJUDGE_WORKSPACE && resolve(process.env.FRAMEJUDGE_WORKSPACE)),
  config: pathSwitch('config'),
};

function start(): Workspaces {
  const workspaces: Workspaces = new Workspaces(new Memory(join(app.getPath('userData'), 'desktop.json')), () =>
    showMenu(workspaces),
  );
  const open = ({ workspace, config }: Launch) =>
    workspace ? workspaces.open(workspace, config) : workspaces.current(config).show();
  answerPages(workspaces);
  open(launch);
  app.on('second-instance', (_event, _args, _folder, asked) => open(Object(asked)));
  app.on('activate', () => open({}));
  app.on('window-all-closed', () => process.platform === 'darwin' || app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void workspaces.settled().finally(() => app.exit());
  });
  return workspaces;
}

// Run from a checkout, the app changes nothing outside the checkout and the workspace.
if (isCheckout(bundledPath()) && !app.commandLine.hasSwitch('user-data-dir'))
  app.setPath('userData', bundledPath('.tools/desktop'));
protocol.registerSchemesAsPrivileged([
  {
    scheme: SCHEME,
    privileges: { standard: true, secure: true, stream: true, supportFetchAPI: true, codeCache: true },
  },
]);
// Windows shows notifications only under the id of the installer's shortcut, which is electron-builder's `appId`.
if (process.platform === 'win32' && app.isPackaged) app.setAppUserModelId('app.framejudge.desktop');
// Spares Electron the making of its own.
Menu.setApplicationMenu(null);

if (app.requestSingleInstanceLock(launch)) {
  // A top-level await on this would hang.
  const started = app.whenReady().then(start);
  // What is dropped on the icon in the Dock, which may be what starts the app.
  app.on('open-file', (event, path) => {
    event.preventDefault();
    void started.then((workspaces) => workspaces.current().command({ do: 'open', path }));
  });
} else app.quit();
