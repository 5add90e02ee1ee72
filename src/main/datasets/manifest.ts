// Reads release.json, in which an export gives its name, its version and its prompts. It holds texts only, and names no file.
import { readdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { z } from 'zod';
import type { Manifest } from '../../shared/datasets';
import { AppError } from '../../shared/errors';
import { checkPrompt } from '../engine/prompts';
import { bundledPath } from '../formats/bundled';
import { diskFile, holds, isFile, type Source } from '../formats/source';

export const MANIFEST_FILE = 'release.json';
/** The questions that a release's benchmark file stands for. */
export const OWN_TABLE = 'questions.jsonl';

/** Where the layouts have their questions. Any other file in the folder is not the export's. */
const QUESTION_FILE =
  /^(?:(?:items|questions)\.jsonl|visualneedle\.jsonl|videoautobench\.json|(?:questions|qa)[\\/][^\\/]+\.json)$/;

const schema = z.object({
  dataset: z.string().min(1),
  version: z.string().min(1).nullable(),
  licence: z.string().nullable(),
  prompts: z.record(z.string(), z.string()).default({}),
});

/** Of the export that the file of questions at `path` belongs to, if any. */
export function manifestFor(source: Source, path: string): Manifest | undefined {
  const root = [dirname(path), dirname(dirname(path))].find((folder) => QUESTION_FILE.test(relative(folder, path)));
  if (root === undefined) return undefined;
  const manifestPath = join(root, MANIFEST_FILE);
  const file = isFile(manifestPath) ? diskFile(manifestPath) : source.files.find((file) => file.path === manifestPath);
  if (!file || !holds(file, /"benchmarkTitle"/)) return undefined;
  const { data, error } = schema.safeParse(file.json());
  if (error)
    throw new AppError(
      'input',
      `${manifestPath}: ${error.issues[0]?.path.join('.')} is not as it was exported. Get the release again.`,
    );
  const known = readdirSync(bundledPath('configs/prompts'));
  for (const [name, text] of Object.entries(data.prompts)) {
    if (!known.includes(`${name}.txt`))
      throw new AppError(
        'input',
        `${manifestPath} replaces the prompt "${name}", which this FrameJudge lacks. Update it.`,
      );
    checkPrompt(name, text, `The prompt ${name} in ${manifestPath}`);
  }
  return { name: data.dataset, version: data.version, licence: data.licence, prompts: data.prompts };
}
