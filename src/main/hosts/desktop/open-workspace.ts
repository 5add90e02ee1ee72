// A workspace that is open: its window, its core, and the browser session that joins them.
import { accessSync, constants } from 'node:fs';
import { basename, join } from 'node:path';
import { type BrowserWindow, type Session, session } from 'electron';
import { CHANNELS, type Command } from '../../../shared/bridge';
import { answerPage } from '../../api/pages';
import { makeFolder } from '../../formats/write';
import { CoreProcess } from './core-process';
import type { Memory } from './memory';
import { RunWatch } from './run-watch';
import { keychainVault } from './vault';
import { openWindow, SCHEME } from './window';

/** The page's own storage goes with the workspace. Where that cannot be written, it lasts as long as the app. */
function sessionIn(profile: string): Session {
  try {
    makeFolder(profile);
    accessSync(profile, constants.W_OK);
    return session.fromPath(profile);
  } catch {
    return session.fromPartition(profile);
  }
}

export class OpenWorkspace {
  readonly window: BrowserWindow;
  readonly core: CoreProcess;
  /** Settles once the window has gone, and the core has saved what it could. */
  readonly closed: Promise<void>;
  private readonly runs: RunWatch;
  /** Commands for a page that is not listening yet. */
  private held: Command[] | undefined = [];

  constructor(
    readonly folder: string,
    config: string | undefined,
    memory: Memory,
  ) {
    const profile = join(folder, '.desktop');
    // The core starts while the window does, not when the page first asks for it.
    this.core = new CoreProcess(
      { workspace: folder, config },
      {
        ...keychainVault(join(profile, 'keys.json')),
        resolveProxy: (url) => session.resolveProxy(url),
        event: async (event) => {
          this.send(CHANNELS.event, event);
          if (event.type === 'changed' && event.topics.includes('runs')) this.runs.look();
        },
      },
      (restarted) => {
        this.command({ do: 'core-died', restarted });
        this.runs.look();
      },
    );
    const session = sessionIn(profile);
    session.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
    session.setPermissionCheckHandler(() => false);
    // Left on, Chromium fetches a dictionary from Google.
    session.setSpellCheckerEnabled(false);
    session.setSpellCheckerLanguages([]);
    session.protocol.handle(SCHEME, (request) =>
      answerPage(request, async (pathname) => this.core.link.call('media', pathname)),
    );

    this.window = openWindow(`${basename(folder)} – FrameJudge`, session, memory);
    this.window.webContents.on('did-navigate', () => {
      this.held ??= [];
    });
    this.runs = new RunWatch(this.window, this.core.call, (to) => {
      this.show();
      this.command({ do: 'go', to });
    });
    this.closed = new Promise<void>((resolve) => this.window.once('closed', resolve)).then(() => {
      this.runs.close();
      session.protocol.unhandle(SCHEME);
      session.flushStorageData();
      return this.core.close();
    });
  }

  show(): void {
    if (this.window.isMinimized()) this.window.restore();
    this.window.show();
  }

  command(command: Command): void {
    if (this.held) this.held.push(command);
    else this.send(CHANNELS.command, command);
  }

  pageListens(): void {
    const held = this.held ?? [];
    this.held = undefined;
    for (const command of held) this.command(command);
  }

  private send(channel: string, message: unknown): void {
    if (!this.window.isDestroyed()) this.window.webContents.send(channel, message);
  }
}
