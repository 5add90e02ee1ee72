// The process that is killed: a real core that makes the calls it is sent, and says when each begins and is acknowledged.
import { writeSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { Core } from '../../src/main/api/core';
import { Database } from '../../src/main/store/database';

export interface Orders {
  workspace: string;
  calls: [method: string, input: object][];
  /** Takes away transactions, to show that the checks notice. */
  sabotage?: boolean;
}

const { workspace, calls, sabotage } = (await json(process.stdin)) as Orders;
if (sabotage) Database.prototype.write = (work) => work();
const core = new Core({ workspace });
for (const [method, input] of calls) {
  writeSync(1, '(');
  await core.handle(method, input);
  writeSync(1, ')');
}
await core.close();
