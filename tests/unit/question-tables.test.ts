// Options and keys as tables and workbooks hold them.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import '../support/benchmarks';
import { itemFaults } from '../../src/main/curation/validate/item-rules';
import { recognise } from '../../src/main/datasets/recognise';
import { parsePythonLiteral } from '../../src/main/formats/python-literal';
import { withReadOptions } from '../../src/main/formats/read-options';
import { parseList } from '../../src/main/formats/values';
import type { AnswerForm } from '../../src/shared/read-options';
import { jsonLines, scratch, write } from '../support/files';
import { formattedWorkbookOf } from '../support/saving';

async function read(name: string, content: string | Uint8Array, answerIs?: AnswerForm) {
  const path = write(join(scratch(), name), content);
  const { dataset } = await withReadOptions({ answerIs }, () => recognise(path, 'dataset'));
  const items = dataset?.items ?? [];
  const choices = items.map(({ options, key }) => `${options.map(({ text }) => text).join('|')} ${key}`);
  return { items, choices, findings: dataset?.findings.map(({ message }) => message) };
}
const table = (header: string, ...rows: string[]) =>
  [`media,question,${header}`, ...rows.map((row) => `a.mp4,Which?,${row}`)].join('\n');
const lines = (...rows: object[]) => jsonLines(rows.map((row) => ({ image: 'a.jpg', question: 'Which?', ...row })));

test.each([
  ['a.jsonl', lines({ choices: ['left', 'right'], answer: 'right' })],
  ['a.jsonl', lines({ Candidates: ['left', 'right'], answer: 'B' })],
  ['a.jsonl', lines({ choices: { text: ['left', 'right'], label: ['A', 'B'] }, answer: 'B' })],
  ['a.csv', table('a0,a1,a2,answer', 'left,right,,right')],
  ['a.csv', table('Option 1,Option 2,answer', 'left,right,right')],
  ['a.csv', table('option_0,option_1,answer', 'left,right,right')],
  ['a.csv', table('choice_a,choice_b,answer', 'left,right,right')],
])('the usual spellings of options: %s %s', async (name, content) => {
  expect(await read(name, content)).toMatchObject({
    choices: ['left|right B'],
    items: [{ task: 'custom' }],
    findings: [],
  });
  expect((await read(name, content)).items[0]?.extra).toEqual({});
});

test('a field that only has such a name stays a field', async () => {
  const { items } = await read('a.csv', table('candidates,a0,answer', '3,x,yes'));
  expect(items).toMatchObject([{ kind: 'yes-no', extra: { candidates: '3', a0: 'x' } }]);
});

const WAYS = ['left', 'right', 'up', 'down'];
const keyed = (...rows: [unknown[], unknown][]) => lines(...rows.map(([options, answer]) => ({ options, answer })));

test.each<[string, string, string, AnswerForm?]>([
  ['one key is 0', keyed([WAYS, 0], [WAYS, 2], [['1', '2', '3', '4'], 3]), 'A C D'],
  ['the same in a table', table('A,B,C,answer', 'x,y,z,0', 'x,y,z,2.0', '1,2,3,1'), 'A C B'],
  ['one key is the number of options', keyed([WAYS, 4], [WAYS, 1]), 'D A'],
  ['one key fits no way of counting', keyed([WAYS, 0], [WAYS, 9]), 'A null'],
  ['every key is the text of an option', table('A,B,C,answer', '2,0,1,0', '3,1,2,2'), 'B C'],
  ['every key is the number of an option', keyed([[2, 3, 4, 5], 3]), 'B'],
  ['other keys are letters', keyed([WAYS, 'C'], [['4', '1', '2'], 1]), 'C B'],
  ['told to count from 1', keyed([WAYS, 1], [WAYS, 2]), 'A B', 'index1'],
  ['told to count from 0', table('A,B,C,answer', '3,1,2,2'), 'C', 'index0'],
  ['told that they are text', keyed([['B', 'A'], 'A']), 'B', 'text'],
  ['told that they are letters', keyed([WAYS, 'up'], [WAYS, 'b']), 'null B', 'letter'],
])('keys where %s', async (_, content, keys, form) => {
  const { items } = await read('a.txt', content, form);
  expect(items.map(({ key }) => String(key)).join(' ')).toBe(keys);
});

test.each([
  [keyed([WAYS, 1], [WAYS, 2]), /line 1: the answer 1 may be .* --answer-is index0\|index1/],
  [keyed([['1', '2', '3', '4'], 3]), /--answer-is text\|index0\|index1/],
  [keyed([WAYS, 0], [WAYS, 4]), /--answer-is/],
])('counting that is in doubt is refused: %s', (content, message) =>
  expect(read('a.jsonl', content)).rejects.toThrow(message),
);

test('NaN is an option where it stands among others or is the key, and else padding', async () => {
  const rows = [
    '0,NaN,Error,B',
    '0,NaN,Error,A',
    '0,1,NaN,C',
    '0,NaN,1,NaN',
    'One,None,N/A,B',
    'on,off,nan,B',
    'on,nan,off,C',
  ];
  expect((await read('a.csv', table('A,B,C,answer', ...rows))).choices).toEqual([
    ...['0|NaN|Error B', '0|NaN|Error A', '0|1|NaN C', '0|NaN|1 B'],
    ...['One|None|N/A B', 'on|off B', 'on|off C'],
  ]);
});

test.each([
  ['[1 2 3]', ['1', '2', '3']],
  ['[ 1.5 -2.\n 1.e+03  nan]', ['1.5', '-2.0', '1.e+03', '']],
  ['[ True False]', ['True', 'False']],
  [`[np.str_('a, b'), np.str_("it's (c)")]`, ['a, b', "it's (c)"]],
  ['[np.int64(1), np.float32(2.5), np.True_]', ['1', '2.5', 'True']],
  ["array(['a', 'b'], dtype='<U1')", ['a', 'b']],
  ["['np.abs(x)', 'np.sum(x)']", ['np.abs(x)', 'np.sum(x)']],
  ['[np.abs(x), np.sum(x)]', ['np.abs(x)', 'np.sum(x)']],
  ['[1 cup, 2 cups]', ['1 cup', '2 cups']],
])('the list %s', (cell, members) => expect(parseList(cell, ['|'])).toEqual(members));

test("NumPy's types within a dict", () => {
  expect(parsePythonLiteral("{'x': np.float64(0.5), 'name': np.str_('cup')}")).toEqual({ x: 0.5, name: 'cup' });
});

test.each(['\t', ','])('a stray quote that would join two rows is named (%j)', async (separator) => {
  const rows = [
    'media|question|answer',
    'a.mp4|"Go?|yes',
    'a.mp4|Is it 5"|no',
    'a.mp4|"Look, then say:\nred, or blue"|red',
  ];
  expect(await read('a.txt', rows.join('\n').replaceAll('|', separator))).toMatchObject({
    items: [{ question: 'Look, then say:\nred, or blue' }],
    findings: [expect.stringMatching(/line 2: a quote mark opens a cell that runs on to line 3/)],
  });
});

test('a workbook gives its first visible sheet, numbers as shown, and merged cells in each row', async () => {
  const header = ['media', 'question', 'A', 'B', 'C', 'answer', 'end', 'id'];
  const workbook = formattedWorkbookOf([
    { state: 'hidden', rows: [header, ['old.mp4', 'Old?']] },
    {
      rows: [
        ['Question'],
        header,
        ['a.mp4', 'How much?', [0.25, 9], [1 / 3, '# ?/?'], [5, '"$"#,##0.00'], [0.25, 0], [1.25, '0.0'], [1234, 3]],
        [null, 'And now?', [0.1, 0], [7, '[>5]0" kg";0'], null, '7 kg', null, 'b'],
        [],
        ['b.mp4', 'What share?', null, null, null, [0.5, 10], null, 'c'],
      ],
      merged: ['A1:H1', 'A3:A5', 'G3:G4'],
    },
  ]);
  expect(await read('a.xlsx', workbook)).toMatchObject({
    choices: ['25%|1/3|$5.00 A', '0.1|7 kg B', ' 50.00%'],
    items: [
      { id: '1234', media: { end: 1.25 } },
      { media: { name: 'a.mp4', end: 1.25 } },
      { media: { end: undefined } },
    ],
    findings: [],
  });
});

test('a window of no length is an error', async () => {
  const { items } = await read('a.csv', table('answer,start,end', 'yes,1,1', 'yes,,0', 'yes,1,', 'yes,1,1.1'));
  expect(items.map((item) => itemFaults(item).map(({ rule }) => rule))).toEqual([
    ['empty-window'],
    ['empty-window'],
    [],
    [],
  ]);
});
