// Answers the page. Each call's sender is checked here, and so are the arguments of those that the core never sees.
import { isAbsolute } from 'node:path';
import { type IpcMainInvokeEvent, ipcMain, nativeTheme, shell } from 'electron';
import { CHANNELS, type Shell } from '../../../shared/bridge';
import { toResult } from '../../../shared/errors';
import { THEMES } from '../../../shared/places';
import { databasePath } from '../../store/location';
import { choosePath } from './choose';
import type { OpenWorkspace } from './open-workspace';
import { APP_URL } from './window';
import type { Workspaces } from './workspaces';

type Answers = {
  [K in keyof Shell]: (
    workspace: OpenWorkspace,
    argument: unknown,
  ) => ReturnType<Shell[K]> | Awaited<ReturnType<Shell[K]>>;
};

/** The file manager is only asked to point at a file. Asked to open a folder, macOS would start one named like an app. */
export const reveal = ({ folder }: OpenWorkspace): void => shell.showItemInFolder(databasePath(folder));

/** Checked by hand, as loading zod in this process would hold the window up. */
const shellAnswers = (workspaces: Workspaces): Answers => ({
  async choosePath({ window }, request) {
    const { title, kind } = Object(request);
    if (typeof title !== 'string' || (kind !== 'file' && kind !== 'folder'))
      throw new Error('A path request needs a title, and a kind of file or folder.');
    const chosen = await choosePath(workspaces.memory, window, {
      title,
      properties: kind === 'file' ? ['openFile'] : ['openDirectory', 'createDirectory'],
    });
    return chosen ?? null;
  },
  recentWorkspaces: ({ folder }) => workspaces.memory.recent.filter((path) => path !== folder),
  openWorkspace(_own, path) {
    if (path === undefined) return workspaces.choose();
    return typeof path === 'string' && isAbsolute(path) && workspaces.openKnown(path);
  },
  revealWorkspace: reveal,
  showTheme(_own, wanted) {
    nativeTheme.themeSource = THEMES.find((theme) => theme === wanted) ?? 'system';
  },
  restartCore: ({ core }) => core.start(),
});

export function answerPages(workspaces: Workspaces): void {
  const senderOf = ({ sender, senderFrame }: IpcMainInvokeEvent): OpenWorkspace => {
    const workspace = workspaces.of(sender);
    if (workspace && senderFrame === sender.mainFrame && senderFrame.url.startsWith(APP_URL)) return workspace;
    throw new Error('Only the app’s own page may call.');
  };
  const answers = shellAnswers(workspaces);
  ipcMain.handle(CHANNELS.call, (event, method: unknown, input: unknown) => {
    const { core } = senderOf(event);
    return toResult(() => core.link.call('handle', String(method), input));
  });
  ipcMain.handle(CHANNELS.listen, (event) => senderOf(event).pageListens());
  ipcMain.handle(CHANNELS.shell, (event, name: string, argument: unknown) => {
    const workspace = senderOf(event);
    if (!Object.hasOwn(answers, name)) throw new Error(`The desktop host has no "${name}".`);
    return answers[name as keyof Shell](workspace, argument);
  });
}
