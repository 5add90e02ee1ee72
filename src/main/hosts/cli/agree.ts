// Asks before a download. Off a terminal, only --yes agrees.
import { createInterface } from 'node:readline/promises';
import { Option } from 'commander';
import { AppError } from '../../../shared/errors';

export interface Terminal {
  note(text: string): void;
}

export const yesOption = (): Option => new Option('-y, --yes', 'agree to what must be downloaded first');

/** Shows `text`, and throws unless the user agrees. */
export async function agree(session: Terminal, yes: boolean | undefined, text: string): Promise<void> {
  if (!yes && !(process.stdin.isTTY && process.stderr.isTTY))
    throw new AppError('input', `${text} Give --yes to agree.`).coded('needs-download');
  session.note(text);
  if (yes) return;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question('Go on? [Y/n] ').catch(() => 'no');
  terminal.close();
  if (!/^(?:y|yes|)$/i.test(answer.trim())) throw new AppError('cancelled', 'Nothing was downloaded.');
}

/** Makes a call that may need a download. If it does, makes it again once the user has agreed. */
export async function agreeing<T>(
  session: Terminal,
  yes: boolean | undefined,
  call: (download?: true) => Promise<T>,
): Promise<T> {
  try {
    return await call();
  } catch (error) {
    if (!(error instanceof AppError && error.code === 'needs-download')) throw error;
    await agree(session, yes, error.confirmation?.text ?? error.message);
  }
  return call(true);
}
