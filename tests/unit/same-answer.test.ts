import { expect, test } from 'vitest';
import { balanceFaults } from '../../src/main/curation/validate/balance';
import { type Item, letter } from '../../src/shared/items';

const COLOURS = ['red', 'tan', 'sky', 'ink'];
const open = (key: string) => ({ task: 't', kind: 'open', options: [], key }) as unknown as Item;

/** The options turn by one place from item to item, so that no position is favoured. */
function choice(answer: string, turn: number): Item {
  const options = COLOURS.map((_, place) => ({ label: letter(place), text: COLOURS[(place + turn) % 4] as string }));
  return { ...open(options.find(({ text }) => text === answer)?.label ?? ''), kind: 'choice', options };
}

const faultsOf = (length: number, item: (n: number) => Item) =>
  balanceFaults(Array.from({ length }, (_, n) => item(n))).map(({ rule, message }) => `${rule}: ${message}`);

test('one answer that is right too often is a warning, wherever it stands and however it is spelt', () => {
  expect(faultsOf(30, (n) => choice('red', n))).toEqual([expect.stringMatching(/^same-answer.*"red".*30 of 30/)]);
  expect(faultsOf(30, (n) => open(n % 2 ? 'A cup' : 'a  cup'))).toEqual([expect.stringContaining('30 of 30')]);
  expect(faultsOf(100, (n) => open(n < 30 ? 'cup' : `thing ${n}`))).toEqual([expect.stringContaining('30 of 100')]);
});

test('a few answers that are right equally often are not', () => {
  expect(faultsOf(80, (n) => choice(COLOURS[(n >> 2) % 4] as string, n))).toEqual([]);
  expect(faultsOf(80, (n) => open(COLOURS[n % 4] as string))).toEqual([]);
  expect(faultsOf(9, () => open('cup'))).toEqual([]);
});
