import type { Benchmark } from '../../eval/benchmark';
import { resultFiles } from './export';
import { findForeignFiles } from './foreign';
import { readOfficially } from './official';
import { readTempCompass } from './read';
import { writeQuestions } from './write';

export const tempCompass: Benchmark = {
  id: 'tempcompass',
  title: 'TempCompass',
  layout:
    'a folder with questions/<task>.json (from github.com/llyx97/TempCompass), its predictions, auto_eval_results or merged_result.json, its parquet files, lmms-eval logs or VLMEvalKit tables',
  mediaSource: 'the Hugging Face dataset lmms-lab/TempCompass',
  read: async (source, wanted) => readTempCompass(source, wanted, await findForeignFiles(source)),
  promptName: (item) => `tempcompass-${item.task}`,
  readOfficially,
  write: writeQuestions,
  idsArePlaces: true,
  exports: resultFiles,
};
