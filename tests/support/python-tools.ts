// The real datasets, lmms-eval and VLMEvalKit, for the tests that are asked for by naming a Python that has them.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { scratch } from './files';

/** With `pip install datasets lmms-eval decord 'filelock<4'`, and with `pip install ms-vlmeval`. */
export const { FRAMEJUDGE_LMMS_PYTHON: LMMS_PYTHON = '', FRAMEJUDGE_VLMEVAL_PYTHON: VLMEVAL_PYTHON = '' } = process.env;

export async function runPython(python: string, args: string[], env: Record<string, string> = {}): Promise<string> {
  const offline = { HF_HOME: scratch(), HF_HUB_OFFLINE: '1', HF_DATASETS_OFFLINE: '1', PYTHONUTF8: '1' };
  const options = { cwd: scratch(), env: { ...process.env, ...offline, ...env }, maxBuffer: 2 ** 26 };
  const { stdout, stderr } = await promisify(execFile)(python, args, options);
  return `${stderr}\n${stdout}`;
}

/** What the script prints last, as JSON. */
export const pythonJson = async (python: string, script: string, args: string[], env?: Record<string, string>) =>
  JSON.parse((await runPython(python, ['-c', script, ...args], env)).trim().split('\n').at(-1) as string);
