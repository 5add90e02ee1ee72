import { expect, test } from 'vitest';
import type { ItemEdit, ItemFields } from '../../src/shared/curation/edit';
import { mergeFields } from '../../src/shared/curation/merge-edit';
import { letter } from '../../src/shared/items';
import { seededRandom } from '../../src/shared/stats/random';

const BASE: ItemFields = {
  ...{ question: 'Which?', options: ['cup', 'pan', 'jar'], key: 'B', start: null, end: null, target: null },
  ...{ alsoRight: [], alwaysWrong: [], persona: null, tags: [] },
};
const merge = (mine: ItemEdit, theirs: ItemEdit) =>
  mergeFields(BASE, { ...BASE, ...mine }, { ...BASE, ...theirs }, letter);
const choice = (options: string, key: string) => ({ options: options.split(' '), key });

test.each<[string, ItemEdit, ItemEdit, ItemEdit]>([
  ['different fields', { question: 'What?' }, { end: 3 }, { question: 'What?', end: 3 }],
  ['the same change', { key: 'A' }, { key: 'A' }, { key: 'A' }],
  ['a rewording and a shuffle', choice('mug pan jar', 'B'), choice('pan jar cup', 'A'), choice('pan jar mug', 'A')],
  ['a new key and a shuffle', { key: 'C' }, choice('jar cup pan', 'C'), choice('jar cup pan', 'A')],
  ['a drop and a rewording', choice('pan jar', 'A'), choice('cup pan tin', 'B'), choice('pan tin', 'A')],
  ['two additions', choice('cup pan jar lid', 'D'), choice('cup pan jar pot', 'B'), choice('cup pan jar pot lid', 'E')],
  [
    'a repeated option',
    choice('cup pan jar lid lid', 'E'),
    { end: 3 },
    { ...choice('cup pan jar lid lid', 'E'), end: 3 },
  ],
])('%s are merged, either way round', (_, mine, theirs, wanted) => {
  expect(merge(mine, theirs)).toEqual({ fields: { ...BASE, ...wanted }, clashes: [] });
  const { fields, clashes } = merge(theirs, mine);
  expect([fields.options.toSorted(), clashes]).toEqual([(wanted.options ?? BASE.options).toSorted(), []]);
});

test.each<[string, ItemEdit, ItemEdit]>([
  ['question', { question: 'What?' }, { question: 'Who?' }],
  ['key', { key: 'A' }, { key: 'C' }],
  ['key', { key: 'C' }, choice('cup pan', 'B')],
  ['key', choice('cup pan', 'B'), { key: 'C' }],
  ['option C', choice('cup pan tin', 'B'), choice('cup pan', 'B')],
])('two changes of the %s clash', (title, mine, theirs) => {
  expect(merge(mine, theirs).clashes).toMatchObject([{ title }]);
});

test('with no change on one side, any edit on the other comes through as it is', () => {
  const random = seededRandom(1);
  const below = (limit: number) => Math.floor(random() * limit);
  for (let round = 0; round < 500; round++) {
    const options = Array.from({ length: 2 + below(4) }, () => ['cup', 'pan', 'jar', 'lid', 'pot'][below(5)] as string);
    const edit = { options, key: letter(below(options.length)) };
    const merged = { fields: { ...BASE, ...edit, end: 3 }, clashes: [] };
    expect([merge(edit, { end: 3 }), merge({ end: 3 }, edit)]).toEqual([merged, merged]);
  }
});
