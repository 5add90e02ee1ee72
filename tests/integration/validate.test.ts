import { join } from 'node:path';
import * as fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { keyPlace } from '../../src/main/curation/validate/balance';
import { balancedOrders } from '../../src/main/curation/validate/fixes';
import type { Item } from '../../src/shared/items';
import { cliJson } from '../support/cli';
import { choiceDataset, tempCompassFolder } from '../support/datasets';
import { jsonLines, REFERENCE, scratch, write } from '../support/files';
import { numberedVideo, numbersOn } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const base = { media: 'clip.mp4', question: 'Where does the cart go?', options: ['left', 'right'], answer: 'A' };
const asking = (question: string, more: object = {}) => ({ ...base, question, ...more });
const pair = (group: string, question: string, answers: string[]) =>
  answers.map((answer, start) => asking(question, { group, answer, start, end: start + 1 }));

/** For each rule, rows of which the last is faulty, and rows that come close and are sound. */
const CASES: Record<string, { faulty: object[]; sound: object[] }> = {
  'missing-media': { faulty: [{ ...base, media: 'gone.mp4' }], sound: [base] },
  'unreadable-media': { faulty: [{ ...base, media: 'text.mp4' }], sound: [] },
  'time-outside-video': {
    faulty: [asking('Late?', { end: '00:12' })],
    sound: [asking('In time?', { start: 9, end: 10 })],
  },
  'answer-not-in-options': {
    faulty: [asking('Up?', { answer: 'C' })],
    sound: [asking('By text?', { answer: 'right' })],
  },
  'missing-answer': { faulty: [asking('Keyless?', { answer: '' })], sound: [] },
  'duplicate-options': {
    faulty: [asking('Twice?', { options: ['To the left', 'to  the LEFT', 'right'] })],
    sound: [asking('Signed?', { options: ['1', '-1', '1.5', '15'] })],
  },
  'duplicate-item': {
    faulty: [asking('Is it red?'), asking('is  it RED?', { options: ['right', 'left'], answer: 'B' })],
    sound: [asking('Is it blue?'), asking('Is it blue?', { start: 2 })],
  },
  'conflicting-answers': {
    faulty: [asking('Is it wet?'), asking('Is it wet?', { answer: 'B' })],
    sound: [asking('Is it dry?'), asking('Is it dry?', { options: ['up', 'down'], answer: 'B' })],
  },
  'near-duplicate': {
    faulty: [asking('Where does the small dog run first?'), asking('Where does the small brown dog run first?')],
    sound: [asking('Where does the big cat jump first?'), asking('Where does the big cat jump last?')],
  },
  'answer-in-question': {
    faulty: [asking('Where is the cart that rolls left going?')],
    sound: [asking('Does the van go left or right?')],
  },
  'shared-key': {
    faulty: pair('same', 'Which way first?', ['A', 'A']),
    sound: pair('opposite', 'Which way next?', ['A', 'B']),
  },
};

function plantedFile(folder: string): string {
  numberedVideo(join(folder, 'clip.mp4'), { frames: 100 });
  write(join(folder, 'text.mp4'), 'not a video');
  const rows = Object.entries(CASES).flatMap(([rule, { faulty, sound }]) => [
    ...faulty.map((row, n) => ({ ...row, id: n === faulty.length - 1 ? rule : `before-${rule}` })),
    ...sound.map((row, n) => ({ ...row, id: `sound-${rule}-${n}` })),
  ]);
  // Most keys above are A, and these even that out.
  const filler = Array.from({ length: 20 }, (_, n) =>
    asking(`Filler ${n}?`, { id: `filler${n}`, answer: 'B', options: ['near', 'afar'] }),
  );
  return write(join(folder, 'planted.jsonl'), jsonLines([...rows, ...filler]));
}

test('each rule finds its planted fault and nothing else, and the command exits with 1', async () => {
  const folder = scratch();
  const { status, json } = await cliJson(['validate', plantedFile(folder), '--workspace', join(folder, 'w')]);
  expect(status).toBe(1);
  expect(json.items).toBe(48);
  const warnings = ['missing-answer', 'near-duplicate', 'answer-in-question', 'shared-key'];
  expect(json.findings).toMatchObject(
    Object.keys(CASES).map((rule) => ({
      item: rule,
      rule,
      severity: warnings.includes(rule) ? 'warning' : 'error',
      message: expect.any(String),
    })),
  );
});

test('the quick check finds a late time, and the safe repairs are made and undone', async () => {
  const { folder, call, bring } = await openWorkspace();
  const dataset = await bring(plantedFile(folder));
  const rules = async (quick?: boolean) =>
    (await call('curation.validate', { dataset, quick })).findings.map(({ rule }) => rule);
  expect(await rules(true)).toEqual(Object.keys(CASES).filter((rule) => rule !== 'unreadable-media'));

  await call('curation.fix', { dataset, fix: 'reject-duplicates' });
  await call('curation.fix', { dataset, fix: 'merge-options' });
  expect(await rules()).toEqual(Object.keys(CASES).filter((rule) => !rule.startsWith('duplicate-')));
  const { item } = await call('curation.item', { dataset, item: 'duplicate-options' });
  expect(item.source.question).toBe('Twice?\nA. To the left\nB. right');
  await call('curation.undo', { dataset });
  await call('curation.undo', { dataset });
  expect(await rules()).toEqual(Object.keys(CASES));

  const live = async (edit: object) =>
    (await call('curation.check', { dataset, item: 'conflicting-answers', edit })).map(({ rule }) => rule);
  expect(await live({})).toEqual(['conflicting-answers']);
  expect(await live({ key: 'A' })).toEqual(['duplicate-item']);
  expect(await live({ question: 'Is it warm?', end: 11 })).toEqual(['time-outside-video']);
});

test('a favoured position or length is found, and a seeded reshuffle keeps every right answer', async () => {
  const { folder, call, bring } = await openWorkspace();
  numberedVideo(join(folder, 'clip.mp4'), { frames: 5 });
  const set = (name: string, row: (n: number) => object) =>
    bring(
      write(
        join(folder, `${name}.jsonl`),
        jsonLines(Array.from({ length: 60 }, (_, n) => ({ ...base, question: `Question ${n}?`, ...row(n) }))),
      ),
    );
  const rules = async (dataset: string) =>
    (await call('curation.validate', { dataset })).findings.map(({ rule }) => rule);
  const spread = (n: number, key: string) => ({
    options: ['east', 'north'].toSpliced(n % 3, 0, key).map((text) => `${text} ${n}`),
    answer: `${key} ${n}`,
  });
  expect(await rules(await set('fair', (n) => spread(n, n % 4 ? 'up' : 'upwards')))).toEqual([]);
  expect(await rules(await set('long', (n) => spread(n, 'straight ahead')))).toEqual(['longest-option']);
  expect(await rules(await set('yes', () => ({ options: undefined, answer: 'yes' })))).toEqual(['position-imbalance']);

  const first = (n: number) => ({ options: ['down', 'east', n ? 'west' : 'None of the above'], answer: 'A' });
  const orders = [];
  for (const [name, seed] of [
    ['a', 7],
    ['b', 7],
    ['c', 8],
  ] as const) {
    const dataset = await set(name, first);
    expect(await rules(dataset)).toEqual(['position-imbalance', 'same-answer']);
    await call('curation.fix', { dataset, fix: 'reshuffle', seed });
    expect(await rules(dataset)).toEqual(['same-answer']);
    const items = await Promise.all(
      Array.from({ length: 60 }, async (_, n) => (await call('curation.item', { dataset, item: String(n) })).item),
    );
    expect(new Set(items.map((item) => item.options[keyPlace(item)]?.text))).toEqual(new Set(['down']));
    expect(items[0]?.options.map(({ text }) => text)).toEqual(first(0).options);
    orders.push(items.map((item) => item.source.question));
  }
  expect(orders[0]).toEqual(orders[1]);
  expect(orders[0]).not.toEqual(orders[2]);
});

test('a reshuffle spreads keys evenly, and keeps siblings’ keys in different places', () => {
  fc.assert(
    fc.property(fc.integer({ min: 2, max: 6 }), fc.integer({ min: 1, max: 40 }), fc.integer(), (width, sets, seed) => {
      const options = Array.from({ length: width }, (_, n) => ({ label: String(n), text: `text ${n}` }));
      const item = (id: string, key: number, set?: string) =>
        ({ id, task: 't', question: 'q', options, key: String(key), conflict: set && { set, match: 'm' } }) as Item;
      const places = (items: Item[]) => {
        const orders = balancedOrders(items, seed);
        return items.map((own) => orders.get(own)?.indexOf(keyPlace(own)));
      };
      const lone = places(Array.from({ length: sets }, (_, n) => item(`i${n}`, 0)));
      const counts = options.map((_, place) => lone.filter((own) => own === place).length);
      expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
      const paired = places(Array.from({ length: 2 * sets }, (_, n) => item(`i${n}`, n % 2, `s${n >> 1}`)));
      for (let n = 0; n < sets; n++) expect(paired[2 * n]).not.toBe(paired[2 * n + 1]);
    }),
    { seed: 1 },
  );
});

test('the rules of the other benchmarks: targets, answer lists, captions and empty options', async () => {
  const { folder, call, bring } = await openWorkspace();
  const picture = await sharp({ create: { width: 40, height: 20, channels: 3, background: 'red' } })
    .png()
    .toBuffer();
  write(join(folder, 'p.png'), picture);
  const needle = (id: string, more: object) => ({
    id,
    image_path: 'p.png',
    question: `What is at ${id}?`,
    answer: 'a cup',
    ...more,
  });
  const rows = [
    needle('inside', { bbox: [0, 0, 40, 20], neg_answers: ['a mug'] }),
    needle('outside', { bbox: [30, 10, 50, 20] }),
    needle('both', { neg_answers: ['A cup'] }),
  ];
  const found = async (path: string) =>
    (await call('curation.validate', { dataset: await bring(path) })).findings.map(
      ({ item, rule }) => `${item} ${rule}`,
    );
  expect(await found(write(join(folder, 'needles.jsonl'), jsonLines(rows)))).toEqual([
    'outside target-outside-picture',
    'both conflicting-answers',
  ]);

  const compass = tempCompassFolder(join(folder, 'compass'));
  expect((await found(compass)).filter((line) => !line.includes('/17/'))).toEqual([]);
  write(join(compass, 'questions/multi-choice.json'), {
    900: { direction: [{ question: 'Where?\nA. left\nB. \nC. up', answer: 'A. left' }] },
  });
  write(join(compass, 'questions/yes_no.json'), { 900: { direction: [{ question: ' ', answer: 'no' }] } });
  expect((await found(compass)).filter((line) => !line.includes('/17/'))).toEqual([
    'multi-choice/900/direction/1 too-few-options',
    'yes_no/900/direction/2 empty-question',
    'captioning/900_reverse/direction/0 missing-check',
  ]);
});

test('the audit sends no frame, one frame, and the same frames out of order', async () => {
  const { folder, server, call, bring } = await openWorkspace(() => 'A');
  const dataset = await bring(choiceDataset(folder, 1));
  const { runs } = await call('curation.startAudit', { dataset, frames: 4 });
  for (const run of runs) await call('runs.wait', { run });
  const sent = await Promise.all(server.seen.map(({ pictures }) => numbersOn(pictures)));
  expect(sent.sort((a, b) => a.length - b.length)).toEqual([[], [expect.any(Number)], [26, 0, 39, 13]]);
});

describe.skipIf(!REFERENCE)('the real TempCompass questions', () => {
  test('have one repeated question, and no other error but their missing videos', async () => {
    const { call } = await openWorkspace();
    const { dataset } = await call('datasets.import', { path: join(REFERENCE, 'tempcompass'), questionsOnly: true });
    const { items, findings } = await call('curation.validate', { dataset: dataset.name });
    expect(items).toBe(7540);
    expect(findings.filter(({ severity, rule }) => severity === 'error' && rule !== 'missing-media')).toMatchObject([
      { item: expect.stringMatching(/^yes_no\/1092813279_concat_1\//), rule: 'duplicate-item' },
    ]);
  });
});
