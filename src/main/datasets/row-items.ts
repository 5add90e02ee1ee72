// What the readers of a file with a row for each item share.

import { basename, dirname } from 'node:path';
import { AppError } from '../../shared/errors';
import { type Finding, type Item, unreadable } from '../../shared/items';
import { isTargetKind, TARGET_FORMS } from '../../shared/targets';
import { clip } from '../../shared/text';
import { Fields, RowFault } from '../formats/fields';
import type { Table } from '../formats/find-table';
import { freeName } from '../store/database';

function keyFindings({ id, kind, key, withheld, source: { answer } }: Item, path: string, line: string): Finding[] {
  if (key !== null || withheld) return [];
  const place = `${path}, ${line}`;
  if (isTargetKind(kind) && answer !== '')
    return [
      {
        item: id,
        rule: 'invalid-answer',
        severity: 'error',
        message: `${place}: the answer "${clip(answer, 60)}" is not ${TARGET_FORMS[kind]}. Correct it there.`,
      },
    ];
  if (kind === 'choice' && answer !== '') {
    return [
      {
        item: id,
        rule: 'answer-not-in-options',
        severity: 'error',
        message: `${place}: the answer "${answer}" is neither an option's letter nor its text. Correct it there${/^\d+$/.test(answer) ? ', or, if it is a position, give --answer-is=index0 or --answer-is=index1' : ''}.`,
        brief: `${line}: the answer "${answer}" is neither an option's letter nor its text.`,
      },
    ];
  }
  return [
    {
      item: id,
      rule: 'missing-answer',
      severity: 'warning',
      message: `${place}: there is no answer, so replies are collected but stay unread. Add one to score them.`,
    },
  ];
}

const ID_FIELDS = ['id', 'promptsn'];

export class NoReadableRow extends AppError {
  constructor(
    noun: string,
    readonly findings: Finding[],
  ) {
    super('input', `No ${noun} could be read. The first fault: ${findings[0]?.message}`);
  }
}

/** Each row that can be read, with an id of its own. `noun` is what a message calls a row. */
export function readRowItems<T extends { item: Item }>(
  { file, records }: Table,
  noun: 'row' | 'line',
  read: (fields: Fields) => T,
): { entries: T[]; findings: Finding[]; isGiven(id: string): boolean } {
  const findings = records.faults.map(unreadable);
  const entries = new Map<string, T>();
  const given = new Set<string>();
  for (const row of records.rows) {
    const place = `${file.path}, ${row.place}`;
    try {
      const fields = new Fields(row);
      const entry = read(fields);
      const item = { ...entry.item, id: freeName(entry.item.id, (id) => entries.has(id)) };
      if (item.id !== entry.item.id) {
        const message = `${place}: the id "${entry.item.id}" is taken, so this item is "${item.id}". Give each ${noun} its own id.`;
        findings.push({ item: item.id, rule: 'duplicate-id', severity: 'warning', message });
        // Which of the two rows has the id depends on their order.
        given.delete(entry.item.id);
      } else if (ID_FIELDS.some((name) => String(fields.raw(name)).trim() === item.id)) given.add(item.id);
      entries.set(item.id, { ...entry, item });
      findings.push(...keyFindings(item, file.path, row.place));
    } catch (error) {
      if (!(error instanceof RowFault)) throw error;
      findings.push(unreadable(`${place}: ${error.message}. The ${noun} is left out until then.`));
    }
  }
  if (entries.size === 0) throw new NoReadableRow(noun, findings);
  return { entries: [...entries.values()], findings, isGiven: (id) => given.has(id) };
}

/** The file's name, or its folder's where that is `bland`. */
export function datasetName({ file }: Table, bland: RegExp): string {
  const stem = basename(file.name).replace(/\.\w+$/, '');
  return bland.test(stem) ? basename(dirname(file.path)).replace(/\.zip$/i, '') : stem;
}
