// Keeps node_modules/ and out/ in step with the checkout.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { inRoot, npm, readJson, run, SetupError, say } from './shell.js';

function digest(names) {
  const hash = createHash('sha256');
  const add = (name) => {
    const path = inRoot(name);
    if (statSync(path).isDirectory()) for (const child of readdirSync(path).sort()) add(`${name}/${child}`);
    else hash.update(name).update(readFileSync(path));
  };
  names.forEach(add);
  return hash.digest('hex');
}

function whenStale(stamp, inputs, refresh) {
  const wanted = digest(inputs);
  if (existsSync(inRoot(stamp)) && readFileSync(inRoot(stamp), 'utf8') === wanted) return;
  refresh();
  writeFileSync(inRoot(stamp), wanted);
}

/** Runs a dependency's command on this Node, whatever `node` on PATH is. */
export function runPackage(name, args, options = { stdio: 'inherit' }) {
  const { bin } = readJson(inRoot('node_modules', name, 'package.json'));
  const script = typeof bin === 'string' ? bin : Object.values(bin)[0];
  return run(process.execPath, [inRoot('node_modules', name, script), ...args], options);
}

export function ensurePackages() {
  whenStale('node_modules/.framejudge-stamp', ['package-lock.json'], () => {
    say('installing packages');
    // With scripts, npm would run node-gyp on better-sqlite3, which ships built. That needs Python and a compiler.
    if (!npm(['ci', '--include=dev', '--ignore-scripts'])) {
      throw new SetupError(
        'npm could not install the packages. Check the connection and the messages above, then try again.',
      );
    }
    // The one script that is wanted. Where its download fails, another ffmpeg is found.
    npm(['rebuild', 'ffmpeg-static'], { stdio: 'ignore' });
  });
}

export function ensureBuild() {
  whenStale(
    'out/.framejudge-stamp',
    ['src', 'configs/benchmarks', 'bin/setup', 'electron.vite.config.ts', 'package-lock.json'],
    () => {
      say('building');
      if (!runPackage('electron-vite', ['build', '--logLevel', 'warn'], {}))
        throw new SetupError('The build failed; see above.');
    },
  );
}
