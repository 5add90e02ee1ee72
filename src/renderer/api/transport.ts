// The page's way to the core: the preload's bridge on the desktop, HTTP in a browser.
import { create } from 'zustand';
import type { ApiEvent, Call } from '../../shared/api';
import { type DesktopBridge, type FolderListing, readKeyOf } from '../../shared/bridge';
import { AppError, type Confirmation, fromResult, type Result } from '../../shared/errors';

export const desktop = (window as { framejudge?: DesktopBridge }).framejudge;

// Local storage belongs to one port, unlike a cookie, and serves a reload and other tabs.
const givenToken = new URLSearchParams(location.search).get('token');
if (givenToken) {
  localStorage.setItem('token', givenToken);
  history.replaceState(null, '', location.pathname + location.hash);
}
const token = () => localStorage.getItem('token') ?? '';

/** Stands in for the core in a pack, whose page answers its own calls. */
export interface PageHost {
  call(method: string, input: object): Promise<unknown>;
  addressOf(path: string): string;
}

let pageHost: PageHost | undefined;

export function hostInPage(host: PageHost): void {
  pageHost = host;
}

/** The address from which a video or img element, or an event stream, can read `path`. */
export const readAddress = (path: string): string =>
  pageHost?.addressOf(path) ?? (desktop ? path : `${path}${path.includes('?') ? '&' : '?'}key=${readKeyOf(token())}`);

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

/** The user answered a confirmation with Cancel, so there is nothing to report. */
export class Declined extends AppError {
  constructor() {
    super('cancelled', 'Nothing was changed.');
  }
}

export const useConfirmation = create<{ open?: Confirmation & { resolve(input?: object): void } }>(() => ({}));

/** Gives the chosen answer's input, or nothing after Cancel. */
export const confirm = (question: Confirmation): Promise<object | undefined> =>
  new Promise((resolve) => useConfirmation.setState({ open: { ...question, resolve } }));

async function send(method: string, input: object): Promise<unknown> {
  if (pageHost) return pageHost.call(method, input);
  const body = JSON.stringify(input);
  // A draft's last change may be sent as the page closes. Browsers allow that up to 64 KB.
  const keepalive = method === 'drafts.set' && body.length < 16_000;
  const overHttp = () => request(`/api/${method}`, { method: 'POST', body, keepalive });
  const result = await (desktop ? desktop.call(method, input) : overHttp());
  if (!result.ok && result.error.code === 'needs-setup') {
    await send('models.setUp', { name: result.error.model });
    return send(method, input);
  }
  const confirmation = !result.ok && result.error.confirmation;
  if (!confirmation) return fromResult(result);
  const answer = await confirm(confirmation);
  if (!answer) throw new Declined();
  return send(method, { ...input, ...answer });
}

/** Where the core needs the user's word, they are asked, and the call is made again. */
export const call = send as Call;

export async function listFolder(path: string): Promise<FolderListing> {
  return fromResult(await request<FolderListing>(`/folders?path=${encodeURIComponent(path)}`));
}

export function onEvent(listener: (event: ApiEvent) => void): void {
  if (desktop) desktop.onEvent(listener);
  else new EventSource(readAddress('/events')).onmessage = ({ data }) => listener(JSON.parse(data));
}
