import type { ApiEvent } from './api';
import type { Result } from './errors';

export interface PathRequest {
  title: string;
  kind: 'file' | 'folder';
}

/** All that the preload gives the page. */
export interface DesktopBridge {
  call(method: string, input: unknown): Promise<Result<unknown>>;
  onEvent(listener: (event: ApiEvent) => void): void;
  choosePath(request: PathRequest): Promise<string | null>;
  pathOf(droppedFile: unknown): string;
}

export const CHANNELS = {
  call: 'framejudge:call',
  event: 'framejudge:event',
  choosePath: 'framejudge:choose-path',
} as const;

/** The web host's answer to the page's folder browser. */
export interface FolderListing {
  path: string;
  parent: string | null;
  entries: { name: string; path: string; folder: boolean }[];
}
