// Serves the app on loopback, to the one browser that has this launch's token.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createAdaptorServer } from '@hono/node-server';
import { Hono, type MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { streamSSE } from 'hono/streaming';
import { AppError, toResult } from '../../../shared/errors';
import type { Core } from '../../api/core';
import { answerPage } from '../../api/pages';
import { listFolder } from './folders';

/** Any port, since an ssh tunnel may arrive from another. A foreign name means DNS rebinding. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::(\d+))?$/;

function guard(token: string): MiddlewareHandler {
  const isToken = (given = '') =>
    Buffer.byteLength(given) === token.length && timingSafeEqual(Buffer.from(given), Buffer.from(token));
  return async (context, next) => {
    const host = LOOPBACK_HOST.exec(context.req.header('host') ?? '');
    const origin = context.req.header('origin');
    // A page on another port of this machine is sent the cookie, and names no origin when it asks for a picture.
    const isEmbedded = context.req.path !== '/' && /-site$/.test(context.req.header('sec-fetch-site') ?? '');
    if (!host || isEmbedded || (origin !== undefined && origin !== `http://${host[0]}`))
      return context.text('This address only answers its own page.', 403);
    // Cookies are shared between ports, so each host names its own.
    const cookie = `framejudge-${host[1] ?? 80}`;
    if (context.req.path === '/' && isToken(context.req.query('token'))) {
      setCookie(context, cookie, token, { httpOnly: true, sameSite: 'Strict', path: '/' });
      return context.redirect('/');
    }
    if (isToken(getCookie(context, cookie)) || isToken(context.req.header('authorization')?.replace(/^Bearer /, '')))
      return next();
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
