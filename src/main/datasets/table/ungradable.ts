import type { TableReading } from '../../../shared/datasets';
import type { Finding, Item } from '../../../shared/items';
import { count, some } from '../../../shared/text';

/** Says why, where most of a table's items cannot be graded. That is nearly always a column that was not understood. */
export function mostlyUngradable(path: string, items: Item[], { mapping, unused }: TableReading): Finding[] {
  const isMost = (part: Item[]) => 2 * part.length > items.length;
  const keyless = items.filter(({ key, check }) => key === null && !check);
  const lettered = items.filter(
    ({ kind, key, question }) => kind === 'open' && /^[A-J]$/.test(key ?? '') && !/\bB[.):]/.test(question),
  );
  const others = unused.length ? ` The unused columns are: ${some(unused, 12)}.` : '';
  const finding = (severity: Finding['severity'], text: string): Finding[] => [
    { item: null, rule: 'mostly-ungradable', severity, message: `${path}: ${text}${others}` },
  ];
  const share = (part: Item[]) => `${part.length.toLocaleString('en-US')} of ${count(items.length, 'item')}`;
  if (isMost(lettered) && unused.length)
    return finding(
      'error',
      `${share(lettered)} have a letter for an answer, and no options. Name their columns with --map options=A,B,C.`,
    );
  if (!isMost(keyless)) return [];
  if (!mapping.answer)
    return finding(
      unused.length ? 'error' : 'warning',
      'no column holds the answers, so no item can be graded. Name it with --map answer=COLUMN.',
    );
  return finding(
    'error',
    `${share(keyless)} cannot be graded, as "${mapping.answer}" gives them no key. Say what it holds with --answer-is, or name other columns with --map.`,
  );
}
