// The process that `startChild` starts. It lasts only as long as its channel to its parent.
import { unsetAllocator } from '../../../../bin/setup/allocator.js';
import { Core } from '../../api/core';
import { evaluate } from '../library/evaluate';
import { Link, type Message } from '../link';
import type { ChildSide, ParentSide } from './start';

unsetAllocator();
delete process.env.ELECTRON_RUN_AS_NODE;

const stop = new AbortController();
let core: Core | undefined;
let evaluation: ReturnType<typeof evaluate> | undefined;

const link: Link<ChildSide, ParentSide> = new Link<ChildSide, ParentSide>(
  {
    handle(paths, method, input) {
      if (!core) {
        core = new Core(paths);
        core.listen((event) => event.type === 'progress' && void link.call('event', event));
      }
      return core.handle(method, input);
    },
    evaluate(options) {
      const onSample = options.onSample && ((text: string) => void link.call('sample', text));
      evaluation = evaluate({ ...options, onSample, signal: stop.signal });
      return evaluation;
    },
    abort: async () => stop.abort(),
  },
  // A parent that has gone needs no answer.
  (message) => process.send?.(message, () => undefined),
);

process.on('message', (message) => void link.receive(message as Message));
// Ctrl+C reaches the parent too, and what happens then is the parent's to say.
process.on('SIGINT', () => undefined);
process.on('disconnect', () => {
  stop.abort();
  void Promise.allSettled([evaluation, core?.close()]).then(() => process.exit());
});
