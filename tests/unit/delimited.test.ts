import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitRows } from '../../src/main/formats/delimited';
import { readRecords, streamRecords } from '../../src/main/formats/records';
import { diskFile } from '../../src/main/formats/source';
import { scratch, write } from '../support/files';

const orRefused = (read: () => unknown[][]) => {
  try {
    return read().filter((cells) => cells.join('') !== '');
  } catch {
    return 'refused';
  }
};

test('any text, however it is quoted, splits as csv-parse splits it', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'é', ',', ',', '"', '"', '\n', ' ', '\t'), maxLength: 24 });
  fc.assert(
    fc.property(text, fc.constantFrom(',', '\t'), (text, delimiter) => {
      const options = { delimiter, relax_column_count: true, relax_quotes: true, ltrim: delimiter !== '\t' };
      expect(orRefused(() => [...splitRows(text, delimiter, 'a.csv')].map(({ cells }) => cells))).toEqual(
        orRefused(() => parse(text, options)),
      );
    }),
    { numRuns: 2000, seed: 1 },
  );
});

const saved = (name: string, text: string) => diskFile(write(join(scratch(), name), text));

test.each([
  ['a.csv', 'Title\r\nid;question\r\n1;"two\r\nlines"\r\n\r\nid;question\r\n2;too;wide\r\n3;nan\r\n'],
  ['a.jsonl', '{"question": "1"}\n{"question": oops}\n{"question": "3"}'],
])('streaming %s gives the rows and faults that reading it whole does', async (name, text) => {
  const file = saved(name, text);
  const { rows, faults } = await streamRecords(file, 'question');
  const streamed = { rows: [...rows], faults };
  expect([streamed.rows.map(({ index }) => index), faults.length]).toEqual([[0, 2], 1]);
  expect(streamed).toEqual(await readRecords(file, 'question'));
});

test('rows come before the rest is split, and an unclosed quote is named where it opens', async () => {
  const { rows } = await streamRecords(saved('a.csv', 'id,question\n1,Why?\n2,"How?\n3,When?\n'), 'question');
  const reader = rows[Symbol.iterator]();
  expect(reader.next().value?.place).toBe('line 2');
  expect(() => reader.next()).toThrow(/a\.csv, line 3: a quote mark opens a cell that is never closed/);
});
