// A digest of all the code that can move a score. Cached grades and totals are used only by a build with the same one.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';

const CACHES = /^import \{[^}]*\bderived(?:Stamp)?\b[^}]*\} from/m;
const GRADEBOOK = 'src/main/eval/gradebook.ts';
/** Grading reaches these through objects that it is handed, and not through imports. */
const HANDED_IN = ['src/main/benchmarks/registry.ts', 'src/main/store/calls.ts', 'src/main/store/labels.ts'];
/** A benchmark also brings the code that reads, edits and makes its questions. Grading that imports any of it counts it. */
const NOT_SCORING = /^src\/main\/(?:curation|datasets|engine|media|models|store|eval\/logs)\/|\/make\b/;
const IMPORT = /^(?:import|export) (?!type )(?:[^;']* from )?'([^']+)'|\bimport\('([^']+)'\)/gm;

/** The files in `root` and the packages that count. Those of any module that caches a figure do, with all that it imports. */
export function scoringCode(root) {
  const listed = (folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => `${folder}/${name.replaceAll('\\', '/')}`);
  const importsOf = (file) =>
    [...readFileSync(join(root, file), 'utf8').matchAll(IMPORT)].map(([, fixed, name = fixed]) => {
      if (!name.startsWith('.')) return name;
      const path = posix.join(posix.dirname(file), name);
      return [`${path}.ts`, `${path}/index.ts`].find((source) => existsSync(join(root, source))) ?? path;
    });
  const isSource = (name) => name.startsWith('src/') || name.startsWith('bin/');
  const reachedFrom = (files, follows = () => true) => {
    const reached = new Set(files);
    for (const file of reached)
      if (isSource(file)) for (const name of importsOf(file).filter(follows)) reached.add(name);
    return [...reached];
  };
  const caching = listed('src/main').filter(
    (file) => file.endsWith('.ts') && CACHES.test(readFileSync(join(root, file), 'utf8')),
  );
  const handedIn = reachedFrom(HANDED_IN, (name) => !NOT_SCORING.test(name));
  const all = [...new Set([...reachedFrom([GRADEBOOK, ...caching]), ...handedIn])];
  return {
    files: [...all.filter(isSource), ...listed('configs/benchmarks')].sort(),
    packages: all.filter((name) => !isSource(name) && !name.startsWith('node:')).sort(),
  };
}

export function scoringDigest(root) {
  const { files, packages } = scoringCode(root);
  const locked = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8')).packages;
  const hash = createHash('sha256');
  for (const file of files) hash.update(file).update(readFileSync(join(root, file)));
  for (const name of packages) hash.update(`${locked[`node_modules/${/^(?:@[^/]+\/)?[^/]+/.exec(name)}`]?.version}`);
  return hash.digest('hex');
}
