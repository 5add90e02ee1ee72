// Which prompts a run uses: its own, then its model's, then its dataset's, the workspace's and the bundled ones.
import { AppError } from '../../shared/errors';
import type { Item } from '../../shared/items';
import type { RunRequest } from '../../shared/requests';
import type { PromptFile, RunSettings } from '../../shared/runs';
import { checkTemplate, DEFAULT_SCOPE, PROMPT_KINDS, templatesOf } from '../../shared/templates';
import { some } from '../../shared/text';
import { datasetPrompts, isWritten, promptOf, systemPrompt, typedPrompt } from '../engine/prompts';
import type { Dataset } from '../store/datasets';
import { benchmarkOf } from './benchmark';
import type { Services } from './services';
import { isTemplate, scopesOf, templateFor, templateName } from './solvers/question';
import { type PromptSettings, promptNames } from './solvers/solver';

type Prompts = RunSettings['prompts'];

const KIND_SCOPES: readonly string[] = PROMPT_KINDS;

/** Those for a task, then those for a kind, then the default. */
function inOrder(templates: Record<string, string>): [string, string][] {
  const rank = (scope: string) => (scope === DEFAULT_SCOPE ? 2 : Number(KIND_SCOPES.includes(scope)));
  return Object.entries(templates).sort(([a], [b]) => rank(a) - rank(b) || (a < b ? -1 : 1));
}

/** The templates that some of `items` get, in order of precedence. */
function templatesFor({ models }: Services, request: RunRequest, model: string, items: Item[]): Prompts {
  const { templates, location } = models.prompts(model);
  const layers = [
    { source: 'run', owner: 'this run', given: templatesOf(request.template) },
    { source: 'model', owner: location, given: request.template === null ? {} : templates },
  ] as const;
  const candidates = layers.flatMap(({ given, ...layer }) =>
    inOrder(given).map(([scope, text]) => ({ ...layer, scope, text })),
  );
  const byTemplate = Map.groupBy(items, (item) => candidates.find(({ scope }) => scopesOf(item).includes(scope)));
  const used = candidates.flatMap((candidate): [string, PromptFile][] => {
    const { scope, text, source, owner } = candidate;
    const asked = byTemplate.get(candidate);
    const hasOptions = asked?.some(({ options }) => options.length > 0);
    if (asked || source === 'run') checkTemplate(text, scope, owner, hasOptions);
    return asked ? [[templateName(scope), typedPrompt(text, source)]] : [];
  });
  return Object.fromEntries(used);
}

function checkScopes(request: RunRequest, dataset: string, items: Item[]): void {
  const known = [...new Set([...items.map(({ task }) => task), ...KIND_SCOPES, DEFAULT_SCOPE])];
  const unknown = Object.keys(templatesOf(request.template)).find((scope) => !known.includes(scope));
  if (unknown !== undefined)
    throw new AppError(
      'input',
      `A template is given for "${unknown}", which is no task of "${dataset}" and no kind of question. Use one of: ${some(known, 30)}.`,
    );
}

/** Adds the prompt files that `items` need beyond `prompts`. */
export function withPromptFiles(
  { store }: Services,
  dataset: Dataset,
  prompts: Prompts,
  items: Item[],
  settings: PromptSettings,
): Prompts {
  const { solver } = benchmarkOf(dataset);
  const plain = items.filter((item) => !templateFor(item, prompts));
  const lacking = promptNames(solver, plain, settings).filter((name) => !prompts[name]);
  return { ...prompts, ...datasetPrompts(store, dataset.id, lacking, solver.promptTexts) };
}

/** `items` are those of the chosen tasks. Only what they use is recorded, so that a template for other questions changes no run. */
export function runPrompts(
  services: Services,
  dataset: Dataset,
  model: string,
  request: RunRequest,
  items: Item[],
  settings: PromptSettings,
): Prompts {
  const { recordedPrompts } = request;
  if (recordedPrompts) {
    const { solver } = benchmarkOf(dataset);
    const needed = promptNames(solver, items, settings);
    const kept = Object.entries(recordedPrompts)
      .filter(([name, prompt]) => isWritten(prompt) || needed.includes(name))
      .map(([name, { text, source }]) => {
        if (isTemplate(name)) checkTemplate(text, DEFAULT_SCOPE, 'the recorded run');
        return [name, promptOf(text, source)];
      });
    return withPromptFiles(services, dataset, Object.fromEntries(kept), items, settings);
  }
  checkScopes(request, dataset.name, services.store.datasets.items(dataset.id).list);
  const written = {
    ...systemPrompt(services.models, model, request.system),
    ...templatesFor(services, request, model, items),
  };
  return withPromptFiles(services, dataset, written, items, settings);
}

/** A model's template under a misspelt task or kind would otherwise go unused with no sign. */
export function unusedTemplates({ models, store }: Services, model: string, dataset: Dataset): string[] {
  const scopes = Object.keys(models.prompts(model).templates).filter(
    (scope) => scope !== DEFAULT_SCOPE && !KIND_SCOPES.includes(scope),
  );
  const { list } = store.datasets.items(dataset.id);
  return scopes.length === 0 || list.some(({ task }) => scopes.includes(task))
    ? []
    : [`"${model}" has templates for ${some(scopes)}, but "${dataset.name}" has no such task, so they are not used.`];
}
