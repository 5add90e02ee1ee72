// A model's or a run's own wording around a question, such as the template that a checkpoint was trained with.
import { AppError } from './errors';

/** By scope: a task's name, a kind of question, or `default`. */
export type Templates = Record<string, string>;

export const DEFAULT_SCOPE = 'default';
/** The kinds of question that have a bundled prompt. `long` is a caption, or an answer to a persona. */
export const PROMPT_KINDS = ['choice', 'yes-no', 'open', 'long', 'number', 'spans', 'box'] as const;

export const PLACEHOLDERS = [
  'question',
  'question_text',
  'options',
  'options_in_parentheses',
  'letters',
  'start',
  'end',
  'duration',
  'width',
  'height',
  'size',
  'box',
] as const;
export type Placeholder = (typeof PLACEHOLDERS)[number];

/** `{{name}}` is no placeholder, and stands for `{name}` itself. */
const PLACEHOLDER = /\{(\{\w+\})\}|\{(\w+)\}/g;

const placeholdersIn = (template: string): string[] =>
  [...template.matchAll(PLACEHOLDER)].flatMap(([, , name]) => name ?? []);

/** In one pass, so that braces in a question are never taken for a placeholder. */
export const fillTemplate = (template: string, values: Record<Placeholder, string>): string =>
  template.replace(PLACEHOLDER, (_, literal: string | undefined, name: Placeholder) => literal ?? values[name]);

/** `owner` completes "The template of". */
export function checkTemplate(template: string, scope: string, owner: string, hasOptions = scope === 'choice'): void {
  const fault = (text: string) =>
    new AppError('config', `The template${scope === DEFAULT_SCOPE ? '' : ` for ${scope}`} of ${owner} ${text}`);
  const used = placeholdersIn(template);
  const unknown = used.find((name) => !PLACEHOLDERS.includes(name as Placeholder));
  if (unknown !== undefined)
    throw fault(
      `holds {${unknown}}, which is no placeholder. Use ${PLACEHOLDERS.map((name) => `{${name}}`).join(', ')}, or write {{${unknown}}} to send it as text.`,
    );
  if (!used.includes('question') && !used.includes('question_text'))
    throw fault('has no place for the question. Add {question}, or {question_text} and {options}.');
  if (hasOptions && !used.some((name) => name === 'question' || name.startsWith('options')))
    throw fault('has no place for the options, which its questions have. Add {options}, or use {question}.');
}

/** A single text is the template for all questions. */
export const templatesOf = (given: string | Templates | null | undefined): Templates =>
  typeof given === 'string' ? { [DEFAULT_SCOPE]: given } : (given ?? {});
