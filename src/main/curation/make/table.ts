// A typed question of a table benchmark: the user's own questions, or a benchmark that a file defines.
import type { BenchmarkDefinition } from '../../../shared/benchmark-file';
import { setOf } from '../../../shared/curation/making';
import { type Item, KINDS, letter } from '../../../shared/items';
import { normalised } from '../../../shared/reading/words';
import { isTargetKind, TARGET_FORMS } from '../../../shared/targets';
import { DETAILS_FIELD } from '../../datasets/details';
import { answerFormIn, facetsIn, scorerKindOf, withFacets } from '../../datasets/table/definition';
import { toItem } from '../../datasets/table/row';
import { Fields } from '../../formats/fields';
import type { Making, Typed, TypingContext } from '../benchmark';
import { kindOf, stemOf } from './media';
import { refuse, rightOption, videoIds, yesOrNo } from './typed';

type Definition = Partial<BenchmarkDefinition>;

const fieldsOf = (row: object) => new Fields({ place: '', index: 0, fields: Object.entries(row) });

/** Undefined where the benchmark's scorer takes any kind. */
function onlyKind(definition: Definition): Item['kind'] | undefined {
  const [form, scorer] = [answerFormIn(definition), scorerKindOf(definition)];
  return isTargetKind(form) ? form : scorer === 'auto' ? undefined : scorer === 'text' ? 'open' : scorer;
}

function questionRow(typed: Typed, only: Item['kind'] | undefined) {
  const { question, options = [], kind = options.length ? 'choice' : only } = typed;
  if (kind !== 'choice' && options.length)
    refuse(`A question of the kind ${kind} has no options. Leave out one or the other.`);
  if (only && kind !== only) refuse(`This benchmark scores only questions of the kind ${only}, not ${kind}.`);
  if (kind !== 'choice')
    return { question, answer: kind === 'yes-no' ? yesOrNo(typed) : typed.answer, [DETAILS_FIELD]: { kind } };
  // Labelled, so that an option that is itself a letter is never taken for one.
  const labelled = options.map((text, index) => `${letter(index)}. ${text}`);
  return { question, answer: letter(rightOption(typed)), options: labelled };
}

/** Values are renamed as at an import, and one that is given also sets the other facets that rename the same column. */
function withTypedFacets(item: Item, { task, facets: others }: Typed, definition: Definition): Item {
  const facets = facetsIn(definition);
  const names = facets.map(({ name }) => name);
  const given = new Map(Object.entries({ ...others, ...(task && { task }) }));
  const unknown = [...given.keys()].find((name) => !names.includes(name));
  if (unknown) refuse(`This benchmark has no facet "${unknown}". It has: ${names.join(', ') || 'none'}.`);
  const cells = facets.map(({ name, column, values = {} }) => {
    const renamed = (value: string) => (Object.hasOwn(values, value) ? values[value] : value);
    const sameColumn = facets.flatMap((other) => (other.column === column && given.get(other.name)) || []);
    const cell = given.get(name) ?? sameColumn.find((value) => Object.hasOwn(values, value));
    const clash = sameColumn.find((value) => Object.hasOwn(values, value) && renamed(value) !== renamed(cell ?? ''));
    if (clash) refuse(`With ${clash}, the ${name} is ${renamed(clash)}, not ${cell}. Leave out one or the other.`);
    if (name === 'task' && cell === undefined) refuse('Name the task (--task).');
    return [name, cell && renamed(cell)];
  });
  const byName = Object.fromEntries(names.map((name) => [name, name]));
  return withFacets(item, fieldsOf(Object.fromEntries(cells)), { id: definition.id, facets: byName });
}

/** With no definition, for the user's own questions. */
export function tableMaking(definition: Definition = {}): Making {
  const only = onlyKind(definition);
  const sets = definition.id === undefined;
  const build = (typed: Typed, context: TypingContext): Item[] => {
    const { question, start, end, groups: tags, target, alsoRight, alwaysWrong } = typed;
    const { file, freeId } = context;
    const row = {
      ...{ id: freeId((index) => `made-${index}`).id, media: file.name, start, end, tags },
      ...questionRow(typed, only),
      group: sets && kindOf(file) === 'video' ? setOf(stemOf(file.name), videoIds(context)) : undefined,
    };
    const item = withTypedFacets(toItem(fieldsOf(row), false), typed, definition);
    if (isTargetKind(item.kind) && item.key === null)
      refuse(`The answer must be ${TARGET_FORMS[item.kind]}, not "${typed.answer}".`);
    const conflict = item.conflict && { set: item.conflict.set, match: `${item.kind}/${normalised(question)}/1` };
    return [{ ...item, conflict, evidence: target && { box: target }, alsoRight, alwaysWrong }];
  };
  return {
    takes: [
      ...(['kind', 'options', 'groups', 'start', 'end', 'target', 'alsoRight', 'alwaysWrong'] as const),
      ...(definition.facets ? (['task', 'facets'] as const) : []),
    ],
    build,
    mediaKinds: ['video', 'image'],
    sets,
    tableForm: (items) => ({
      kinds: only ? [only] : [...KINDS],
      facets: facetsIn(definition).map(({ name }) => ({
        name,
        values: [
          ...new Set(items.flatMap(({ task, facets }) => (name === 'task' ? task : (facets?.[name] ?? [])))),
        ].sort(),
      })),
    }),
  };
}
