// The core's utility process. SQLite, ffmpeg and sharp run here, where they cannot stall the window.
import type {} from 'electron';
import { Core } from '../../api/core';
import { type CoreSide, Link, type MainSide } from './link';

const core: Core = new Core({
  ...JSON.parse(process.argv.at(-1) ?? '{}'),
  vault: {
    obstacle: () => link.call('obstacle'),
    read: (id: string) => link.call('read', id),
    write: (id: string, key: string | null) => link.call('write', id, key),
  },
});
const link = new Link<CoreSide, MainSide>(core, (message) => process.parentPort.postMessage(message));

process.parentPort.on('message', ({ data }) => void link.receive(data));
core.listen((event) => void link.call('event', event));
