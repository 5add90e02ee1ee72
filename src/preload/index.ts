import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { CHANNELS, type DesktopBridge } from '../shared/bridge';

const bridge: DesktopBridge = {
  call: (method, input) => ipcRenderer.invoke(CHANNELS.call, method, input),
  onEvent: (listener) => void ipcRenderer.on(CHANNELS.event, (_sender, event) => listener(event)),
  choosePath: (request) => ipcRenderer.invoke(CHANNELS.choosePath, request),
  pathOf: (droppedFile) => webUtils.getPathForFile(droppedFile as File),
};

contextBridge.exposeInMainWorld('framejudge', bridge);
