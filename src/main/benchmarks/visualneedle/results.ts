// A log folder, or its structured_results.json, as results to score or import.
import { basename, dirname, join } from 'node:path';
import type { ResultSet } from '../../datasets/format';
import { RESULTS_FILE, readResults, type Sample, sampleName } from '../../eval/logs/format';
import type { Source } from '../../formats/source';
import { needleItem, TASK } from './row';

function toEntry(sample: Sample): ResultSet['entries'][number] {
  const { id, question, answer, answer_letter, alt_answers, neg_answers, bbox, image_url, outcome, matched } = sample;
  const row = {
    id,
    question,
    answer,
    answer_letter,
    alt_answers,
    neg_answers,
    bbox,
    image_url,
    image_path: sample.media,
    category: sample.categories[0],
  };
  const correct = outcome === 'correct' || outcome === 'wrong' ? sample.correct : null;
  return {
    item: needleItem(row),
    reply: sample.reply,
    recorded: { correct, matched, judge: sample.judge_result?.reply },
  };
}

export function readLogResults({ files, kind }: Source): ResultSet[] {
  const isCandidate = (name: string) =>
    kind === 'file' ? name.endsWith('.json') : basename(name) === RESULTS_FILE && !/(?:^|\/)earlier_\d/.test(name);
  return files.flatMap((file) => {
    const log =
      isCandidate(file.name) && /"format":\s*"framejudge-log"/.test(file.text()) ? readResults(file) : undefined;
    if (log?.head.benchmark !== TASK || log.samples.length === 0) return [];
    const folder = dirname(file.path);
    const media = log.samples.map(
      ({ media: name, index, original_image }) =>
        [name, join(folder, sampleName(index), original_image?.file ?? 'original_image')] as const,
    );
    return {
      model: log.head.model,
      path: folder,
      entries: log.samples.map(toEntry),
      isGiven: () => true,
      media: new Map(media),
      findings: [],
    };
  });
}
