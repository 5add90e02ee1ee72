import { expect, test } from 'vitest';
import { columns } from '../../src/main/hosts/cli/text';

test('columns line up by the width on screen: two cells for CJK and emoji, none for a combining accent', () => {
  const rows = [['通义千问', '1', 'a'], ['e\u0301t\u00e9', '百', 'b'], [], ['😀', '100', 'c']];
  expect(columns(rows, [1]).split('\n')).toEqual([
    '通义千问    1  a',
    'e\u0301t\u00e9        百  b',
    '',
    '😀        100  c',
  ]);
});

test('a table may have more rows than a call may have arguments', () => {
  expect(columns(Array(200_000).fill(['a', 'b']))).toHaveLength(200_000 * 5 - 1);
});
