// The text that puts an item's question to a model: the run's template for it, or else its benchmark's prompt.
import { type Item, optionLines } from '../../../shared/items';
import type { PromptFile, RunSettings } from '../../../shared/runs';
import { DEFAULT_SCOPE, fillTemplate, type Placeholder } from '../../../shared/templates';
import { fillPrompt } from '../../engine/prompts';
import type { Solver } from './solver';

/** What a solver knows of an item's media. */
export type Measures = Partial<Record<Placeholder, string>>;

export const NOT_KNOWN = '(not known)';

/** A caption, or an answer to a persona, cannot be a word or a short phrase. */
export const promptKindOf = ({ kind, check, persona }: Item): string =>
  check === undefined && persona === undefined ? kind : 'long';

export const scopesOf = (item: Item): string[] => [item.task, promptKindOf(item), DEFAULT_SCOPE];

/** Its name among a run's prompts. */
export const templateName = (scope: string): string => (scope === DEFAULT_SCOPE ? 'template' : `template:${scope}`);
export const isTemplate = (name: string): boolean => /^template(?::|$)/.test(name);

/** A run holds its templates in order of precedence. */
export function templateFor(item: Item, prompts: RunSettings['prompts']): PromptFile | undefined {
  const names = scopesOf(item).map(templateName);
  return Object.entries(prompts).find(([name]) => names.includes(name))?.[1];
}

export const promptFor = (item: Item, { promptName }: Pick<Solver, 'promptName'>, settings: RunSettings): PromptFile =>
  templateFor(item, settings.prompts) ?? (settings.prompts[promptName(item, settings)] as PromptFile);

export function questionText(
  item: Item,
  solver: Pick<Solver, 'promptName'>,
  settings: RunSettings,
  measures: Measures,
): string {
  const { question } = item.source;
  const template = templateFor(item, settings.prompts);
  if (!template) return fillPrompt(promptFor(item, solver, settings), { question, ...measures });
  const { start = NOT_KNOWN, end = NOT_KNOWN, width = NOT_KNOWN, height = NOT_KNOWN } = measures;
  const seconds = Number(end) - Number(start);
  return fillTemplate(template.text, {
    ...{ question, start, end, width, height },
    question_text: item.options.length ? item.question : question,
    options: optionLines(item),
    options_in_parentheses: item.options.map(({ label, text }) => `(${label}) ${text}`).join('\n'),
    letters: item.options.map(({ label }) => label).join(', '),
    duration: Number.isNaN(seconds) ? NOT_KNOWN : String(Number(seconds.toFixed(1))),
    size: width === NOT_KNOWN ? NOT_KNOWN : `${width} x ${height}`,
    box: measures.box || '[x1, y1, x2, y2]',
  });
}
