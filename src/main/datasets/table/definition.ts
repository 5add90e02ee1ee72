// What a benchmark file says about reading its table.
import type { BenchmarkDefinition } from '../../../shared/benchmark-file';
import type { Mapping } from '../../../shared/files-api';
import type { Item } from '../../../shared/items';
import { type AnswerForm, columnsIn } from '../../../shared/read-options';
import { isTargetKind } from '../../../shared/targets';
import type { Fields } from '../../formats/fields';
import { cellOf } from './mapping';

/** Empty for the user's own questions. */
export type TableDefinition = Partial<BenchmarkDefinition>;

export function mappingIn({ fields: { answer, ...fields } = {} }: TableDefinition): Mapping {
  return answer === undefined
    ? fields
    : { ...fields, answer: typeof answer === 'string' ? answer : (answer?.column ?? null) };
}

export const facetsIn = ({ facets = {} }: TableDefinition) =>
  Object.entries(facets).map(([name, facet]) => ({ name, ...(typeof facet === 'string' ? { column: facet } : facet) }));

export const scorerKindOf = ({ scorer }: TableDefinition) =>
  (typeof scorer === 'object' ? scorer.kind : scorer) ?? 'auto';

export function answerFormIn(definition: TableDefinition): AnswerForm | undefined {
  const [kind, answer] = [scorerKindOf(definition), definition.fields?.answer];
  return isTargetKind(kind) ? kind : typeof answer === 'object' ? answer?.is : undefined;
}

/** The columns without which a table is not this benchmark's. */
export const neededColumns = (definition: TableDefinition, mapping = mappingIn(definition)): string[] => [
  ...new Set(columnsIn(...Object.values(mapping), ...facetsIn(definition).map(({ column }) => column))),
];

/** The first two facets, other than the task, are the rows and the inner rows of the breakdown. */
export function withFacets(item: Item, source: Fields, definition: TableDefinition): Item {
  if (definition.id === undefined) return item;
  const values = facetsIn(definition).flatMap(({ name, column, values: renamed = {} }) => {
    const value = String(cellOf(source, column) ?? '').trim();
    return value ? [[name, Object.hasOwn(renamed, value) ? renamed[value] : value]] : [];
  });
  const { task = definition.id, ...facets }: Record<string, string> = Object.fromEntries(values);
  const [group, subgroup] = Object.keys(definition.facets ?? {}).flatMap((name) =>
    name === 'task' ? [] : [facets[name]],
  );
  if (Object.keys(facets).length === 0) return { ...item, task };
  return { ...item, task, facets, groups: [...new Set([group ?? [], item.groups].flat())], subgroup };
}
