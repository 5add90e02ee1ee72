import { keyText, optionText } from '../../../shared/items';
import type { OutputFile } from '../../datasets/format';
import type { Benchmark, ScoredItem } from '../../eval/benchmark';
import { orderedJson } from '../../formats/json';
import { safeName } from '../../formats/write';
import { trimmed } from './official';
import { nest } from './write';

const itemOf = ({ item }: ScoredItem) => item;

function prediction({ item, reply }: ScoredItem): object {
  return { ...item.source, ...item.extra, prediction: reply };
}

function verdict({ item, reply, score, judge }: ScoredItem): object {
  const rating = Number(score.outcome === 'correct');
  if (item.task !== 'captioning' || reply === null) {
    const answer = item.check ? keyText(item.check) : item.source.answer;
    // A judge that gave no verdict leaves no trace, or the reply would be read back as wrong rather than unread.
    const response = score.outcome === 'unread' ? undefined : (judge ?? undefined);
    return {
      question: item.source.question,
      'gt-answer': answer,
      'video-llm-prediction': reply && trimmed(reply),
      match_success: score.matched,
      'chatgpt-response': response,
      rating,
    };
  }
  const chosen = item.check && optionText(item.check, score.chosen);
  return {
    'chatgpt-reasoning': judge,
    'chatgpt-answer': chosen ? `${score.chosen}. ${chosen}` : null,
    'video-llm-prediction': score.read ?? trimmed(reply),
    'gt-answer': item.check ? keyText(item.check) : item.source.answer,
    rating: score.outcome === 'unread' ? -1 : rating,
  };
}

function perTask(folder: string, toRecord: (row: ScoredItem) => object) {
  return (model: string, graded: ScoredItem[]): OutputFile[] =>
    [...nest(graded, itemOf, toRecord)].map(([task, content]) => ({
      name: `${folder}/${safeName(model)}/${task}.json`,
      content: `${orderedJson(content)}\n`,
    }));
}

export const resultFiles: Benchmark['exports'] = {
  predictions: perTask('predictions', prediction),
  auto_eval_results: perTask('auto_eval_results', verdict),
  merged_result: (_model, graded) => [
    { name: 'merged_result.json', content: `${orderedJson(nest(graded, itemOf, verdict))}\n` },
  ],
};
