import type { TableReading } from '../../../shared/datasets';
import type { Finding, Item } from '../../../shared/items';
import { parseBox, parseSpans } from '../../../shared/targets';
import { count, some } from '../../../shared/text';
import { fieldName } from '../../formats/records';

/** Those with a name like `answer_choices`, or that are a series like `opt_1`, `opt_2`. */
function likelyOptions(columns: string[]): string[] {
  const series = Map.groupBy(columns, (name) => /^(\p{L}{3,})[a-h\d]$/u.exec(fieldName(name))?.[1]);
  series.delete(undefined);
  return (
    [...series.values()].find(({ length }) => length > 2) ??
    columns.filter((name) => /option|choice|candidate|distractor/i.test(name))
  );
}

/** Says why, where most of a table's items cannot be graded. That is nearly always a column that was not understood. */
export function mostlyUngradable(items: Item[], { file, mapping, unused, answerIs }: TableReading): Finding[] {
  const isMost = (part: Item[]) => 2 * part.length > items.length;
  const share = (part: Item[]) => `${part.length.toLocaleString('en-US')} of ${count(items.length, 'item')}`;
  const others = unused.length ? ` The unused columns are: ${some(unused, 12)}.` : '';
  const finding = (severity: Finding['severity'], fault: string, withFlags: string, inApp: string): Finding[] => [
    {
      item: null,
      rule: 'mostly-ungradable',
      severity,
      message: `${file}: ${fault}. ${withFlags}.${others}`,
      brief: `${fault}. ${inApp}.`,
    },
  ];
  const open = items.filter(({ kind, key }) => kind === 'open' && key !== null);
  const lettered = open.filter(({ key, question }) => /^[A-J]$/.test(key ?? '') && !/\bB[.):]/.test(question));
  if (isMost(lettered) && unused.length)
    return finding(
      'error',
      `${share(lettered)} have a letter for an answer, and no options`,
      'Name their columns with --map options=A,B,C',
      'Choose their columns',
    );
  const options = isMost(open) ? likelyOptions(unused) : [];
  if (options.length)
    return finding(
      'warning',
      `${share(open)} have no options, though ${some(options)} may hold them`,
      `If so, give --map options=${options.join()}`,
      'If so, choose that role',
    );
  const targets = answerIs ? [] : open.filter(({ key }) => key?.startsWith('[') && (parseSpans(key) ?? parseBox(key)));
  if (isMost(targets))
    return finding(
      'warning',
      `${share(targets)} have an answer like ${targets[0]?.key}, which is compared as text`,
      'For time spans or boxes, give --answer-is spans or box',
      'For time spans or boxes, say what the answers are',
    );
  const keyless = items.filter(({ key, check, withheld }) => key === null && !check && !withheld);
  if (!isMost(keyless)) return [];
  if (!mapping.answer)
    return finding(
      unused.length ? 'error' : 'warning',
      'no column holds the answers, so no item can be graded',
      'Name it with --map answer=COLUMN',
      'Choose it, if there is one',
    );
  return finding(
    'error',
    `${share(keyless)} cannot be graded, as "${mapping.answer}" gives them no key`,
    'Say what it holds with --answer-is, or name other columns with --map',
    'Say what the answers are, or choose other columns',
  );
}
