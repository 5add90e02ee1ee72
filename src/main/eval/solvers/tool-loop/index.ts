// The solver for a visual search: the model zooms into one picture with tools until it answers.
import { AppError } from '../../../../shared/errors';
import { furtherMedia, type Item } from '../../../../shared/items';
import type { RunRequest } from '../../../../shared/requests';
import { DEFAULT_FRAMES, type PromptFile, type RunSettings } from '../../../../shared/runs';
import { isFile } from '../../../formats/source';
import { fetchPicture } from '../../../media/picture-fetch';
import type { ModelCapabilities } from '../../../models/capabilities';
import { needsFile } from '../../item-media';
import { questionText } from '../question';
import type { Solver, SolverContext } from '../solver';
import { continues, isUsable, nextRequest, trace } from './conversation';
import { spokenIn } from './tool-calls';

const DEFAULT_NULL_RETRIES = 3;

function searchOf(
  request: RunRequest,
  model: string,
  capabilities: ModelCapabilities,
): NonNullable<RunSettings['search']> {
  const { mode, tools, maxNullRetries = DEFAULT_NULL_RETRIES, multipleChoice } = request;
  const plain = { nullRetries: maxNullRetries, multipleChoice: multipleChoice || undefined };
  if (mode === 'text-only') return plain;
  const seeing = { ...plain, maxPixels: capabilities.limits.pixels ?? undefined };
  if (tools === false && mode === 'crop-black')
    throw new AppError('input', 'crop-black blacks out what the tools return, so it needs them. Leave out --no-tools.');
  if (tools === false) return seeing;
  if (!capabilities.takesTools)
    throw new AppError('input', `"${model}" cannot call tools. Run it with no tools (--no-tools).`);
  return { ...seeing, tools: { box: capabilities.box(), black: mode === 'crop-black' || undefined } };
}

/** The original's size. A picture that is only on the web is fetched first, if the user allows it. */
async function measure({ media: { url } }: Item, path: string, { settings, media }: SolverContext) {
  if (url && !isFile(path)) {
    if (!settings.allowed?.remoteImages)
      throw new AppError(
        'media',
        `${url} is on the web, and fetching was not allowed. Allow it (--allow-remote-images) and run again.`,
      );
    await fetchPicture(url, path);
  }
  const { width, height } = await media.pictures.open(path);
  return { width, height };
}

/** Its prompts are `<prefix>-tools`, `-no-tools`, `-text-only` and `-again`. */
export function toolLoop(prefix: string): Solver {
  const promptName: Solver['promptName'] = (_, { textOnly, search }) =>
    `${prefix}-${textOnly ? 'text-only' : search?.tools ? 'tools' : 'no-tools'}`;
  return {
    sampling: { frames: DEFAULT_FRAMES },
    promptName,
    otherPrompts: () => [`${prefix}-again`],
    async request(item, replies, context) {
      const { settings, shown } = context;
      const picture = shown.toModel(item);
      if (picture && furtherMedia(item).length > 0)
        throw new AppError(
          'input',
          'A visual search is about one picture, and this question has several. Remove the others.',
        );
      const original = picture && needsFile(item, settings) ? await measure(item, picture.path, context) : undefined;
      return nextRequest(item, picture && { ...picture, original }, replies, settings, {
        first: (measures) => questionText(item, { promptName }, settings, measures),
        again: settings.prompts[`${prefix}-again`] as PromptFile,
      });
    },
    continues,
    isUsable: (reply, earlier, settings) => isUsable(reply, earlier.length, settings),
    answerText: spokenIn,
    tools: { settings: searchOf, trace },
  };
}
