import { join } from 'node:path';
import { expect, test } from 'vitest';
import { probeVideo } from '../../src/main/media/probe';
import type { Input } from '../../src/shared/api';
import { mediumFile } from '../../src/shared/packs/content';
import { contentOf, filesHolding, mixedDataset, returnedFile, step } from '../support/packs';
import { studio } from '../support/reviewing';
import { openWorkspace } from '../support/workspace';

async function openReview() {
  const opened = await openWorkspace();
  const { call, folder } = opened;
  const dataset = await opened.bring(await mixedDataset(folder));
  const pack = async (more: Partial<Input<'packs.review'>> = {}) => {
    const { packs } = await call('packs.review', { dataset, people: ['Bob'], out: join(folder, 'out'), ...more });
    const path = packs[0]?.path as string;
    const content = contentOf<'review' | 'blind-review'>(path);
    const asking = (word: string) => content.items.find(({ item }) => item.question.includes(word));
    return { path, content, asking, on: (word: string, said: object) => step(asking(word)?.id ?? 0, said) };
  };
  const merge = (path: string) => call('curation.merge', { dataset, paths: [path], reviewer: 'ann' });
  return { ...opened, dataset, pack, merge, ann: studio(call, dataset) };
}

test('a blind pack holds cut clips, and is the same whatever the key is and wherever it stands', async () => {
  const { pack, ann } = await openReview();
  const { path, content, asking } = await pack({ blind: true });
  expect(filesHolding(path, /secret-|"secret|zanzibar/i)).toEqual([]);
  const clip = join(path, mediumFile(content.uid, asking('moves')?.mediaId ?? 0, 'mp4'));
  expect((await probeVideo(clip)).times).toHaveLength(11);

  await ann.edit('secret-1', { options: ['a kite', 'a boat', 'a cart'], key: 'A' });
  await ann.edit('secret-2', { key: 'yes' });
  const withoutIds = ({ items }: typeof content) =>
    items.map(({ id: _, item, ...rest }) => ({ ...rest, ...item, id: '' }));
  expect(withoutIds((await pack({ blind: true })).content)).toEqual(withoutIds(content));
});

test.each([
  ['earlier', 'later'],
  ['later', 'earlier'],
] as const)('the %s copy and then the %s one give the later review', async (...order) => {
  const { call, dataset, pack, merge, ann } = await openReview();
  // Someone who has given no name has seen a key here. That was not Bob.
  await call('curation.shown', { dataset, item: 'secret-1', reviewer: '' });
  const { content, on } = await pack({ blind: true });
  const first = [on('night', { answer: 'yes' }), on('night', { decision: 'accept' })];
  const regretted = [on('moves', { answer: 'a kite' }), on('moves', { decision: 'reject' })];
  const dropped = [on('island', { answer: 'Zanzibar' }), on('island', { decision: 'reject' })];
  const files = {
    earlier: returnedFile(content, [...first, ...regretted, ...dropped]),
    later: returnedFile(content, [
      ...first,
      ...[...regretted, ...dropped].map((one) => ({ ...one, undone: true })),
      ...[on('moves', { answer: 'a boat' }), on('moves', { decision: 'accept' })],
    ]),
  };
  for (const copy of [...order, ...order]) await merge(files[copy]);
  expect(await call('merge.list', { dataset })).toHaveLength(order[0] === 'earlier' ? 2 : 1);
  // Bob never saw that the key is no, so his acceptance asks for a look.
  expect(await ann.states()).toEqual(['accepted', 'flagged', 'unreviewed']);
  expect((await call('curation.agreement', { dataset })).reviewers).toEqual([
    { name: 'Bob', accept: 1, reject: 0, flag: 1, blind: 2, blindMatches: 1 },
  ]);
  expect(await call('packs.reviewers', { dataset })).toMatchObject([{ name: 'Bob', pack: { done: 2, total: 3 } }]);

  await ann.undo();
  expect(await ann.states()).toEqual(
    order[0] === 'earlier' ? ['rejected', 'flagged', 'rejected'] : ['unreviewed', 'unreviewed', 'unreviewed'],
  );
  await ann.redo();
  expect(await ann.states()).toEqual(['accepted', 'flagged', 'unreviewed']);
});

test('an open pack shows keys, and accepts only the version that it held', async () => {
  const { call, dataset, folder, pack, ann } = await openReview();
  const { content, asking, on } = await pack({ filter: { group: 'secret' } });
  expect([content.items.length, asking('night')?.item.key]).toEqual([2, 'no']);
  const blind = await pack({ blind: true, out: join(folder, 'blind') });
  expect(blind.content.items.map(({ item }) => item.question)).toEqual(['Which island?']);

  await ann.edit('secret-2', { key: 'yes' });
  const path = returnedFile(content, [on('moves', { decision: 'accept' }), on('night', { decision: 'accept' })]);
  await call('import', { path, dryRun: true });
  await expect(call('import', { path, confirm: true })).rejects.toThrow(/Bob reviewed 2 items/);
  expect(await call('merge.list', { dataset })).toEqual([]);
  await call('import', { path });
  expect(await ann.states()).toEqual(['accepted', 'flagged', 'unreviewed']);
  expect(await call('packs.withdraw', { name: dataset, person: 'bob' })).toEqual({ withdrawn: 1 });
});
