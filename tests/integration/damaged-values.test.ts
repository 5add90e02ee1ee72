// A sound SQLite file in which one JSON value is not what FrameJudge wrote.
import { expect, test } from 'vitest';
import { itemOf } from '../../src/main/store/items';
import type { Call } from '../../src/shared/api';
import { scratch } from '../support/files';
import { releasedWorkspace, withDatabase } from '../support/fixtures';
import { coreOn } from '../support/workspace';

type Read = (call: Call) => Promise<unknown>;
const item: Read = (call) => call('datasets.item', { dataset: 'fx', item: 'choice' });
const report: Read = (call) => call('runs.report', { run: 1 });
const card: Read = (call) => call('release.list', { dataset: 'fx' });

function damage(sql: string, fixture = 'format-6') {
  const workspace = releasedWorkspace(fixture, scratch(), true);
  withDatabase(workspace, (db) => db.exec(sql));
  return coreOn(workspace).call;
}

test.each<[string, Read, string]>([
  [
    "UPDATE item_revisions SET data = json_set(data, '$.options[1].text', 7) WHERE item_id = 'choice'",
    item,
    'table item_revisions, item "choice", revision 1, column data: options.1.text is wrong',
  ],
  ["UPDATE media SET info = '[]' WHERE dataset_id = 1", item, 'column info: its value is wrong'],
  ["UPDATE runs SET settings = '{' WHERE id = 1", report, 'table runs, row 1, column settings: it is not JSON'],
  ["UPDATE runs SET judge = '{}' WHERE id = 1", report, 'table runs, row 1, column judge: name is wrong'],
  ["UPDATE calls SET reply = '{}' WHERE id = 2", report, 'table calls, row 2, column reply: text is wrong'],
  // SQLite itself parses this one.
  ["UPDATE calls SET media = '[{' WHERE id = 2", report, 'table calls, row 2, column media: it is not JSON'],
  ["UPDATE releases SET card = 'null'", card, 'table releases, row 1, column card'],
  [
    "INSERT INTO drafts VALUES ('ann', 'note', NULL, '')",
    (call) => call('drafts.list', { person: 'ann' }),
    'table drafts, draft "note", column value: it is not JSON',
  ],
])('after %s, the error says where', async (sql, read, where) => {
  await expect(read(damage(sql))).rejects.toThrow(where);
});

test.each([
  ['{', 'it is not JSON'],
  ['["long"]', '0 is wrong'],
])("a battle's style of %s is named", async (value, cause) => {
  const call = damage(`UPDATE battles SET style_a = '${value}' WHERE id = 2`, 'format-6-arena');
  await expect(call('arena.list', {})).rejects.toThrow(`table battles, row 2, column style_a: ${cause}`);
});

test('a restore mends it, and keeps the damaged state', async () => {
  const workspace = releasedWorkspace('format-6', scratch());
  const { call } = coreOn(workspace);
  const { path } = await call('workspace.backup', {});
  withDatabase(workspace, (db) => db.exec("UPDATE runs SET settings = '{' WHERE id = 1"));
  await expect(call('runs.list', {})).rejects.toThrow(/row 1.*Restore a backup/);
  expect((await call('workspace.restore', { path })).saved?.reason).toBe('damaged');
  expect(await call('runs.list', {})).toHaveLength(2);
});

test('a value is read as it was stored: unknown fields stay, and keys keep their order', () => {
  const data = JSON.stringify({
    extra: { z: 1, a: null },
    later: true,
    groups: [],
    source: { answer: 'x' },
    media: { kind: 'video', name: 'a.mp4', start: 1 },
    ...{ key: null, options: [], question: 'Why?', kind: 'open', task: 't', id: 'q' },
  });
  expect(JSON.stringify(itemOf({ id: 'q', revision: 1, data }))).toBe(data);
});
