import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { ROOT } from '../support/files';

// Nothing else notices when code that a benchmark imports has moved.
test.each(readdirSync(join(ROOT, 'bench')).filter((name) => name.endsWith('.ts')))('bench/%s builds', async (name) => {
  const built = build({
    root: ROOT,
    configFile: false,
    logLevel: 'silent',
    build: { ssr: `bench/${name}`, write: false },
  });
  await expect(built).resolves.toHaveProperty('output');
});
