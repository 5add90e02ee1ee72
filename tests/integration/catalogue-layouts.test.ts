// Each benchmark of the catalogue, in its published layout.
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { reportSheet } from '../../src/shared/stats/sheet';
import { LAYOUTS, obey, onDisk } from '../support/catalogue';
import { readJson, readLines, scratch } from '../support/files';
import { openWorkspace } from '../support/workspace';

/** To two decimals, as the figures here are written. */
const rounded = (value: unknown) =>
  JSON.parse(JSON.stringify(value), (_, member) => (typeof member === 'number' ? Number(member.toFixed(2)) : member));

test.each(LAYOUTS)('$id is recognised on disk, run and exported', async (layout) => {
  const { call, run } = await openWorkspace(obey);
  const { dataset } = await call('datasets.import', { path: onDisk(layout) });
  expect(dataset).toMatchObject({ benchmark: layout.id, items: layout.items, missing: 0 });
  const { id, overall } = await run({ dataset: dataset.name, frames: 2, reader: 'official' });
  expect(overall.failed).toBe(0);
  expect(reportSheet(await call('runs.report', { run: id }))).toMatchObject(layout.sheet);
  if (!layout.submission) return;
  const { files } = await call('runs.export', { run: id, format: 'submission', out: scratch() });
  const written = files.map((path) => [basename(path), path.endsWith('l') ? readLines(path) : readJson(path)]);
  expect(rounded(Object.fromEntries(written))).toMatchObject(rounded(layout.submission));
});
