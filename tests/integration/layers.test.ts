import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratch, write } from '../support/files';

const IMPORTS: [file: string, from: string, allowed: boolean][] = [
  ['src/main/store/a.ts', '../engine/engine', false],
  ['src/main/models/builtin/a.ts', '../../benchmarks/registry', false],
  ['src/main/engine/a.ts', '../benchmarks/registry', false],
  ['src/main/store/b.ts', '../arena/import', false],
  ['src/main/store/c.ts', '../../shared/arena/types', true],
  ['src/main/benchmarks/a.ts', '../api/core', false],
  ['src/main/eval/a.ts', '../benchmarks/tempcompass/index', false],
  ['src/main/datasets/a.ts', '../eval/grade', false],
  ['src/main/curation/make/a.ts', '../../benchmarks/tempcompass/items', false],
  ['src/main/curation/a.ts', '../benchmarks/registry', false],
  ['src/main/curation/b.ts', '../../shared/benchmarks/streamgaze', false],
  ['src/main/curation/c.ts', '../../shared/benchmarks/registry', true],
  ['src/main/arena/a.ts', '../benchmarks/videoautobench/read', false],
  ['src/main/benchmarks/tempcompass/a.ts', '../../curation/benchmark', true],
  ['src/renderer/screens/a.ts', '../benchmarks/streamgaze/views', false],
  ['src/renderer/screens/b.ts', '../../shared/benchmarks/tempcompass', false],
  ['src/renderer/screens/c.ts', '../benchmarks/registry', true],
  ['src/renderer/benchmarks/tempcompass/a.ts', '../../../shared/benchmarks/tempcompass', true],
  ['src/main/api/a.ts', '../hosts/web/server', false],
  ['src/main/hosts/cli/a.ts', 'electron', false],
  ['src/shared/a.ts', '../main/store/store', false],
  ['src/shared/b.ts', 'node:fs', false],
  ['src/renderer/a.ts', '../main/api/core', false],
  ['src/renderer/b.ts', '../shared/api', true],
  ['src/main/hosts/desktop/a.ts', 'electron', true],
  ['src/main/api/b.ts', '../engine/engine', true],
];

/** The files in which `rule` finds a fault, with this project's settings. */
function refusedBy(rule: string, files: [file: string, content: string][]): (string | undefined)[] {
  const folder = scratch();
  for (const name of ['biome.json', '.gitignore']) cpSync(join(ROOT, name), join(folder, name));
  for (const [file, content] of files) write(join(folder, file), content);
  const { stdout } = spawnSync(
    process.execPath,
    [join(ROOT, 'node_modules/@biomejs/biome/bin/biome'), 'lint', '--reporter=github', 'src'],
    { cwd: folder, encoding: 'utf8' },
  );
  const found = [...stdout.matchAll(new RegExp(`${rule},file=.*?(src[^,]+)`, 'g'))];
  return found.map(([, file]) => file?.replaceAll('\\', '/')).sort();
}

test('the linter refuses an import that points the wrong way, and no other', () => {
  const files = IMPORTS.map(([file, from]): [string, string] => [
    file,
    `import { x } from '${from}';\nexport const y = x;\n`,
  ]);
  expect(refusedBy('noRestrictedImports', files)).toEqual(
    IMPORTS.flatMap(([file, , allowed]) => (allowed ? [] : file)).sort(),
  );
});

test('the linter refuses a cycle, even one of types alone', () => {
  const refused = refusedBy('noImportCycles', [
    ['src/shared/a.ts', "import type { B } from './b';\nexport type A = B[];\n"],
    ['src/shared/b.ts', "import type { A } from './a';\nexport type B = { a?: A };\n"],
  ]);
  expect(refused).toEqual(['src/shared/a.ts', 'src/shared/b.ts']);
});
