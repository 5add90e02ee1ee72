import type { Benchmark } from '../benchmark';
import { resultFiles } from './export';
import { readOfficially } from './official';
import { readTempCompass } from './read';
import { writeQuestions } from './write';

export const tempCompass: Benchmark = {
  id: 'tempcompass',
  title: 'TempCompass',
  layout:
    'a folder with questions/<task>.json (from github.com/llyx97/TempCompass), or its predictions, auto_eval_results or merged_result.json',
  mediaSource: 'the Hugging Face dataset lmms-lab/TempCompass',
  read: async (source, wanted) => readTempCompass(source, wanted),
  promptName: (item) => `tempcompass-${item.task}`,
  readOfficially,
  write: writeQuestions,
  exports: resultFiles,
};
