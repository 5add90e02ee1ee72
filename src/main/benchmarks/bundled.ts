// The benchmark files that ship with the app.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from '../../../bin/setup/tools-folder.js';
import { type BenchmarkDefinition, benchmarkFileSchema } from '../../shared/benchmark-file';
import { readBenchmarkFile } from '../datasets/benchmark-file';
import { bundledPath } from '../formats/bundled';
import { hashOf } from '../formats/hash';
import { diskFile } from '../formats/source';
import { writeWhole } from '../formats/write';

/** Parsing their YAML would take a quarter of every command's start, so the result is kept in the user's cache. */
export function bundledDefinitions(): BenchmarkDefinition[] {
  const folder = bundledPath('configs/benchmarks');
  const files = readdirSync(folder)
    .sort()
    .map((name) => diskFile(join(folder, name)));
  const kept = join(cacheFolder(), 'framejudge-benchmarks', `${hashOf(files.map((file) => file.text()))}.json`);
  try {
    return benchmarkFileSchema.array().parse(JSON.parse(readFileSync(kept, 'utf8')));
  } catch {
    // Not kept yet.
  }
  const definitions = files.map(readBenchmarkFile);
  try {
    writeWhole(kept, JSON.stringify(definitions), { flush: false });
  } catch {
    // With no cache, each start parses them.
  }
  return definitions;
}
