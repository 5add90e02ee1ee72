// A file that does not settle how it is to be read is refused. Here the user is asked, and the work is done again.
import { create } from 'zustand';
import { messageOf } from '../../shared/errors';
import type { Finding } from '../../shared/items';
import { choiceAskedBy } from '../../shared/read-options';
import { call } from '../api/transport';

export interface ChoiceRequest {
  path: string;
  choice: 'encoding' | 'answerIs';
  /** What was chosen for this file before. */
  earlier?: string;
}

export const useChoiceRequest = create<{ open?: ChoiceRequest & { resolve(chosen: boolean): void } }>(() => ({}));

/** False if the user cancels. */
export const askChoice = (request: ChoiceRequest): Promise<boolean> =>
  new Promise((resolve) => useChoiceRequest.setState({ open: { ...request, resolve } }));

/** Settles what `faults` ask, and takes out those that needed nothing more. True if the work is to be done again. */
async function settle(faults: (Finding | string)[]): Promise<boolean> {
  for (const fault of [...faults]) {
    const asked = choiceAskedBy(typeof fault === 'string' ? fault : fault.message);
    if (!asked) continue;
    if (!(await askChoice(asked))) return false;
    // Subtitles are only read later.
    if (typeof fault === 'string' || fault.rule !== 'encoding') return true;
    faults.splice(faults.indexOf(fault), 1);
  }
  return false;
}

/** Runs `work`, which reads `path`. Earlier choices for it are shown again, so that a wrong one can be changed. Undefined if the user cancels then. */
export async function readingFile<T>(
  path: string,
  work: () => Promise<T>,
  faultsOf: (report: T) => (Finding | string)[],
): Promise<T | undefined> {
  for (const [choice, earlier] of Object.entries(await call('files.choices', { path })))
    if (earlier && !(await askChoice({ path, choice: choice as ChoiceRequest['choice'], earlier }))) return undefined;
  for (;;) {
    try {
      const report = await work();
      if (!(await settle(faultsOf(report)))) return report;
    } catch (error) {
      if (!(await settle([messageOf(error)]))) throw error;
    }
  }
}
