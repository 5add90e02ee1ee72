// What the app reaches for, and a server that it has no business with.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { scratch, write } from './files';

/** With `env`, each Node process reports to `seen`, which gives the distinct lines in alphabetical order. */
export function watchNetwork() {
  const log = write(join(scratch(), 'network.log'), '');
  const hook = join(import.meta.dirname, 'network-watch.cjs');
  return {
    hook,
    env: {
      NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(hook)}`,
      FRAMEJUDGE_TEST_NETWORK_LOG: log,
    },
    seen: () => [...new Set(readFileSync(log, 'utf8').split('\n').filter(Boolean))].sort(),
  };
}

/** A second server on loopback, which keeps the path of each request. */
export async function startBystander(answer: RequestListener = (_, response) => response.writeHead(404).end()) {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url ?? '');
    answer(request, response);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    asked,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    stop: () => void server.close().closeAllConnections(),
  };
}
