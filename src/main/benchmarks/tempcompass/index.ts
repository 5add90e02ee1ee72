import type { CuratedBenchmark } from '../../curation/benchmark';
import { authorsRule } from '../../eval/scorers/authors-rule';
import { byKind } from '../../eval/scorers/by-kind';
import { oneTurn } from '../../eval/solvers/one-turn';
import { editFormat } from './edit';
import { resultFiles } from './export';
import { findForeignFiles } from './foreign';
import { making } from './make/index';
import { readOfficially } from './official';
import { readTempCompass } from './read';
import { review } from './review';
import { writeQuestions } from './write';

export const tempCompass: CuratedBenchmark = {
  id: 'tempcompass',
  title: 'TempCompass',
  layout:
    'a folder with questions/<task>.json (from github.com/llyx97/TempCompass), its predictions, auto_eval_results or merged_result.json, its parquet files, lmms-eval logs or VLMEvalKit tables',
  mediaSource: 'the Hugging Face dataset lmms-lab/TempCompass',
  about: {
    tests: 'Whether a model perceives time: action, speed, direction, change and order in short videos',
    paper: 'https://arxiv.org/abs/2403.00476',
    licence: 'CC BY-NC 4.0',
    questions: 7540,
  },
  download: {
    hub: ['lmms-eval/TempCompass', 'lmms-lab/TempCompass'],
    questions: ['*/test-*.parquet'],
    media: [{ files: 'tempcompass_videos.zip', folder: 'videos' }],
  },
  read: async (source, wanted) => readTempCompass(source, wanted, await findForeignFiles(source)),
  solver: oneTurn({ promptName: (item) => `tempcompass-${item.task}` }),
  scorer: byKind(),
  officialScorer: authorsRule('TempCompass', readOfficially),
  metrics: [{ name: '', by: 'task' }],
  groupTitle: 'Aspect',
  edit: editFormat,
  write: writeQuestions,
  idsArePositions: true,
  exports: resultFiles,
  making,
  review,
};
