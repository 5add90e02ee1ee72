// Reads a YAML file that must fit a schema. A mistake in it is reported with its line and its fix.
import { type Document, isMap, isNode, isScalar } from 'yaml';
import type { z } from 'zod';
import { AppError } from '../../shared/errors';
import type { SourceFile } from './source';
import { readYaml } from './yaml';

type Path = PropertyKey[];
export interface Mistake {
  path: Path;
  fix: string;
}

const TYPES: Record<string, string> = {
  string: 'text',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list, such as [a, b]',
  object: 'a set of keys with values',
  record: 'a set of keys with values',
};

const valueAt = (content: unknown, path: Path): unknown =>
  path.reduce<unknown>((outer, key) => (outer as Record<PropertyKey, unknown> | undefined)?.[key], content);

/** The keys that the schema has at `path`. */
function keysAt(schema: z.ZodType | undefined, path: Path): string[] {
  const { def } = (schema ?? {}) as {
    def?: Record<string, never> & { shape?: Record<PropertyKey, z.ZodType>; options?: z.ZodType[] };
  };
  if (!def) return [];
  if (def.innerType) return keysAt(def.innerType, path);
  if (def.options) return def.options.flatMap((option) => keysAt(option, path));
  const [key, ...rest] = path;
  return key === undefined
    ? Object.keys(def.shape ?? {})
    : keysAt(def.shape?.[key] ?? def.element ?? def.valueType, rest);
}

function explain(schema: z.ZodType, issue: z.core.$ZodIssue, content: unknown, outer: Path = []): Mistake {
  const path = [...outer, ...issue.path];
  const name = path.findLast((key) => typeof key === 'string') ?? 'The file';
  const given = valueAt(content, path);
  const mistake = (fix: string) => ({ path, fix });
  if (given === undefined && path.length) return mistake(`"${name}" is missing. Add it.`);
  switch (issue.code) {
    case 'unrecognized_keys': {
      const [key = ''] = issue.keys;
      // YAML takes a bare {video} for a set of keys.
      if (valueAt(given, [key]) === null && path.length > 1)
        return mistake(`Put quotes around the text of "${name}", as it has braces.`);
      return {
        path: [...path, key],
        fix: `There is no key "${key}" here. Use one of: ${keysAt(schema, path).join(', ')}.`,
      };
    }
    case 'invalid_union': {
      // The alternative of the right type says the most.
      const isOfOtherType = ([first]: z.core.$ZodIssue[]) =>
        first?.path.length === 0 &&
        (first.code === 'invalid_type' || (first.code === 'invalid_value' && typeof given === 'object'));
      const issues = issue.errors.find((alternative) => !isOfOtherType(alternative)) ?? issue.errors[0] ?? [];
      const nearest = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
      return nearest ? explain(schema, nearest, content, path) : mistake(`"${name}" is not valid.`);
    }
    case 'invalid_value':
      return mistake(`"${name}" cannot be ${JSON.stringify(given)}. Use one of: ${issue.values.join(', ')}.`);
    case 'invalid_type': {
      const quote =
        issue.expected === 'string' && !Array.isArray(given) && given !== null ? ' Put quotes around it.' : '';
      return mistake(`${path.length ? `"${name}"` : name} must be ${TYPES[issue.expected] ?? issue.expected}.${quote}`);
    }
    case 'too_small':
      return mistake(
        issue.origin === 'number'
          ? `"${name}" must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}.`
          : `"${name}" must not be empty.`,
      );
    case 'too_big':
      return mistake(`"${name}" must be at most ${issue.maximum}.`);
    default:
      return mistake(issue.message);
  }
}

/** Of the key at `path`, or else of the nearest thing around it. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return document.contents?.range?.[0] ?? 0;
  const outer = document.getIn(path.slice(0, -1), true);
  const key = isMap(outer)
    ? outer.items.find((pair) => isScalar(pair.key) && pair.key.value === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(key) ? key.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}

/** `misfits` finds what the schema cannot see. */
export function readChecked<T>(file: SourceFile, schema: z.ZodType<T>, misfits?: (data: T) => Mistake[]): T {
  const { document, content } = readYaml(file);
  const { data, error } = schema.safeParse(content);
  const issue = error?.issues.find(({ code }) => code === 'unrecognized_keys') ?? error?.issues[0];
  const mistake = issue ? explain(schema, issue, content) : data && misfits?.(data)[0];
  if (!mistake) return data as T;
  const line = file.text().slice(0, offsetOf(document, mistake.path)).split('\n').length;
  throw new AppError('config', `${file.path}, line ${line}: ${mistake.fix}`);
}
