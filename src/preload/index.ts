import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { CHANNELS, type DesktopBridge, type Shell } from '../shared/bridge';

const shell = (name: keyof Shell) => (argument?: unknown) => ipcRenderer.invoke(CHANNELS.shell, name, argument);

const bridge: DesktopBridge = {
  call: (method, input) => ipcRenderer.invoke(CHANNELS.call, method, input),
  onEvent: (listener) => void ipcRenderer.on(CHANNELS.event, (_sender, event) => listener(event)),
  onCommand(listener) {
    ipcRenderer.on(CHANNELS.command, (_sender, command) => listener(command));
    void ipcRenderer.invoke(CHANNELS.listen);
  },
  pathOf: (droppedFile) => webUtils.getPathForFile(droppedFile as File),
  choosePath: shell('choosePath'),
  recentWorkspaces: shell('recentWorkspaces'),
  openWorkspace: shell('openWorkspace'),
  revealWorkspace: shell('revealWorkspace'),
  showTheme: shell('showTheme'),
  restartCore: shell('restartCore'),
};

contextBridge.exposeInMainWorld('framejudge', bridge);
