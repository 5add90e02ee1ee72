// An Electron entry point that opens the app, or an empty window, runs a script in its page, and prints what that returns.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, BrowserWindow } from 'electron';

const option = (name) => app.commandLine.getSwitchValue(name);

app.on('browser-window-created', (_event, { webContents }) => {
  webContents.once('dom-ready', async () => {
    const result = await webContents
      .executeJavaScript(readFileSync(option('page-script'), 'utf8'))
      .catch((error) => ({ error: String(error) }));
    console.log(`result ${JSON.stringify(result)}`);
    app.quit();
  });
});

if (app.commandLine.hasSwitch('empty')) {
  app.setPath('userData', join(option('workspace'), '.empty'));
  void app.whenReady().then(() => new BrowserWindow({ width: 1440, height: 900 }).loadURL('data:text/html,<p>Empty'));
} else await import('../../out/main/desktop.js');
