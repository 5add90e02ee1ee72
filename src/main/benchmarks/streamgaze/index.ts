import type { Benchmark } from '../../eval/benchmark';
import { resultFiles } from './export';
import { readStreamGaze } from './read';
import { TASKS } from './tasks';
import { unknownFields, writeQuestions } from './write';

/** The authors' rule, quirks included: "a" in a sentence reads as A, and "I don't know" passes for no. */
const readOfficially: Benchmark['readOfficially'] = ({ kind, key }, reply) => {
  const upper = reply.toUpperCase();
  if (kind === 'open') return null;
  const read =
    kind === 'choice'
      ? /(?<![\p{L}\p{N}_])[A-D](?![\p{L}\p{N}_])/u.exec(upper)?.[0]
      : [key, 'yes', 'no'].find((word) => word && upper.includes(word.toUpperCase()));
  return read ? { read, correct: read === key } : null;
};

export const streamGaze: Benchmark = {
  id: 'streamgaze',
  title: 'StreamGaze',
  layout:
    'a folder with qa/<task>.json (from the Hugging Face dataset danaleee/StreamGaze), or its <task>_output.json files',
  mediaSource: 'the Hugging Face dataset danaleee/StreamGaze',
  read: async (source, wanted) => readStreamGaze(source, wanted),
  promptName: ({ kind }, { alert }) =>
    kind === 'yes-no' ? `streamgaze-alert${alert === 'now' ? '-now' : ''}` : `streamgaze-${kind}`,
  frames: 16,
  questionTime: ({ testPoint, media }) => (testPoint ? 0 : (media.end ?? 0) + 0.1),
  readOfficially,
  officialOmitsAbsent: true,
  headlineTasks: [...TASKS],
  write: writeQuestions,
  idsArePlaces: true,
  unknownFields,
  exports: { results: resultFiles },
};
