// The ffmpeg that goes into the packaged app. It must run where nothing is installed, and be free to pass on.
import { spawnSync } from 'node:child_process';
import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { installFfmpeg, ownFfmpeg, STATIC_FFMPEG } from '../setup/ffmpeg.js';
import { readJson, SetupError, say, windows } from '../setup/shell.js';

const GLIBC = /^(?:lib(?:c|m|mvec|dl|pthread|rt|resolv|util|anl)|ld-linux[\w-]*)\.so/;
const MACOS = /^\/(?:usr\/lib|System)\//;

const output = (command, args, env) => spawnSync(command, args, { env, encoding: 'utf8' }).stdout ?? '';
const libraryFolder = (binary) => resolve(binary, '../../lib');

/** The libraries that `binary` loads, less those that every system of this kind has. */
function librariesOf(binary) {
  if (windows) return [];
  if (process.platform !== 'darwin') {
    const listed = output('ldd', [binary], { PATH: '/usr/bin:/bin' }).matchAll(/^\s*(\S+) => (.+?)(?: \(0x\w+\))?$/gm);
    return [...listed]
      .filter(([, name]) => !GLIBC.test(basename(name)))
      .map(([, name, path]) => (path === 'not found' ? name : resolve(path)));
  }
  // otool lists only what a file names itself. A Set's loop also visits what is added on the way.
  const found = new Set([binary]);
  for (const file of found) {
    for (const [, name] of output('otool', ['-L', file]).matchAll(/^\t(.+) \(compatibility/gm))
      if (!MACOS.test(name)) found.add(name.replace('@rpath', libraryFolder(binary)));
  }
  return [...found].slice(1);
}

function copy(from, to) {
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(from, to, constants.COPYFILE_FICLONE);
}

/** For a conda build: the packages that the copied files came from. Each holds its licence and its recipe. */
function condaPackages(binary, libraries) {
  const records = resolve(binary, '../../conda-meta');
  if (!existsSync(records)) return [];
  const copied = new Set(['bin/ffmpeg', ...libraries.map((name) => `lib/${name}`)]);
  return readdirSync(records)
    .filter((name) => name.endsWith('.json'))
    .map((name) => readJson(join(records, name)))
    .filter(({ files }) => files.some((file) => copied.has(file)))
    .map(({ name, version, build, license }) => `${name} ${version} (${build}): ${license}`);
}

/** Copies `source` and its libraries into `folder`, and tries the copy. Returns what is wrong with it, if anything. */
function tryStaging(source, folder) {
  rmSync(folder, { recursive: true, force: true });
  if (!existsSync(source)) return 'is not there';
  const binary = realpathSync(source);
  const foreign = (program) => librariesOf(program).find((path) => !path.startsWith(libraryFolder(program) + sep));
  const needs = (library) => library && `needs ${library}, which other machines may lack`;
  if (foreign(binary)) return needs(foreign(binary));

  const staged = join(folder, 'bin', windows ? 'ffmpeg.exe' : 'ffmpeg');
  const libraries = librariesOf(binary).map((path) => relative(libraryFolder(binary), path));
  copy(binary, staged);
  for (const name of libraries) copy(join(libraryFolder(binary), name), join(libraryFolder(staged), name));
  if (foreign(staged)) return needs(foreign(staged));

  const ask = (flag) => output(staged, [flag], { PATH: '' });
  const version = ask('-version');
  if (!version.startsWith('ffmpeg version')) return 'does not run when it is copied elsewhere';
  if (version.includes('--enable-nonfree')) return 'was built with --enable-nonfree, so it may not be passed on';
  if (!ask('-encoders').includes('libx264')) return 'lacks libx264';

  const packages = condaPackages(binary, libraries);
  const origin = packages.length ? ['It is made of these conda-forge packages:', ...packages, ''] : [];
  writeFileSync(join(folder, 'BUILD.txt'), [version, ask('-L'), ...origin].join('\n'));
  // ffmpeg-static saves its builder's notes beside the binary.
  for (const note of ['README', 'LICENSE'])
    if (existsSync(`${binary}.${note}`)) copy(`${binary}.${note}`, join(folder, `${note}.txt`));
  return undefined;
}

/** Fills `folder` from FRAMEJUDGE_FFMPEG alone if that is set; else from ffmpeg-static, or else from conda-forge. */
export function stageFfmpeg(folder, given = process.env.FRAMEJUDGE_FFMPEG) {
  const fromConda = () => ownFfmpeg() ?? (installFfmpeg() && ownFfmpeg());
  const faults = [];
  for (const find of given ? [() => given] : [() => STATIC_FFMPEG, fromConda]) {
    const source = find();
    const fault = source ? tryStaging(source, folder) : 'could not be fetched (that needs micromamba or conda)';
    if (!fault) return say(`packaging ${source}`);
    faults.push(`  ${source || 'conda-forge’s build'} ${fault}.`);
  }
  rmSync(folder, { recursive: true, force: true });
  throw new SetupError(
    `There is no ffmpeg fit to go into the app:\n${faults.join('\n')}\nSet FRAMEJUDGE_FFMPEG to a static GPL build, 5.1 or later, that has libx264.`,
  );
}
