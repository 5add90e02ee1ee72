// Serves the app on loopback, to the one browser that has this launch's token.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createAdaptorServer } from '@hono/node-server';
import { Hono, type HonoRequest, type MiddlewareHandler } from 'hono';
import { streamSSE } from 'hono/streaming';
import { readKeyOf } from '../../../shared/bridge';
import { AppError, toResult } from '../../../shared/errors';
import type { Core } from '../../api/core';
import { answerPage } from '../../api/pages';
import { listFolder } from './folders';

/** Any port, since an ssh tunnel may arrive from another. A foreign name means DNS rebinding. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/;

const matches = (secret: string, given = ''): boolean =>
  Buffer.byteLength(given) === secret.length && timingSafeEqual(Buffer.from(given), Buffer.from(secret));

/** No cookie is set or read, since a browser sends a cookie to every port of the host. */
function isAllowed(request: HonoRequest, token: string): boolean {
  const { path } = request;
  // The page and its assets hold no data, and must load before the page can send the token that it has stored.
  if (path === '/') return matches(token, request.query('token') ?? token);
  if (path.startsWith('/assets/')) return true;
  const takesReadKey = path === '/events' || path.startsWith('/media/');
  if (takesReadKey && matches(readKeyOf(token), request.query('key'))) return true;
  return matches(token, request.header('authorization')?.replace(/^Bearer /, ''));
}

function guard(token: string): MiddlewareHandler {
  return async (context, next) => {
    const host = context.req.header('host') ?? '';
    const origin = context.req.header('origin');
    // Another page names no origin when it asks for a picture or a script.
    const isEmbedded = context.req.path !== '/' && /-site$/.test(context.req.header('sec-fetch-site') ?? '');
    if (!LOOPBACK_HOST.test(host) || isEmbedded || (origin !== undefined && origin !== `http://${host}`))
      return context.text('This address only answers its own page.', 403);
    if (isAllowed(context.req, token)) return next();
    return context.text('Open the whole address that FrameJudge printed when it started, with its token.', 401);
  };
}

function routes(core: Core, token: string): Hono {
  return new Hono()
    .use(guard(token))
    .post('/api/:method', async (context) => {
      const input = await context.req.json().catch(() => undefined);
      return context.json(await toResult(() => core.handle(context.req.param('method'), input)));
    })
    .get('/folders', async (context) =>
      context.json(await toResult(() => listFolder(context.req.query('path') ?? '.'))),
    )
    .get('/events', (context) =>
      streamSSE(context, async (stream) => {
        const stop = core.listen((event) => void stream.writeSSE({ data: JSON.stringify(event) }));
        await stream.write(': open\n\n');
        await new Promise<void>((resolve) => stream.onAbort(resolve));
        stop();
      }),
    )
    .all('*', (context) => answerPage(context.req.raw, (pathname) => core.media(pathname)));
}

export async function startWebHost(core: Core, port: number): Promise<{ url: string; close(): void }> {
  const token = randomBytes(24).toString('hex');
  const server = createAdaptorServer({ fetch: routes(core, token).fetch, overrideGlobalObjects: false }) as Server;
  await new Promise<void>((resolve, reject) => {
    server.once('error', (error) =>
      reject(new AppError('input', `Port ${port} cannot be used (${error.message}). Choose another with --port.`)),
    );
    server.listen(port, '127.0.0.1', resolve);
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
    close: () => void server.close().closeAllConnections(),
  };
}
