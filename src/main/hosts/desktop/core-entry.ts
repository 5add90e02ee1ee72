// The core's utility process. SQLite, ffmpeg and sharp run here, where they cannot stall the window.

import { enableCompileCache, flushCompileCache } from 'node:module';
import { join } from 'node:path';
import type {} from 'electron';
import type { Core } from '../../api/core';
import { startSecondCore } from '../child/start';
import { Link } from '../link';
import type { CoreSide, MainSide } from './link';
import { adoptShellPath } from './shell-path';

/** This process is ended, and does not exit, so the compiled code is saved once the start is over. */
const SAVE_CODE_MS = 100;

const options = JSON.parse(process.argv.at(-1) ?? '{}');
enableCompileCache(join(options.workspace, '.desktop', 'core-code'));
adoptShellPath();
const api = await import('../../api/core');
setTimeout(flushCompileCache, SAVE_CODE_MS);

const core: Core = new api.Core({
  ...options,
  systemProxy: (url: string) => link.call('resolveProxy', url),
  vault: {
    obstacle: () => link.call('obstacle'),
    read: (id: string) => link.call('read', id),
    write: (id: string, key: string | null) => link.call('write', id, key),
  },
});
core.collectsBatches = true;
core.startSecond = startSecondCore;
const link = new Link<CoreSide, MainSide>(core, (message) => process.parentPort.postMessage(message));

process.parentPort.on('message', ({ data }) => void link.receive(data));
core.listen((event) => void link.call('event', event));
