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

test('the linter refuses an import that points the wrong way, and no other', () => {
  const folder = scratch();
  for (const name of ['biome.json', '.gitignore']) cpSync(join(ROOT, name), join(folder, name));
  for (const [file, from] of IMPORTS) write(join(folder, file), `import { x } from '${from}';\nexport const y = x;\n`);
  const { stdout } = spawnSync(
    process.execPath,
    [join(ROOT, 'node_modules/@biomejs/biome/bin/biome'), 'lint', '--reporter=github', 'src'],
    { cwd: folder, encoding: 'utf8' },
  );
  const refused = [...stdout.matchAll(/noRestrictedImports,file=.*?(src[^,]+)/g)].map(([, file]) =>
    file?.replaceAll('\\', '/'),
  );
  expect(refused.sort()).toEqual(IMPORTS.flatMap(([file, , allowed]) => (allowed ? [] : file)).sort());
});
