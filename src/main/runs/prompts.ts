import { join } from 'node:path';
import { AppError } from '../../shared/errors';
import type { PromptFile } from '../../shared/runs';
import { bundledPath } from '../formats/bundled';
import { hashOf } from '../formats/hash';
import { diskFile, isFile } from '../formats/source';

/** From the workspace's `prompts/` folder if it has the file, else the one that ships with the app. */
function loadPrompt(workspace: string, name: string): PromptFile {
  const own = join(workspace, 'prompts', `${name}.txt`);
  const source = isFile(own) ? 'workspace' : 'bundled';
  const bundled = diskFile(bundledPath('configs/prompts', `${name}.txt`));
  const file = source === 'workspace' ? diskFile(own) : bundled;
  const text = file.text().replace(/\n$/, '');
  const needed = bundled
    .text()
    .match(/\{(?:question|reply|answer_[ab]|new_question|truth|questions)\}/g)
    ?.find((placeholder) => !text.includes(placeholder));
  if (needed) throw new AppError('config', `${file.path} must hold ${needed}, to mark where that text goes.`);
  return { text, hash: hashOf(text).slice(0, 12), source };
}

export function loadPrompts(workspace: string, names: Iterable<string>): Record<string, PromptFile> {
  return Object.fromEntries([...new Set(names)].sort().map((name) => [name, loadPrompt(workspace, name)]));
}

/** In one pass, so that braces in a question or a reply are never taken for a placeholder. */
export function fillPrompt({ text }: PromptFile, values: Record<string, string>): string {
  return text.replace(/\{(\w+)\}/g, (placeholder, name: string) =>
    Object.hasOwn(values, name) ? (values[name] as string) : placeholder,
  );
}
