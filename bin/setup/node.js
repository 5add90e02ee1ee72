import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { delimiter, dirname } from 'node:path';
import { ALLOCATOR, unsetAllocator } from './allocator.js';
import { installedTool, installFromConda, installTool, inTools, npm, SetupError, say, windows } from './shell.js';

const BINARIES = ['bin/node', 'node.exe', 'node_modules/node/bin/node', 'node_modules/node/bin/node.exe'];

const LONG_COMMANDS = ['run', 'resume', 'serve'];

export function nodeIsAtLeast(major, minor) {
  const [own, ownMinor] = process.versions.node.split('.').map(Number);
  return own > major || (own === major && ownMinor >= minor);
}

/** better-sqlite3 13 crashes the process before 22.14, and system certificates need 22.15, so this comes before any native import. */
const nodeIsRecent = () => nodeIsAtLeast(22, 15);

function ownNode() {
  if (!installedTool('node', BINARIES)) {
    say(
      `Node ${process.versions.node} is too old; Node 24 goes into ${inTools()}, and the system's own is left as it is`,
    );
    installFromConda('node', 'nodejs=24') ||
      installTool('node', (prefix) => npm(['install', '--no-save', '--prefix', prefix, 'node@24']));
  }
  const binary = installedTool('node', BINARIES);
  if (!binary)
    throw new SetupError(
      'Node 24 could not be fetched. Install Node 22.15 or later from https://nodejs.org and try again.',
    );
  return binary;
}

function relaunch(binary) {
  const env = { ...ALLOCATOR, ...process.env, FRAMEJUDGE_RELAUNCHED: '1' };
  const pathName = Object.keys(env).find((key) => key.toUpperCase() === 'PATH') ?? 'PATH';
  env[pathName] = dirname(binary) + delimiter + (env[pathName] ?? '');
  const child = spawn(binary, process.argv.slice(1), { env, stdio: ['inherit', 'inherit', 'inherit', 'ipc'] });
  // A Windows console sends Ctrl+C to the child itself, and kill() there would end it without warning.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => windows || child.kill(signal));
  return new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('exit', (code, signal) => resolve(code ?? 128 + constants.signals[signal]));
  });
}

/** `kill -9` on the launcher must not leave a run spending money behind it. */
function dieWithLauncher() {
  if (!process.env.FRAMEJUDGE_RELAUNCHED) return;
  delete process.env.FRAMEJUDGE_RELAUNCHED;
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  process.channel?.unref();
}

/** Starts a long command again in the same process with `ALLOCATOR` set. */
function tuneAllocator() {
  const isLong = process.argv.some((arg) => LONG_COMMANDS.includes(arg));
  // A channel to a parent would not outlast the new start.
  const canRestart = process.platform === 'linux' && process.execve && !process.versions.electron && !process.channel;
  if (isLong && canRestart && process.env.MALLOC_MMAP_THRESHOLD_ === undefined) {
    const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
    process.execve(process.execPath, command, { ...ALLOCATOR, ...process.env });
  }
  unsetAllocator();
}

/** Calls `main` on a recent Node, starting this script again on one if need be. `main` returns the exit status. */
export async function onCurrentNode(main, willDo = nodeIsRecent) {
  try {
    dieWithLauncher();
    if (nodeIsRecent()) tuneAllocator();
    process.exitCode = willDo() ? await main() : await relaunch(ownNode());
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    say(error.message);
    process.exitCode = 2;
  }
}
