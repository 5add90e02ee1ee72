import { dirname } from 'node:path';
import { type BrowserWindow, dialog, type OpenDialogOptions } from 'electron';
import type { Memory } from './memory';

/** Opens where the last choice was made. From Electron 43 on, a dialog would otherwise always open in Downloads. */
export async function choosePath(
  memory: Memory,
  parent: BrowserWindow | null,
  given: OpenDialogOptions,
): Promise<string | undefined> {
  const options = { defaultPath: memory.lastFolder, ...given };
  const [chosen] = (await (parent ? dialog.showOpenDialog(parent, options) : dialog.showOpenDialog(options))).filePaths;
  if (chosen) memory.keep({ lastFolder: dirname(chosen) });
  return chosen;
}
