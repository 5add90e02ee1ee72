// A file that is not UTF-8 is refused. Here the user is asked for its encoding, and the work is done again.
import { create } from 'zustand';
import { toErrorData } from '../../shared/errors';
import type { Finding } from '../../shared/items';
import { call } from '../api/transport';

export interface EncodingRequest {
  path: string;
  /** What was chosen for this file before. */
  earlier?: string;
}

export const useEncodingRequest = create<{ open?: EncodingRequest & { resolve(chosen: boolean): void } }>(() => ({}));

/** False if the user cancels. */
export const askEncoding = (request: EncodingRequest): Promise<boolean> =>
  new Promise((resolve) => useEncodingRequest.setState({ open: { ...request, resolve } }));

/** Asks about each file that `findings` could not decode, and takes out those that need nothing more. True if the work is to be done again. */
async function settle(findings: Finding[]): Promise<boolean> {
  for (const finding of [...findings]) {
    if (!finding.undecoded) continue;
    if (!(await askEncoding({ path: finding.undecoded }))) return false;
    // Subtitles are only read later.
    if (finding.rule !== 'encoding') return true;
    findings.splice(findings.indexOf(finding), 1);
  }
  return false;
}

/** Runs `work`, which reads `path`. An earlier encoding is shown again, so that a wrong one can be changed. Undefined if the user cancels then. */
export async function readingFile<T>(
  path: string,
  work: () => Promise<T>,
  findingsOf?: (report: T) => Finding[],
): Promise<T | undefined> {
  const { encoding: earlier } = await call('files.choices', { path });
  if (earlier && !(await askEncoding({ path, earlier }))) return undefined;
  for (;;) {
    try {
      const report = await work();
      if (!(await settle(findingsOf?.(report) ?? []))) return report;
    } catch (error) {
      const { undecoded } = toErrorData(error);
      if (!undecoded || !(await askEncoding({ path: undecoded }))) throw error;
    }
  }
}
