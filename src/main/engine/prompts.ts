import { join } from 'node:path';
import { AppError } from '../../shared/errors';
import type { PromptFile } from '../../shared/runs';
import { bundledPath } from '../formats/bundled';
import { hashOf } from '../formats/hash';
import { diskFile, isFile } from '../formats/source';
import type { ModelCatalog } from '../models/catalog';
import type { Store } from '../store/store';

const bundledFile = (name: string) => diskFile(bundledPath('configs/prompts', `${name}.txt`));

export const bundledPrompt = (name: string): string => bundledFile(name).text().replace(/\n$/, '');

export const replacementPath = (workspace: string, name: string): string => join(workspace, 'prompts', `${name}.txt`);

/** A replacement must keep the bundled prompt's placeholders. `where` names it in the message. */
export function checkPrompt(name: string, text: string, where: string): void {
  const needed = bundledFile(name)
    .text()
    .match(/\{(?:question|reply|answer_[ab]|new_question|truth|questions|brief)\}/g)
    ?.find((placeholder) => !text.includes(placeholder));
  if (needed) throw new AppError('config', `${where} must hold ${needed}, to mark where that text goes.`);
}

export const promptOf = (text: string, source: PromptFile['source']): PromptFile => ({
  text,
  hash: hashOf(text).slice(0, 12),
  source,
});

/** A text from a form, a file or YAML. Its line endings and its last line break depend on which, and so are evened out. */
export const typedPrompt = (text: string, source: 'run' | 'model'): PromptFile =>
  promptOf(text.replaceAll('\r\n', '\n').replace(/\n$/, ''), source);

/** A system prompt or a template, as opposed to one of the prompt files. */
export const isWritten = ({ source }: Pick<PromptFile, 'source'>): boolean => source === 'run' || source === 'model';

/** To spread among a run's prompts: the run's own system prompt, else its model's, else nothing. */
export function systemPrompt(models: ModelCatalog, model: string, ofRun?: string): Record<string, PromptFile> {
  const text = ofRun ?? models.prompts(model).system ?? '';
  return text.trim() ? { system: typedPrompt(text, ofRun === undefined ? 'model' : 'run') } : {};
}

/** The dataset's own if it came with one, else from the workspace's `prompts/` folder, else the one that ships with the app. */
function loadPrompt(workspace: string, name: string, ofDataset: string | undefined): PromptFile {
  if (ofDataset !== undefined) return promptOf(ofDataset, 'dataset');
  const replacement = replacementPath(workspace, name);
  const source = isFile(replacement) ? 'workspace' : 'bundled';
  const file = source === 'workspace' ? diskFile(replacement) : bundledFile(name);
  const text = file.text().replace(/\n$/, '');
  checkPrompt(name, text, file.path);
  return promptOf(text, source);
}

export function loadPrompts(
  workspace: string,
  names: Iterable<string>,
  ofDataset: Record<string, string> = {},
): Record<string, PromptFile> {
  return Object.fromEntries(
    [...new Set(names)].sort().map((name) => [name, loadPrompt(workspace, name, ofDataset[name])]),
  );
}

/** The prompts with which a dataset is evaluated. `ofBenchmark` holds those that its benchmark's file gives. */
export const datasetPrompts = (
  store: Store,
  datasetId: number,
  names: string[],
  ofBenchmark: Record<string, string> = {},
): Record<string, PromptFile> => {
  const { inline = [], inFiles = [] } = Object.groupBy(names, (name) =>
    Object.hasOwn(ofBenchmark, name) ? 'inline' : 'inFiles',
  );
  return {
    ...Object.fromEntries(inline.map((name) => [name, promptOf(ofBenchmark[name] as string, 'bundled')])),
    ...loadPrompts(store.folder, inFiles, store.manifests.of(datasetId)?.prompts),
  };
};

/** In one pass, so that braces in a question or a reply are never taken for a placeholder. */
export function fillPrompt({ text }: PromptFile, values: Record<string, string>): string {
  return text.replace(/\{(\w+)\}/g, (placeholder, name: string) =>
    Object.hasOwn(values, name) ? (values[name] as string) : placeholder,
  );
}
