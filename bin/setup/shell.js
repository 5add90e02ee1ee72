import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = resolve(fileURLToPath(import.meta.url), '../../..');
export const windows = process.platform === 'win32';
export const inRoot = (...parts) => join(root, ...parts);

/** A failure that the user can mend; printed without a stack. */
export class SetupError extends Error {}

/** Set-up speaks on stderr only, so that `--json` output stays one JSON value on a first run too. */
export function say(text) {
  process.stderr.write(`framejudge: ${text}\n`);
}

export function run(command, args, options = {}) {
  return spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options }).status === 0;
}

export function npm(args) {
  const script = process.env.npm_execpath;
  if (script?.endsWith('npm-cli.js')) return run(process.execPath, [script, ...args]);
  return windows ? run(['npm', ...args.map((arg) => `"${arg}"`)].join(' '), [], { shell: true }) : run('npm', args);
}

export function onPath(name) {
  const file = windows ? `${name}.exe` : name;
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, file))
    .find(existsSync);
}

/** The first of `files` in `.tools/<name>`, if its install ran to the end. */
export function installedTool(name, files) {
  if (!existsSync(inRoot('.tools', name, '.complete'))) return undefined;
  return files.map((file) => inRoot('.tools', name, file)).find(existsSync);
}

/** Runs `install` on an empty `.tools/<name>`, so that an interrupted install is never taken for a whole one. */
export function installTool(name, install) {
  const prefix = inRoot('.tools', name);
  rmSync(prefix, { recursive: true, force: true });
  if (!install(prefix)) return false;
  writeFileSync(join(prefix, '.complete'), '');
  return true;
}

export function installFromConda(name, spec) {
  const conda = ['micromamba', 'mamba', 'conda'].map(onPath).find(Boolean);
  if (!conda) return false;
  say(`getting ${spec} from conda-forge into .tools/`);
  const cache = inRoot('.tools', `${name}-downloads`);
  const env = {
    ...process.env,
    CONDA_PKGS_DIRS: cache,
    MAMBA_ROOT_PREFIX: cache,
    CONDA_REGISTER_ENVS: 'false',
    MAMBA_REGISTER_ENVS: 'false',
  };
  const done = installTool(name, (prefix) =>
    run(conda, ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', spec], { env }),
  );
  rmSync(cache, { recursive: true, force: true });
  return done;
}
