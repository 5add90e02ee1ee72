import type { ApiEvent } from './api';
import type { Result } from './errors';
import type { Place, Theme } from './places';

export interface PathRequest {
  title: string;
  kind: 'file' | 'folder';
}

/** What the desktop host asks of the page: a menu's choice, a click on a notification, or news of the core. */
export type Command =
  | { do: 'go'; to: Place }
  | { do: 'import'; kind: PathRequest['kind'] }
  | { do: 'open'; path: string }
  | { do: 'undo' | 'back' | 'forward' | 'shortcuts' | 'back-up' | 'restore' }
  | { do: 'core-died'; restarted: boolean };

/** What the page may ask of the desktop host itself. */
export interface Shell {
  choosePath(request: PathRequest): Promise<string | null>;
  /** Other workspaces that were opened before, and are still there. */
  recentWorkspaces(): Promise<string[]>;
  /** Opens a folder that is a workspace already, and says whether it is one. With no path, asks for any folder. */
  openWorkspace(path?: string): Promise<boolean>;
  /** Shows the workspace in the system's file manager. */
  revealWorkspace(): Promise<void>;
  /** Makes the window's frame and menus match the page. */
  showTheme(theme: Theme): Promise<void>;
  /** Starts a core that has been given up on. */
  restartCore(): Promise<void>;
}

/** All that the preload gives the page. */
export interface DesktopBridge extends Shell {
  call(method: string, input: unknown): Promise<Result<unknown>>;
  onEvent(listener: (event: ApiEvent) => void): void;
  /** Commands are held back until the page listens. */
  onCommand(listener: (command: Command) => void): void;
  pathOf(droppedFile: unknown): string;
}

export const CHANNELS = {
  call: 'framejudge:call',
  event: 'framejudge:event',
  shell: 'framejudge:shell',
  listen: 'framejudge:listen',
  command: 'framejudge:command',
} as const;

/** The web host's answer to the page's folder browser. */
export interface FolderListing {
  path: string;
  parent: string | null;
  entries: { name: string; path: string; folder: boolean }[];
}

/**
 * The half of the web host's token that goes in addresses, for what cannot send a header: video, img and EventSource.
 * It opens media and events alone, so a picture's copied address does not give the workspace away.
 */
export const readKeyOf = (token: string): string => token.slice(0, token.length / 2);
