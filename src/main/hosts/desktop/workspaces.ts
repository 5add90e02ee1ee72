// The workspaces that are open, a window to each.
import { readdirSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BrowserWindow, dialog } from 'electron';
import { statOf } from '../../formats/source';
import { isWorkspace, workspacePath } from '../../store/location';
import { choosePath } from './choose';
import type { Memory } from './memory';
import { OpenWorkspace } from './open-workspace';

/** A link to a folder is that folder. */
const identityOf = (folder: string): string => (statOf(folder) ? realpathSync.native(folder) : folder);

/** Asks before a workspace's files are strewn among someone's own. */
async function homeWithin(folder: string): Promise<string | undefined> {
  if (isWorkspace(folder) || readdirSync(folder).every((name) => name.startsWith('.'))) return folder;
  const { response } = await dialog.showMessageBox({
    type: 'question',
    message: `“${basename(folder)}” is not a workspace, and holds other files.`,
    detail: 'A workspace can go in a folder named FrameJudge inside it. To bring in a dataset, use File > Import.',
    buttons: ['Use a folder inside it', 'Cancel'],
    cancelId: 1,
  });
  return response === 0 ? join(folder, 'FrameJudge') : undefined;
}

export class Workspaces {
  /** The one that was last in front comes last. */
  private readonly all = new Set<OpenWorkspace>();

  constructor(
    readonly memory: Memory,
    private readonly onChange: () => void,
  ) {}

  private get shown(): OpenWorkspace[] {
    return [...this.all].filter(({ window }) => !window.isDestroyed());
  }

  /** The one in front. With none open, the last one used, or else the default. */
  current(config?: string): OpenWorkspace {
    return this.shown.at(-1) ?? this.open(workspacePath(this.memory.recent[0]), config);
  }

  of(contents: Electron.WebContents): OpenWorkspace | undefined {
    return this.shown.find(({ window }) => window.webContents === contents);
  }

  open(folder: string, config?: string): OpenWorkspace {
    const known = this.shown.find((workspace) => identityOf(workspace.folder) === identityOf(folder));
    known?.show();
    if (known) return known;
    const opened = new OpenWorkspace(folder, config, this.memory);
    this.all.add(opened);
    opened.window.on('focus', () => this.all.delete(opened) && this.all.add(opened));
    void opened.closed.then(() => this.all.delete(opened));
    this.memory.opened(folder);
    this.onChange();
    // A new workspace is one only once its core has made it.
    void opened.core.call('workspace.info', {}).then(this.onChange, () => undefined);
    return opened;
  }

  /** Opens it only if it is a workspace already. */
  openKnown(folder: string): boolean {
    return isWorkspace(folder) && Boolean(this.open(folder));
  }

  async choose(): Promise<boolean> {
    const chosen = await choosePath(this.memory, BrowserWindow.getFocusedWindow(), {
      title: 'Choose a workspace, or an empty folder for a new one',
      properties: ['openDirectory', 'createDirectory'],
    });
    const folder = chosen && (await homeWithin(chosen));
    return Boolean(folder && this.open(folder));
  }

  forgetRecent(): void {
    this.memory.keep({ recent: this.shown.map(({ folder }) => folder).reverse() });
    this.onChange();
  }

  /** Until the core of every window that has closed has saved its work. */
  async settled(): Promise<void> {
    await Promise.all([...this.all].map(({ closed }) => closed));
  }
}
