// Each benchmark of the catalogue, in its published layout: on a loopback hub, and unpacked on disk.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { LAYOUTS, type Layout, obey, onDisk } from '../support/catalogue';
import { cliJson } from '../support/cli';
import { inParts, startHub, tarOf } from '../support/downloads';
import { readJson, readLines, scratch } from '../support/files';
import type { Files } from '../support/hub';
import { zipOf } from '../support/saving';
import { openWorkspace } from '../support/workspace';

/** To two decimals, as the figures here are written. */
const rounded = (value: unknown) =>
  JSON.parse(JSON.stringify(value), (_, member) => (typeof member === 'number' ? Number(member.toFixed(2)) : member));

async function publish({ hub: id, github, questions, loose, archives = {} }: Layout) {
  const hub = await startHub();
  const files: Files = { ...(!github && questions), ...loose };
  for (const [name, [, members]] of Object.entries(archives)) {
    const bytes = name.endsWith('.zip') ? zipOf(members) : await tarOf(members);
    Object.assign(files, name.endsWith('.') ? inParts(name, bytes, 3) : { [name]: bytes });
  }
  hub.serve(id, files);
  if (github) hub.serveOnGitHub(github, questions);
}

test.each(LAYOUTS)('`run $id` gives the headline, and the authors’ files', async (layout) => {
  await publish(layout);
  const { workspace } = await openWorkspace(obey);
  const out = scratch();
  const flags = ['--yes', '--frames', '2', '--reader', 'official', '--workspace', workspace, '--out', out];
  const { json, status, stderr } = await cliJson(['run', layout.id, ...flags]);
  expect(status, stderr).toBe(0);
  expect(json).toMatchObject({ benchmark: layout.id, ...layout.sheet });
  const written = readdirSync(out, { recursive: true, encoding: 'utf8' })
    .filter((name) => basename(name) in (layout.submission ?? {}))
    .map((name) => [basename(name), (name.endsWith('l') ? readLines : readJson)(join(out, name))]);
  expect(rounded(Object.fromEntries(written))).toMatchObject(layout.submission ?? {});
});

test('each is recognised unaided on disk, with all its media', async () => {
  const { call } = await openWorkspace();
  for (const layout of LAYOUTS)
    expect(await call('datasets.preview', { path: onDisk(layout) })).toMatchObject({
      benchmark: layout.id,
      items: layout.items,
      missing: 0,
    });
});
