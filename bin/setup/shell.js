import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { toolsFolder } from './tools-folder.js';

export const root = resolve(fileURLToPath(import.meta.url), '../../..');
export const windows = process.platform === 'win32';
export const inRoot = (...parts) => join(root, ...parts);
export const inTools = (...parts) => join(toolsFolder(root), ...parts);
export const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** A failure that the user can mend; printed without a stack. */
export class SetupError extends Error {}

/** Set-up speaks on stderr only, so that `--json` output stays one JSON value on a first run too. */
export function say(text) {
  process.stderr.write(`framejudge: ${text}\n`);
}

export function run(command, args, options = {}) {
  return spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options }).status === 0;
}

/** An npm that started this script hands on its flags, and these would send an install elsewhere or leave parts out. */
const HANDED_ON = /^npm_config_(global|location|(local_|global_)?prefix|dry_run|json|omit|only|production)$/i;

export function npm(args, more = {}) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !HANDED_ON.test(name)));
  const options = { env, ...more };
  const all = [...args, '--no-audit', '--no-fund', '--loglevel=error'];
  const script = process.env.npm_execpath;
  if (script?.endsWith('npm-cli.js')) return run(process.execPath, [script, ...all], options);
  if (!windows) return run('npm', all, options);
  return run(['npm', ...all.map((arg) => `"${arg}"`)].join(' '), [], { ...options, shell: true });
}

export function onPath(name) {
  const file = windows ? `${name}.exe` : name;
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, file))
    .find(existsSync);
}

/** The first of `files` in the tool's folder, if its install ran to the end. */
export function installedTool(name, files) {
  if (!existsSync(inTools(name, '.complete'))) return undefined;
  return files.map((file) => inTools(name, file)).find(existsSync);
}

/** Runs `install` on the tool's emptied folder, so that an interrupted install is never taken for a whole one. */
export function installTool(name, install) {
  const prefix = inTools(name);
  try {
    mkdirSync(inTools(), { recursive: true });
    accessSync(inTools(), constants.W_OK);
    rmSync(prefix, { recursive: true, force: true });
  } catch (error) {
    say(`${inTools()} cannot be written to (${error.code}), so ${name} cannot go there`);
    return false;
  }
  if (!install(prefix)) return false;
  writeFileSync(join(prefix, '.complete'), '');
  return true;
}

export function installFromConda(name, spec) {
  const conda = ['micromamba', 'mamba', 'conda'].map(onPath).find(Boolean);
  if (!conda) return false;
  say(`getting ${spec} from conda-forge into ${inTools()}`);
  const cache = inTools(`${name}-downloads`);
  const env = {
    ...process.env,
    CONDA_PKGS_DIRS: cache,
    MAMBA_ROOT_PREFIX: cache,
    CONDA_REGISTER_ENVS: 'false',
    MAMBA_REGISTER_ENVS: 'false',
  };
  return installTool(name, (prefix) => {
    const done = run(conda, ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', spec], {
      env,
    });
    rmSync(cache, { recursive: true, force: true });
    return done;
  });
}
