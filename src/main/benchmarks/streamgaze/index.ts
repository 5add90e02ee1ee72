import { z } from 'zod';
import { meanOfTasks } from '../../../shared/stats/metrics';
import type { CuratedBenchmark } from '../../curation/benchmark';
import type { AuthorsRule } from '../../eval/scorers/authors-rule';
import { authorsRule } from '../../eval/scorers/authors-rule';
import { byKind } from '../../eval/scorers/by-kind';
import { oneTurn } from '../../eval/solvers/one-turn';
import { editFormat } from './edit';
import { resultFiles } from './export';
import { making } from './make/index';
import { readStreamGaze } from './read';
import { TASKS } from './tasks';
import { unknownFields, writeQuestions } from './write';

/** The authors' rule, quirks included: "a" in a sentence reads as A, and "I don't know" passes for no. */
const readOfficially: AuthorsRule = ({ kind, key }, reply) => {
  const upper = reply.toUpperCase();
  if (kind === 'open') return null;
  const read =
    kind === 'choice'
      ? /(?<![\p{L}\p{N}_])[A-D](?![\p{L}\p{N}_])/u.exec(upper)?.[0]
      : [key, 'yes', 'no'].find((word) => word && upper.includes(word.toUpperCase()));
  return read ? { read, correct: read === key } : null;
};

export const streamGaze: CuratedBenchmark = {
  id: 'streamgaze',
  title: 'StreamGaze',
  layout:
    'a folder with qa/<task>.json (from the Hugging Face dataset danaleee/StreamGaze), or its <task>_output.json files',
  mediaSource: 'the Hugging Face dataset danaleee/StreamGaze',
  about: {
    tests: "First-person video as it streams, with and without the wearer's gaze",
    paper: 'https://arxiv.org/abs/2512.01707',
    licence: 'CC BY 4.0',
    questions: 8521,
    gigabytes: 215,
  },
  // Its archives have been seen both gzipped in videos/ and plain at the top.
  download: {
    hub: ['daeunni/StreamGaze', 'danaleee/StreamGaze'],
    questions: ['qa/*.json'],
    media: [
      { files: '**/videos_*_original.tar*', folder: 'videos/original_video' },
      { files: '**/videos_*_viz.tar*', folder: 'videos/gaze_viz_video' },
    ],
  },
  read: async (source, wanted) => readStreamGaze(source, wanted),
  solver: oneTurn({
    frames: 16,
    promptName: ({ kind }, { options }) =>
      kind === 'yes-no' ? `streamgaze-alert${options?.alert === 'now' ? '-now' : ''}` : `streamgaze-${kind}`,
    questionTime: ({ kind, media }) => (kind === 'yes-no' ? 0 : (media.end ?? 0) + 0.1),
  }),
  scorer: byKind(),
  officialScorer: authorsRule('StreamGaze', readOfficially, { omitsAbsent: true }),
  metrics: [meanOfTasks(TASKS)],
  options: z.object({
    alert: z.enum(['seen', 'now']).default('seen').meta({
      title: 'An alert is due',
      description: 'once its event has been seen, or only while it is happening now',
    }),
  }),
  groupTitle: 'Aspect',
  edit: editFormat,
  write: writeQuestions,
  idsArePositions: true,
  unknownFields,
  exports: { results: resultFiles },
  making,
};
