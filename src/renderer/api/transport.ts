// The page's way to the core: the preload's bridge on the desktop, HTTP in a browser.
import type { ApiEvent, Call } from '../../shared/api';
import { type DesktopBridge, type FolderListing, readKeyOf } from '../../shared/bridge';
import { AppError, fromResult, type Result } from '../../shared/errors';

export const desktop = (window as { framejudge?: DesktopBridge }).framejudge;

// Local storage belongs to one port, unlike a cookie, and serves a reload and other tabs.
const givenToken = new URLSearchParams(location.search).get('token');
if (givenToken) {
  localStorage.setItem('token', givenToken);
  history.replaceState(null, '', location.pathname + location.hash);
}
const token = () => localStorage.getItem('token') ?? '';

/** The address from which a video or img element, or an event stream, can read `path`. */
export const readAddress = (path: string): string =>
  desktop ? path : `${path}${path.includes('?') ? '&' : '?'}key=${readKeyOf(token())}`;

async function request<T>(url: string, init?: RequestInit): Promise<Result<T>> {
  const headers = { 'content-type': 'application/json', authorization: `Bearer ${token()}` };
  const response = await fetch(url, { ...init, headers }).catch(() => {
    throw new AppError(
      'internal',
      'FrameJudge is no longer running. Start it again, and open the address that it prints.',
    );
  });
  if (!response.ok) throw new AppError('internal', await response.text());
  return response.json();
}

export const call = (async (method: string, input: unknown) => {
  const overHttp = () => request(`/api/${method}`, { method: 'POST', body: JSON.stringify(input) });
  return fromResult(await (desktop ? desktop.call(method, input) : overHttp()));
}) as Call;

export async function listFolder(path: string): Promise<FolderListing> {
  return fromResult(await request<FolderListing>(`/folders?path=${encodeURIComponent(path)}`));
}

export function onEvent(listener: (event: ApiEvent) => void): void {
  if (desktop) desktop.onEvent(listener);
  else new EventSource(readAddress('/events')).onmessage = ({ data }) => listener(JSON.parse(data));
}
