// The page's way to the core: the preload's bridge on the desktop, HTTP in a browser.
import type { ApiEvent, Call } from '../../shared/api';
import type { DesktopBridge, FolderListing } from '../../shared/bridge';
import { AppError, fromResult, type Result } from '../../shared/errors';

export const desktop = (window as { framejudge?: DesktopBridge }).framejudge;

async function request<T>(url: string, init?: RequestInit): Promise<Result<T>> {
  const response = await fetch(url, init).catch(() => {
    throw new AppError(
      'internal',
      'FrameJudge is no longer running. Start it again, and open the address that it prints.',
    );
  });
  if (!response.ok) throw new AppError('internal', await response.text());
  return response.json();
}

export const call = (async (method: string, input: unknown) => {
  const overHttp = () =>
    request(`/api/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(input),
    });
  return fromResult(await (desktop ? desktop.call(method, input) : overHttp()));
}) as Call;

export async function listFolder(path: string): Promise<FolderListing> {
  return fromResult(await request<FolderListing>(`/folders?path=${encodeURIComponent(path)}`));
}

export function onEvent(listener: (event: ApiEvent) => void): void {
  if (desktop) desktop.onEvent(listener);
  else new EventSource('/events').onmessage = ({ data }) => listener(JSON.parse(data));
}
