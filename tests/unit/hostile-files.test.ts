// Files that are too big, that lie, or that are damaged at random.
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import '../support/benchmarks';
import { readBattles } from '../../src/main/arena/files/read';
import { recognise } from '../../src/main/datasets/recognise';
import { readGaze } from '../../src/main/formats/gaze/read';
import { LIMITS } from '../../src/main/formats/limits';
import { parsePythonLiteral } from '../../src/main/formats/python-literal';
import { diskFile, openSource } from '../../src/main/formats/source';
import { readSubtitles } from '../../src/main/formats/subtitles';
import { parseList, parseTime } from '../../src/main/formats/values';
import { inside, safeName } from '../../src/main/formats/write';
import { readYaml } from '../../src/main/formats/yaml';
import { AppError } from '../../src/shared/errors';
import { jsonLines, scratch, write } from '../support/files';
import { cellXml, npyOf, parquetOf, workbookOf, zipOf } from '../support/saving';

type Reader = (path: string) => Promise<unknown>;
const questions: Reader = (path) => recognise(path, 'both');
const gaze: Reader = (path) => readGaze({ path });
const yaml: Reader = async (path) => readYaml(diskFile(path));
const subtitles: Reader = async (path) => readSubtitles(diskFile(path));
const entries: Reader = async (path) => openSource(path).files.map((file) => file.text());

const TABLE = 'media,question,options,answer,start\na.mp4,"Why, then?","[\'up\', \'down\']",A,01:30\n';
const GRID = [
  ['media', 'question'],
  ['a.mp4', 'Why?'],
];
const ROWS = [{ video_id: '9', question: 'Is it?', answer: 'yes', dim: 'speed' }];
const [CHECKSUM, SIZE] = [16, 24];

/** With one number changed in the index entry of the last file. */
function lying(zip: Buffer, field: number, value: number): Buffer {
  zip.writeUInt32LE(value, zip.lastIndexOf('PK\x01\x02') + field);
  return zip;
}

const laughs = (use: (below: string) => string) =>
  `a0: &a0 {x: 1}\n${Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} ${use(Array(9).fill(`*a${n}`).join())}`).join('\n')}`;

test.each<[string, Reader, string, () => string | Uint8Array, RegExp]>([
  ['too many rows', questions, 'a.csv', () => TABLE + '\n'.repeat(LIMITS.rows), /2,000,000 rows/],
  ['too many objects', questions, 'a.json', () => `[${'{},'.repeat(LIMITS.objects + 1)}]`, /4,000,000 objects/],
  [
    'short rows under a wide header',
    questions,
    'a.csv',
    () => `media,question${','.repeat(30_000)}\n${'a\n'.repeat(700)}`,
    /20,000,000 values/,
  ],
  [
    'a zip that declares too much',
    entries,
    'a.zip',
    () => lying(zipOf({ 'a.csv': TABLE }), SIZE, 2 ** 31),
    /once unzipped, holds 2048 MB/,
  ],
  [
    'a zip that declares too little',
    entries,
    'a.zip',
    () => lying(zipOf({ 'a.csv': TABLE }), SIZE, 40),
    /sizes do not match/,
  ],
  [
    'a zip with a wrong checksum',
    entries,
    'a.zip',
    () => lying(zipOf({ 'a.csv': TABLE }), CHECKSUM, 1),
    /a\.csv is damaged/,
  ],
  [
    'a workbook that declares too little',
    questions,
    'a.xlsx',
    () => lying(workbookOf(GRID), SIZE, 40),
    /sizes do not match/,
  ],
  [
    'a cell in the last corner',
    questions,
    'a.xlsx',
    () => workbookOf(GRID, `<row r="1048576">${cellXml('XFD1048576', 'x')}</row>`),
    /20,000,000 values/,
  ],
  [
    'parquet that repeats a long text',
    questions,
    'a.parquet',
    () => parquetOf(Array(2100).fill({ dim: 'x'.repeat(200_000) })),
    /limit of 400 MB/,
  ],
  ['an array that is not all there', gaze, 'a.npy', () => npyOf(1e12, new Float32Array(3)), /cut short/],
  ['aliases of aliases', yaml, 'a.yaml', () => laughs((below) => `[${below}]`), /alias count/],
  ['merges of merges', yaml, 'a.yaml', () => laughs((below) => `{<<: [${below}]}`), /alias count/],
  ['an alias within itself', yaml, 'a.yaml', () => 'a: &a [*a]', /circular/],
  ['a huge config', yaml, 'a.yaml', () => '#'.repeat(LIMITS.yamlBytes + 1), /limit of 0.25 MB/],
])('refuses %s', async (_, read, name, content, message) => {
  await expect(read(write(join(scratch(), name), content()))).rejects.toThrow(message);
});

test('a file past the limit is refused unread, and does not spoil its folder', async () => {
  const folder = scratch();
  const big = write(join(folder, 'features.json'), '');
  truncateSync(big, LIMITS.bytes + 1);
  write(join(folder, 'quiz.csv'), TABLE);
  await expect(questions(big)).rejects.toThrow(/over the limit of 400 MB/);
  expect(await questions(folder)).toMatchObject({ dataset: { name: 'quiz' } });
});

const SEED = 9;
const SCRAPS = [...'{}[]",:;\'\\\n\t0-\0\xff', 'null', 'NaN', '[]', '{}', '1e999', '"__proto__"', '"constructor"'];
const edits = fc.array(
  fc.record({
    at: fc.noBias(fc.nat()),
    cut: fc.nat(4),
    scrap: fc.constantFrom('', ...SCRAPS),
    overwrite: fc.boolean(),
  }),
  { minLength: 1, maxLength: 3 },
);
const STREAM = {
  video_path: 'a.mp4',
  questions: [
    { question: 'Q', time_stamp: '1:10', options: ['A. x'], answer: 'A' },
    { question: 'Q', test_info: [{ type: 1, realtime: 2 }] },
  ],
};
const BATTLE = { video_id: 'v', qid: 'q', persona: 'p', question: 'Q', 'model a': 'm', 'model b': 'n', winner: 'tie' };

const SAMPLES: [name: string, Reader, string | Uint8Array][] = [
  ['a.csv', questions, TABLE],
  [
    'own.jsonl',
    questions,
    jsonLines([{ media: 'a.mp4', question: 'Q', options: ['x', 'y'], tags: ['t'], prediction: 'x' }]),
  ],
  ['needle.jsonl', questions, jsonLines([{ image: 'a.png', question: 'Q', answer: 'x', bbox: [1, 2, 3, 4] }])],
  ['yes_no.json', questions, JSON.stringify({ 9: { speed: [{ question: 'Q', answer: 'yes', prediction: 'no' }] } })],
  ['samples.jsonl', questions, jsonLines([{ doc_id: 0, doc: ROWS[0], filtered_resps: ['yes'] }])],
  ['past_scene_recall.json', questions, JSON.stringify([STREAM])],
  [
    'bench.json',
    questions,
    JSON.stringify({ q: { video_id: 'v', persona: 'p', question: 'Q', 'selected answer': 'x' } }),
  ],
  ['battles.jsonl', readBattles, jsonLines([BATTLE, BATTLE])],
  ['a.zip', questions, zipOf({ 'top/a.csv': TABLE })],
  ['a.xlsx', questions, workbookOf(GRID)],
  ['a.parquet', questions, parquetOf(ROWS)],
  ['gaze.csv', gaze, 'time,x,y\n0:01,0.5,0.5\n2,0.5,0.5\n'],
  ['gaze.txt', gaze, '## BeGaze\nTime\tB POR X\tB POR Y\tFrame\n1\t600\t400\t00:00:01:02\n'],
  ['gaze.npy', gaze, npyOf(1, Float32Array.of(0.5, 0.5, 1))],
  ['a.srt', subtitles, '1\n00:00:01,500 --> 00:00:02,000\n<i>Hello</i>\n'],
  ['a.yaml', yaml, 'base: &b {timeout: 2}\nmodels:\n  m:\n    <<: *b\n    module: "a.py"\n'],
];

async function expectResultOrMessage(read: Reader, path: string): Promise<void> {
  await read(path).catch((error) => {
    if (!(error instanceof AppError)) throw error;
  });
}

const RUNS = Number(process.env.FRAMEJUDGE_FUZZ_RUNS ?? 80);

test.each(SAMPLES)('%s, damaged at random, gives a result or a message', async (name, read, sample) => {
  const path = write(join(scratch(), name), sample);
  await read(path);
  await fc.assert(
    fc.asyncProperty(edits, (own) => {
      const damaged = own.reduce((text, { at, cut, scrap, overwrite }) => {
        const start = at % text.length;
        return text.slice(0, start) + scrap + text.slice(start + (overwrite ? scrap.length : cut));
      }, Buffer.from(sample).toString('latin1'));
      return expectResultOrMessage(read, write(path, Buffer.from(damaged, 'latin1')));
    }),
    { seed: SEED, numRuns: RUNS },
  );
});

test.each(SAMPLES.filter(([name]) => name.includes('.json')))(
  '%s, with any value in any field, gives a result or a message',
  async (name, read, sample) => {
    const path = join(scratch(), name);
    const values = [...String(sample).matchAll(/(?<=[:[])(?:"[^"]*"|\d+)/g)];
    for (const { 0: old, index } of values)
      for (const value of ['null', '-1', '[[]]', '{"toString": 1}'])
        await expectResultOrMessage(
          read,
          write(path, String(sample).slice(0, index) + value + String(sample).slice(index + old.length)),
        );
  },
);

// A pattern that searches again from each place would take billions of steps over these, and the test would time out.
test.each([' ', '\n', '\\"', "\\'", '1', '<', '{\\', '-->', ', '])(
  'a long run of %j is read promptly',
  async (unit) => {
    const run = unit.repeat(150_000);
    expect(parseTime(`${run}x`)).toBeUndefined();
    expect(parseList(`[a${run}b"]`, ['|'])).toHaveLength(1);
    expect(parsePythonLiteral(`['${run}`)).toBeUndefined();
    const folder = scratch();
    await expectResultOrMessage(questions, write(join(folder, 'a.json'), `NaN${run}x"${run}`));
    await expectResultOrMessage(subtitles, write(join(folder, 'a.srt'), `1 --> 2\n${run}x\n\n${run}`));
  },
  10_000,
);

test('a name fits any disk, and a path stays in its folder', () => {
  expect(['NUL', 'con.txt', 'console'].map(safeName)).toEqual(['NUL_', 'con_.txt', 'console']);
  const [one, other] = ['1', '2'].map((end) => safeName('字'.repeat(200) + end));
  expect(Buffer.byteLength(one as string)).toBeLessThan(180);
  expect(one).not.toBe(other);
  expect(inside('out', 'a/..b')).toBe(join('out', 'a', '..b'));
  for (const name of ['..', '../out2/a', 'a/../../b', 'a/..']) expect(() => inside('out', name)).toThrow(/outside/);
});
