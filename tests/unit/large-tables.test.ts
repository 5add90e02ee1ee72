// Tables that are read a row at a time, and the quick parser for lines of JSON.
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { entriesInOrder, isObject, lineOf, parseJson } from '../../src/main/formats/json';
import { readRecords, scanRecords } from '../../src/main/formats/records';
import { diskFile } from '../../src/main/formats/source';
import { scratch, write } from '../support/files';

const laidOut = (value: unknown): unknown =>
  isObject(value)
    ? [lineOf(value), entriesInOrder(value).map(([key, member]) => [key, laidOut(member)])]
    : Array.isArray(value)
      ? value.map(laidOut)
      : value;

test('a line of JSON is read as it is with a line break after it, which takes the full parser', () => {
  const key = fc.constantFrom('"a"', '"b" ', '"7"', '"10"', '"toString"', '"__proto__"', '"a\\":"', '":"', '"\\u0061"');
  const { object } = fc.letrec<{ object: string; value: string }>((tie) => ({
    object: fc
      .array(fc.tuple(key, tie('value')), { maxLength: 3 })
      .map((pairs) => `{${pairs.map((pair) => pair.join(':'))}}`),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(
        '1',
        '-0.5',
        ' 12345678901234567891',
        '12345678901234567',
        'NaN',
        'null',
        '"x\\": y"',
        '"\t"',
        '1,',
      ),
      tie('object'),
      fc.array(tie('value'), { maxLength: 2 }).map((values) => `[${values}]`),
    ),
  }));
  const read = (text: string) => {
    const repeats: unknown[] = [];
    try {
      return [laidOut(parseJson(text, 'a.jsonl', 5, (...repeat) => repeats.push(repeat))), repeats];
    } catch (error) {
      return String(error);
    }
  };
  fc.assert(
    fc.property(object, (line) => void expect(read(line)).toEqual(read(`${line}\n`))),
    { numRuns: 1000 },
  );
});

test.each([
  ['a.csv', 'id,question\n1,Why?\n2,How?,extra\n\n3,Who?\n', 'line 5'],
  ['a.jsonl', '{"id":"1","question":"Why?"}\n{"id":2 3}\n\n{"id":"3","question":"Who?"}', 'line 4'],
])(
  'each pass over %s makes the same rows anew, and its faults are known before the first',
  async (name, text, place) => {
    const file = diskFile(write(join(scratch(), name), text));
    const { rows, faults } = await scanRecords(file, 'question');
    expect([rows.length, faults]).toEqual([2, [expect.stringMatching(/line [23]/)]]);
    const [first, second] = [[...rows], [...rows]];
    expect(first.at(-1)).toMatchObject({ place, index: 2 });
    expect(second).toEqual(first);
    expect(second[0]).not.toBe(first[0]);
    expect(await readRecords(file, 'question')).toEqual({ rows: first, faults });
  },
);

test('JSON Lines are parsed only as far as a pass goes', async () => {
  const file = diskFile(write(join(scratch(), 'a.jsonl'), '{"question":"Why?"}\n'.repeat(50)));
  const { rows } = await scanRecords(file, 'question');
  const parse = vi.spyOn(JSON, 'parse');
  onTestFinished(() => parse.mockRestore());
  const [first] = rows;
  expect([first?.fields, parse.mock.calls.length]).toEqual([[['question', 'Why?']], 1]);
});
