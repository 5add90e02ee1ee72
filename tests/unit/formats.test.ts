import { join } from 'node:path';
import * as fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { parseRange } from '../../src/main/api/pages';
import { entriesInOrder, type JsonObject, orderedJson, parseJson } from '../../src/main/formats/json';
import { readRecords } from '../../src/main/formats/records';
import { diskFile, openSource } from '../../src/main/formats/source';
import { parseList, parseTime } from '../../src/main/formats/values';
import { safeName } from '../../src/main/formats/write';
import { askedWait } from '../../src/main/models/retry';
import { AppError } from '../../src/shared/errors';
import { scratch, write } from '../support/files';
import { workbookOf } from '../support/saving';

describe('JSON', () => {
  test('reads and writes whatever the standard parser does', () => {
    fc.assert(
      fc.property(fc.json(), (text) => {
        expect(JSON.stringify(parseJson(text, 'f'))).toBe(JSON.stringify(JSON.parse(text)));
        expect(JSON.stringify(JSON.parse(orderedJson(parseJson(text, 'f'))))).toBe(JSON.stringify(JSON.parse(text)));
      }),
    );
  });

  test('fails only with a message that names the file and the line', () => {
    fc.assert(
      fc.property(fc.json(), fc.nat(), fc.constantFrom('', '{', '"', ']', ':', 'x'), (text, at, junk) => {
        try {
          parseJson(text.slice(0, at % text.length) + junk, 'f.json');
        } catch (error) {
          expect(error).toBeInstanceOf(AppError);
          expect((error as Error).message).toMatch(/^f\.json, line \d+/);
        }
      }),
    );
  });

  test("keeps the order of number-like keys, reads Python's NaN, and pollutes no prototype", () => {
    const value = parseJson('{"900": NaN, "17": "NaN", "__proto__": {"x": 1}}', 'f') as JsonObject;
    expect(entriesInOrder(value)).toEqual([
      ['900', null],
      ['17', 'NaN'],
      ['__proto__', { x: 1 }],
    ]);
    expect(value.x).toBeUndefined();
  });

  test('refuses endless nesting', () => {
    expect(() => parseJson('['.repeat(100_000), 'f')).toThrow(/nested more than/);
  });
});

describe('records', () => {
  const read = async (name: string, content: string | Uint8Array) => {
    const { rows, faults } = await readRecords(diskFile(write(join(scratch(), name), content)), 'question');
    return {
      rows: rows.map((row) => row.fields.map(([, value]) => value)),
      places: rows.map((row) => row.place),
      faults,
    };
  };
  const CLEAN = 'media,question\na.mp4,"Café, or “not”?"\n';

  test.each<[string, string, string | Uint8Array]>([
    ['a plain CSV', 'q.csv', CLEAN],
    ['a byte-order mark and CRLF', 'q.csv', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    ['UTF-16', 'q.txt', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
    ['semicolons, a title and empty rows', 'q.csv', 'My "quiz, v2\n\n Media ;QUESTION\n;\na.mp4;Café, or “not”?\n\n'],
    ['tabs', 'q.tsv', 'media\tquestion\na.mp4\tCafé, or “not”?'],
    ['JSON Lines', 'q.json', '{"media": "a.mp4", "question": "Café, or “not”?"}\n\n'],
    ['a JSON list', 'q.jsonl', '[\n{"media": "a.mp4",\n"question": "Café, or “not”?"}]'],
    ['a wrapped JSON list', 'q.json', '{"items": [{"media": "a.mp4", "question": "Café, or “not”?"}]}'],
  ])('%s', async (_, name, content) => {
    expect(await read(name, content)).toMatchObject({ rows: [['a.mp4', 'Café, or “not”?']], faults: [] });
  });

  test('a workbook', async () => {
    const workbook = workbookOf([
      ['media', 'question'],
      ['a.mp4', 'Why?'],
    ]);
    expect(await read('q.xlsx', workbook)).toEqual({ rows: [['a.mp4', 'Why?']], places: ['row 2'], faults: [] });
  });

  test('a bad line is named, and the others load', async () => {
    const lines = await read('q.jsonl', '{"question": "1"}\n{"question": oops}\n{"question": "3"}');
    expect(lines).toMatchObject({
      rows: [['1'], ['3']],
      places: ['line 1', 'line 3'],
      faults: [expect.stringMatching(/q\.jsonl, line 2, column 14/)],
    });
    const table = await read('q.csv', 'media,question\na,"two\nlines"\nb,up, or down?\nc,3');
    expect(table).toMatchObject({
      places: ['line 2', 'line 5'],
      faults: [expect.stringMatching(/line 4: 3 cells under 2 headings/)],
    });
  });

  test('any cell survives quoting', async () => {
    const cell = fc
      .string({ unit: fc.constantFrom('a', ',', ';', '"', '\n', ' ', '\t', 'é') })
      .map((text) => `x${text}x`);
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(cell, cell), { minLength: 1 }),
        fc.constantFrom(',', ';', '\t'),
        async (rows, separator) => {
          // Such a cell can look like whole rows behind a stray quote mark, and is then refused.
          fc.pre(separator !== '\t' || !rows.flat().some((text) => text.includes('\n') && text.includes('\t')));
          const text = [['media', 'question'], ...rows]
            .map((row) => row.map((value) => `"${value.replaceAll('"', '""')}"`).join(separator))
            .join('\n');
          expect((await read('q.csv', text)).rows).toEqual(rows);
        },
      ),
      { numRuns: 60 },
    );
  });
});

test('a zip is read in memory, without its debris or names that climb out', () => {
  const zip = zipSync({
    'top/a.json': Buffer.from('1'),
    '__MACOSX/top/._a.json': Buffer.from('x'),
    '../evil.json': Buffer.from('2'),
  });
  expect(openSource(write(join(scratch(), 'a.zip'), zip)).files.map((file) => [file.name, file.json()])).toEqual([
    ['top/a.json', 1],
  ]);
  expect(() => openSource(write(join(scratch(), 'b.zip'), 'not a zip'))).toThrow(/b\.zip is not a readable zip/);
});

test.each([
  [12.5, 12.5],
  ['12,5', 12.5],
  ['01:30', 90],
  ['1:02:03.5', 3723.5],
  ['00:00:01,500', 1.5],
  ['1m30s', 90],
  ['250 ms', 0.25],
  ['2 minutes', 120],
  ['1 min 30 secs', 90],
  ['1\'30"', 90],
  ['PT1M30S', 90],
  ['0 days 00:01:30.500000', 90.5],
  ['1,200.5', 1200.5],
  ['1.200,5', 1200.5],
  ['1 200,5', 1200.5],
  ['1,250 ms', undefined],
  ['1e999', undefined],
  ['00:01:30:12', undefined],
  ['12:01:30 AM', undefined],
  ['1,250', undefined],
  ['1:75', undefined],
  [-1, undefined],
  ['soon', undefined],
])('the time %j is %s', (value, seconds) => {
  expect(parseTime(value)).toBe(seconds);
});

test('a list in a cell', () => {
  expect(parseList(`['up' "it's down"\n 'left']`, ['\n'])).toEqual(['up', "it's down", 'left']);
  expect(parseList(`('up', 'down', nan)`, ['|'])).toEqual(['up', 'down', '']);
  expect(parseList(`['it\\'s up', "a, b", 3]`, ['|'])).toEqual(["it's up", 'a, b', '3']);
  expect(parseList('up | down; left', ['|', ';'])).toEqual(['up', 'down; left']);
});

test('no name becomes a path', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('.', '/', '\\', ':', 'a', ' ') }), (name) =>
      /^[^./\\:][^/\\:]*$/.test(safeName(name)),
    ),
  );
});

test.each([
  [null, undefined],
  ['bytes=0-', { start: 0, end: 99 }],
  ['bytes=10-19', { start: 10, end: 19 }],
  ['bytes=90-500', { start: 90, end: 99 }],
  ['bytes=-10', { start: 90, end: 99 }],
  ['bytes=100-', null],
  ['bytes=-0', null],
  ['lines=1-2', undefined],
])('the range %j of 100 bytes', (header, range) => {
  expect(parseRange(header, 100)).toEqual(range);
});

test('retry headers', () => {
  expect(askedWait(new Headers({ 'retry-after-ms': '250', 'retry-after': '9' }))).toBe(250);
  expect(askedWait(new Headers({ 'retry-after': '90' }))).toBe(90_000);
  expect(askedWait(new Headers({ 'retry-after': new Date(0).toUTCString() }))).toBe(0);
  expect(askedWait(new Headers())).toBeUndefined();
});
