// Answers the page's requests for itself and for media. Both the desktop scheme and the web host mount this.
import { createReadStream } from 'node:fs';
import { extname } from 'node:path';
import { Readable } from 'node:stream';
import { toErrorData } from '../../shared/errors';
import { bundledPath } from '../formats/bundled';
import { statOf } from '../formats/source';
import type { MediaBody } from './media-files';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

const HEADERS = {
  // Inline styles are allowed for the plots, which carry their own. Nothing may load from anywhere else.
  'content-security-policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-cache',
};

/** The bytes that a Range header asks for, both ends included. Undefined means all; null, that it cannot be met. */
export function parseRange(header: string | null, size: number): { start: number; end: number } | null | undefined {
  const [, from, to] = /^bytes=(\d*)-(\d*)$/.exec(header?.trim() ?? '') ?? [];
  if (!from && !to) return undefined;
  const start = from ? Number(from) : Math.max(0, size - Number(to));
  const end = from && to ? Math.min(Number(to), size - 1) : size - 1;
  return start <= end ? { start, end } : null;
}

function fileResponse(request: Request, path: string, type: string): Response {
  const stats = statOf(path);
  if (!stats?.isFile()) return new Response('Not found', { status: 404, headers: HEADERS });
  const range = parseRange(request.headers.get('range'), stats.size);
  if (range === null)
    return new Response(null, { status: 416, headers: { ...HEADERS, 'content-range': `bytes */${stats.size}` } });
  const headers = {
    ...HEADERS,
    'content-type': type,
    'accept-ranges': 'bytes',
    'content-length': String(range ? range.end - range.start + 1 : stats.size),
    ...(range && { 'content-range': `bytes ${range.start}-${range.end}/${stats.size}` }),
  };
  const body = request.method === 'HEAD' ? null : (Readable.toWeb(createReadStream(path, range)) as ReadableStream);
  return new Response(body, { status: range ? 206 : 200, headers });
}

export async function answerPage(
  request: Request,
  resolveMedia: (pathname: string) => Promise<MediaBody>,
): Promise<Response> {
  const { pathname } = new URL(request.url);
  if (request.method !== 'GET' && request.method !== 'HEAD') return new Response('Method not allowed', { status: 405 });
  if (!pathname.startsWith('/media/')) {
    const name = /^\/assets\/[\w-][\w.-]*$/.test(pathname) ? pathname : pathname === '/' ? 'index.html' : undefined;
    return name
      ? fileResponse(request, bundledPath('out/renderer', name), TYPES[extname(name)] ?? 'application/octet-stream')
      : new Response('Not found', { status: 404 });
  }
  try {
    const body = await resolveMedia(pathname);
    if ('path' in body) return fileResponse(request, body.path, body.type);
    return new Response(body.bytes, { headers: { ...HEADERS, 'content-type': body.type } });
  } catch (error) {
    const { kind, message } = toErrorData(error);
    return new Response(message, {
      status: kind === 'internal' ? 500 : 404,
      headers: { ...HEADERS, 'content-type': 'text/plain; charset=utf-8' },
    });
  }
}
