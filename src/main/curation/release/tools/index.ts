// Exports for other tools: what each cannot hold, and its files.
import type { NextCommand } from '../../../../shared/curation/release-api';
import { TOOL_FORMATS, type ToolFormat } from '../../../../shared/curation/release-formats';
import { AppError } from '../../../../shared/errors';
import { askedMedia } from '../../../../shared/items';
import { count, some } from '../../../../shared/text';
import { benchmarkOf } from '../../../eval/benchmark';
import type { Services } from '../../../eval/services';
import { isFile } from '../../../formats/source';
import type { Release } from '../../../store/releases';
import { slugOf } from '../own-table';
import { hubHeader } from './hub-card';
import { huggingFace } from './huggingface';
import { lmmsEval } from './lmms-eval';
import { takesTurns, toolQuestions, writeClips } from './questions';
import { hasWindow, type Tool, type ToolFiles } from './tool';
import { vlmEvalKit } from './vlmevalkit';

const TOOLS: Record<ToolFormat, Tool> = { huggingface: huggingFace, 'lmms-eval': lmmsEval, vlmevalkit: vlmEvalKit };

/** Opens no file, so it can be shown as soon as a format is chosen. Throws where the export cannot be made. */
export function toolLimits(format: ToolFormat, { card, items, media }: Release, hasMedia: boolean): string[] {
  const [tool, title, benchmark] = [TOOLS[format], TOOL_FORMATS[format], benchmarkOf(card)];
  const windowed = items.filter((item) => askedMedia(item).some(hasWindow));
  if (!hasMedia && !tool.worksWithoutMedia(windowed.length))
    throw new AppError(
      'input',
      `${title} needs ${tool.mediaFolder ? 'clips that are cut' : 'frames'} from the media. Include the media.`,
    );
  const isCut = hasMedia && tool.mediaFolder !== undefined && windowed.length > 0;
  const absent = new Set(media.flatMap(({ name, path, sha256 }) => (sha256 === null || !isFile(path) ? name : [])));
  const lacking = hasMedia ? items.filter((item) => askedMedia(item).some(({ name }) => absent.has(name))).length : 0;
  const turns = items.filter((item) => takesTurns(benchmark, item)).length;
  const unsent = [
    media.some(({ info }) => info.subtitles) && 'subtitles',
    media.some(({ info }) => info.gaze) && 'gaze',
    benchmark.solver.tools && 'the tools that crop and zoom',
  ].filter((name) => typeof name === 'string');
  return [
    isCut &&
      `The clips of ${count(windowed.length, 'question')} are cut to their windows and encoded again. The whole videos are in the folder too, for FrameJudge.`,
    isCut &&
      windowed.some(({ kind, media, evidence }) => media.start && (kind === 'spans' || evidence?.spans)) &&
      "Times in keys and prompts count from the whole video's start, and not from the cut clip's.",
    ...tool.limits(items, benchmark, hasMedia),
    unsent.length > 0 && `Only FrameJudge uses ${new Intl.ListFormat('en-GB').format(unsent)}.`,
    turns > 0 && `Only FrameJudge asks the ${count(turns, 'question')} with several turns.`,
    lacking > 0 && `${title}'s table leaves out ${count(lacking, 'question')} with a missing file.`,
  ].filter((limit) => limit !== false);
}

export interface ToolPlan {
  /** Of the media. */
  places: Map<string, string>;
  /** Once the media are in `folder`. `leftOut` names those that could not be copied. */
  write(
    folder: string,
    leftOut: string[],
  ): Promise<Required<Omit<ToolFiles, 'dataFiles'>> & { header: string; warnings: string[] }>;
}

export async function planTool(
  services: Services,
  format: ToolFormat,
  release: Release,
  hasMedia: boolean,
): Promise<ToolPlan> {
  const tool = TOOLS[format];
  const { card } = release;
  const { places, unreadable, ...planned } = await toolQuestions(
    services,
    release,
    tool.mediaFolder ?? 'media',
    hasMedia,
  );
  const write: ToolPlan['write'] = async (folder, leftOut) => {
    const absent = new Set(leftOut);
    const { questions = [], lacking = [] } = Object.groupBy(planned.questions, ({ clips }) =>
      clips.some(({ name }) => absent.has(name)) ? 'lacking' : 'questions',
    );
    const dropped = [...unreadable.keys(), ...lacking.map(({ items }) => items[0].id)];
    if (questions.length === 0)
      throw new AppError(
        'input',
        `${TOOL_FORMATS[format]} could ask none of these questions. ${[...unreadable.values()][0] ?? 'Check that their media are there.'}`,
      );
    const clips = hasMedia && tool.mediaFolder ? await writeClips(services, questions, folder) : [];
    const made = await tool.write({ services, release, benchmark: benchmarkOf(card), questions, folder, hasMedia });
    const hasVideo = questions.some((question) => question.clips.some(({ kind }) => kind === 'video'));
    const repository = `OWNER/${slugOf(card).replaceAll('_', '-')}`;
    return {
      files: made.files,
      written: [...clips, ...(made.written ?? [])],
      header: hubHeader(card, made.dataFiles, questions.length, hasVideo),
      warnings: dropped.length
        ? [
            `${count(dropped.length, 'question')} left out of ${TOOL_FORMATS[format]}'s table, as a file is missing or unreadable: ${some(dropped)}.`,
          ]
        : [],
      commands: (path): NextCommand[] => [
        ...made.commands(path),
        { title: 'Upload it to the hub', command: `hf upload ${repository} ${path} . --repo-type dataset` },
        { title: 'Run it from the hub with FrameJudge', command: `framejudge run hf:${repository} --model MODEL` },
      ],
    };
  };
  return { places, write };
}
