// What every command needs for a model on this computer.
import { CHECKPOINT_PREFIX } from '../../../shared/local-models';
import { TASKS } from '../../../shared/tasks';
import type { Core } from '../../api/core';
import { parseCheckpoint } from '../../models/transformers/checkpoint';
import { agreeing, type Terminal } from './agree';

const MODEL_FLAGS = ['--model', '--judge-model', '--LMM-name'];

/** `--model hf:FOLDER` gets its whole path, so that its run can be resumed from any folder, and in the app. */
export function withWholeFolder(arg: string, index: number, args: string[]): string {
  const [, flag = args[index - 1] ?? '', name = ''] = /^(?:(--[\w-]+)=)?(.*)$/s.exec(arg) ?? [];
  const ref = MODEL_FLAGS.includes(flag) && name.startsWith(CHECKPOINT_PREFIX) && parseCheckpoint(name, '.');
  return ref && 'folder' in ref ? arg.slice(0, -name.length) + CHECKPOINT_PREFIX + ref.folder : arg;
}

/** A terminal shows the progress of any task. A log gets a line for each tenth. */
export async function setUpModel(session: Terminal & { core: Core; yes: boolean }, name: string, update?: boolean) {
  let shown = 0;
  const stop = session.core.listen((event) => {
    const tenths = event.type === 'progress' && event.work === 'setup' ? Math.floor(10 * event.share) : 0;
    if (tenths <= shown || process.stderr.isTTY) return;
    shown = tenths;
    session.note(`${TASKS.setup.doing}: ${10 * tenths}%`);
  });
  return agreeing(session, session.yes, (download) =>
    session.core.call('models.setUp', { name, download, update }),
  ).finally(stop);
}
