// Each reader, given its file as people save it, must give what it gives for the clean one.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import '../support/benchmarks';
import { holdsBattles, readBattles } from '../../src/main/arena/files/read';
import { readReviewFile } from '../../src/main/curation/share/file';
import { recognise } from '../../src/main/datasets/recognise';
import { readGaze } from '../../src/main/formats/gaze/read';
import { needsEncoding, withReadOptions } from '../../src/main/formats/read-options';
import { diskFile, openSource } from '../../src/main/formats/source';
import { readSubtitles } from '../../src/main/formats/subtitles';
import { ConfigFile } from '../../src/main/models/config';
import { jsonLines, scratch, write } from '../support/files';
import { workbookOf, zipOf } from '../support/saving';

type Saved = [how: string, name: string, content: string | Uint8Array];
type Reader = (path: string) => Promise<unknown[]>;

const saved = (name: string, content: string | Uint8Array) => write(join(scratch(), name), content);

const questions: Reader = async (path) => {
  const { benchmark, dataset } = await recognise(path, 'both');
  expect(dataset?.findings).toEqual([]);
  return dataset?.items.map(({ extra, ...item }) => ({ ...item, benchmark: benchmark.id })) ?? [];
};
const battles: Reader = async (path) => {
  expect(await holdsBattles(openSource(path))).toBe(true);
  return (await readBattles(path)).records.map(({ models, votes }) => ({ models, votes }));
};
const gaze: Reader = async (path) => (await readGaze({ path })).samples;
const reviews: Reader = async (path) => (await readReviewFile(path)).lines.map(({ place, ...line }) => line);
const subtitles: Reader = async (path) => readSubtitles(diskFile(path));
const config: Reader = async (path) => [...new ConfigFile('', path).read().models];

const asText = (name: string, text: string): Saved[] => [
  ['clean', name, text],
  ['a byte-order mark and CRLF', name, `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['UTF-16', name, Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['big-endian UTF-16', name, Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
  ['Windows-1252', name, Buffer.from(text.replaceAll('’', '\x92'), 'latin1')],
];

function asTable(grid: string[][]): Saved[] {
  const [header = [], ...rows] = grid;
  const joined = (own: string[][], separator: string) => own.map((row) => `${row.join(separator)}\n`).join('');
  const cells = (change: (cell: string) => string) => grid.map((row) => row.map(change));
  const records = rows.map((row) => Object.fromEntries(header.map((name, column) => [name, row[column] || null])));
  const title = header.map((name) => [name, '', '']);
  return [
    ...asText('a.csv', joined(grid, ',')),
    ['tabs', 'a.txt', joined(grid, '\t')],
    [
      'semicolons and decimal commas',
      'a.csv',
      `sep=;\n${joined(
        cells((cell) => cell.replace(/^(\d+)\./, '$1,')),
        ';',
      )}`,
    ],
    [
      'a shouted header',
      'a.csv',
      joined([header.map((name) => ` ${name.toUpperCase().replace('_', ' ')} `), ...rows], ','),
    ],
    [
      'titles that read like headings, and empty rows',
      'a.csv',
      joined([...title, ...grid], ',').replaceAll('\n', '\n,,\n\n'),
    ],
    [
      "Python's nan",
      'a.csv',
      joined(
        cells((cell) => cell || 'nan'),
        ',',
      ),
    ],
    ['a workbook', 'a.xlsx', workbookOf([['Round 2'], ...grid])],
    ["JSON Lines with Python's NaN", 'a.json', jsonLines(records).replaceAll('null', 'NaN')],
    ['a JSON list', 'a.jsonl', JSON.stringify(records, null, 1)],
    ['indented objects in a row', 'a.jsonl', records.map((own) => JSON.stringify(own, null, 1)).join('\n')],
    ['joined files', 'a.jsonl', records.map((own) => `\uFEFF${JSON.stringify(own)},\n`).join('')],
  ];
}

function asJson(name: string, whole: object, lines: object[]): Saved[] {
  const text = JSON.stringify(whole, null, 1);
  return [
    ...asText(`${name}.json`, text),
    ['JSON Lines', `${name}.json`, jsonLines(lines)],
    ['JSON Lines, so named', `${name}.jsonl`, jsonLines(lines)],
    [
      'other cases',
      `${name}.json`,
      text.replace(/"(?:question|answer|options|persona|video_\w+)"/g, (key) => key.toUpperCase()),
    ],
  ];
}

const zipped = (ways: Saved[]): Saved[] => {
  const [, name, content] = ways[0] as Saved;
  return [
    ...ways,
    ['a zip with extra top folders', 'a.zip', zipOf({ [`top\\top\\set\\${name}`]: content, '__MACOSX/._a': 'x' })],
  ];
};

const OWN = [
  ['media', 'question', 'A', 'B', 'C', 'answer', 'start', 'end', 'group'],
  ['clips/a.mp4', 'The café’s door?', 'opens', 'shuts', '', 'B', '0.5', '90', ''],
  ['clips/b.mp4', 'Is it on?', '', '', '', 'yes', '', '', ''],
];
const NEEDLE = [
  ['image_path', 'question', 'answer', 'bbox'],
  ['i/a.jpg', 'The café’s sign?', 'red', '1 2 30 40'],
  ['i/b.jpg', 'How many?', '7', ''],
];
const two = <T>(make: (id: string) => T): T[] => ['900', '17'].map(make);
const CLIPS = two((id) => ({ [`v${id}`]: { speed: [{ question: 'Is the café busy?', answer: 'yes' }] } }));
const STREAMS = two((id) => ({
  video_path: `D:\\videos\\${id}.mp4`,
  questions: [{ question: 'Which café?', time_stamp: '01:10', options: ['A. old', 'B. new'], answer: 'B' }],
}));
const ASKED = two((id) => ({
  qid: `q${id}`,
  video_id: id,
  persona: 'A cook',
  question: 'Which café?',
  'selected answer': 'Old.',
  'rejected answer': 'New.',
}));
const ownText = OWN.map((row) => row.join(',')).join('\n');
const YAML = 'models:\n  café:\n    temperature: 0.5\n  other:\n    model: m\n';

describe.each<[string, Reader, Saved[], first: object]>([
  [
    'own questions',
    questions,
    [
      ...zipped(asTable(OWN)),
      [
        'options keyed by letter, out of order',
        'a.csv',
        ownText.replace('A,B,C', 'options,x,y').replace('opens,shuts', `"{'B': 'shuts', 'A': 'opens'}",`),
      ],
      ['Windows paths', 'a.csv', ownText.replaceAll('/', '\\')],
      ['other spellings of times', 'a.csv', ownText.replace('0.5,90', '500 ms,0:01:30')],
    ],
    {
      benchmark: 'custom',
      question: 'The café’s door?',
      key: 'B',
      media: { name: 'clips/a.mp4', start: 0.5, end: 90 },
    },
  ],
  [
    'VisualNeedle',
    questions,
    zipped(asTable(NEEDLE)),
    { benchmark: 'visualneedle', evidence: { box: [1, 2, 30, 40] } },
  ],
  [
    'TempCompass',
    questions,
    zipped(asJson('yes_no', Object.assign({}, ...CLIPS), CLIPS)),
    { id: 'yes_no/v900/speed/0', key: 'yes' },
  ],
  [
    'StreamGaze',
    questions,
    zipped(asJson('past_scene_recall', STREAMS, STREAMS)),
    { key: 'B', media: { name: '900.mp4', end: 70 } },
  ],
  [
    'VideoAutoBench',
    questions,
    zipped(asJson('bench', Object.fromEntries(ASKED.map((own) => [own.qid, own])), ASKED)),
    { id: 'selected/q900', key: 'Old.' },
  ],
  [
    'votes',
    battles,
    zipped(
      asTable([
        ['model_a', 'model_b', 'winner', 'judge'],
        ['m', 'n', 'model_b', 'José'],
        ['n', 'o', 'tie', 'Ann'],
      ]),
    ),
    { votes: [{ judge: 'José', winner: 'b' }] },
  ],
  [
    'gaze',
    gaze,
    asTable([
      ['time', 'x', 'y'],
      ['1.125', '0.25', '0.5'],
      ['1200.5', '', ''],
    ]),
    { time: 1.125, x: 0.25, valid: true },
  ],
  [
    'reviews',
    reviews,
    asTable([
      ['item', 'decision', 'note'],
      ['1', 'flag', 'Café?'],
      ['2', 'accept', ''],
    ]),
    { decision: 'flag', note: 'Café?' },
  ],
  [
    'subtitles',
    subtitles,
    asText('a.srt', '1\n00:00:01,500 --> 00:00:02,000\nCafé\n\n2\n00:00:03,000 --> 00:00:04,000\nShut\n'),
    { start: 1.5, text: 'Café' },
  ],
  [
    'the config',
    config,
    [
      ...asText('models.yaml', YAML),
      ['a decimal comma', 'models.yaml', YAML.replace('.', ',')],
      [
        'JSON',
        'models.json',
        JSON.stringify({ models: { café: { temperature: 0.5 }, other: { model: 'm' } } }, null, '\t'),
      ],
    ],
    ['café', { temperature: 0.5 }],
  ],
])('%s', (_, read, [[, cleanName, cleanContent] = ['', '', ''], ...ways], first) => {
  test.each(ways)('%s', async (how, name, content) => {
    const clean = await read(saved(cleanName, cleanContent));
    expect(clean.length).toBeGreaterThan(1);
    expect(clean[0]).toMatchObject(first);
    const path = saved(name, content);
    const encoding = how === 'Windows-1252' ? how : undefined;
    if (encoding && needsEncoding(Buffer.from(content), path)) await expect(read(path)).rejects.toThrow('--encoding');
    expect(await withReadOptions({ encoding, dataPaths: [path] }, () => read(path))).toEqual(clean);
  });
});

const bytes = (text: string) => Buffer.from(text, 'latin1');

test.each<[string, Reader, string, string | Uint8Array, RegExp]>([
  [
    'two encodings',
    questions,
    'a.csv',
    bytes('media,question\na,Caf\xc3\xa9?\nb,Caf\xe9 too?\n'),
    /line 3: this is not UTF-8 text/,
  ],
  [
    'GBK',
    questions,
    'a.csv',
    bytes('media,question\na,\xc3\xc5\xbf\xaa\xc1\xcb\xc2\xf0\n'),
    /line 2: this is not UTF-8 text/,
  ],
  [
    'a path with an escape in it',
    questions,
    'a.json',
    '{"media": "clips\\new.mp4", "question": "Why?"}',
    /taken for an escape/,
  ],
  [
    'options as objects',
    questions,
    'a.json',
    '{"media": "a.mp4", "question": "Why?", "options": [{"text": "x"}, {"text": "y"}]}',
    /an option is an object/,
  ],
  ['a path with a false escape', questions, 'a.json', '{"media": "clips\\a.mp4", "question": "Why?"}', /Windows path/],
  ['thousands or a fraction', gaze, 'a.csv', 'time,x,y\n"1,200",0.5,0.5\n', /line 2: "1,200" may be/],
  ['the same among decimal commas', gaze, 'a.csv', 'time;x;y\n1.200;0,5;0,5\n', /line 2: "1.200" may be/],
  [
    'a quoted Windows path',
    config,
    'a.yaml',
    'models:\n  m:\n    module: "C:\\new\\tool.py"',
    /line 3: .*single quotes/,
  ],
  [
    'a decimal comma in braces',
    config,
    'a.yaml',
    'models:\n  m:\n    price: {input: 2,5, output: 9}',
    /line 3: .*Write 2\.5/,
  ],
])('%s is refused with its cause', async (_, read, name, content, message) => {
  await expect(read(saved(name, content))).rejects.toThrow(message);
});

test('a long id keeps its digits, and a log cut within a letter keeps its other lines', async () => {
  const line = '{"id": 7234567890123456789, "media": "a.mp4", "answer": "x", "question": "Café?"}\n';
  const { dataset } = await recognise(saved('a.jsonl', Buffer.from(line + line).subarray(0, -5)), 'dataset');
  expect(dataset).toMatchObject({
    items: [{ id: '7234567890123456789', question: 'Café?' }],
    findings: [{ rule: 'unreadable' }],
  });
});

test("a download's copy does not displace a StreamGaze file", async () => {
  const zip = zipOf({
    'past_scene_recall (1).json': jsonLines(STREAMS.slice(1)),
    'past_scene_recall.json': jsonLines(STREAMS),
  });
  const { dataset } = await recognise(saved('a.zip', zip), 'dataset');
  expect(dataset).toMatchObject({ items: { length: 2 }, findings: [{ rule: 'several-files' }] });
});
