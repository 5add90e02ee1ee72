// What `import --dry-run` says.
import type { ImportPreview } from '../../../shared/datasets';
import { allMedia, clipName, keyText, optionLines } from '../../../shared/items';
import { ANSWER_MEANINGS } from '../../../shared/read-options';
import { clip, count } from '../../../shared/text';
import { columns } from './text';

export function previewText({
  title,
  items,
  ungradable,
  media,
  missing,
  mapping,
  unused,
  answer_is,
  results,
  sample,
}: ImportPreview): string {
  const roles = Object.entries(mapping).map(([field, source]) => [field, [source].flat().join(', ')]);
  const shown = sample
    .slice(0, 2)
    .map(({ item }) =>
      [
        `${item.id}: ${allMedia(item).map(clipName).join(', ')}`,
        clip(item.question, 200),
        optionLines(item),
        `Key: ${clip(keyText(item), 200) || 'none'}`,
      ]
        .filter(Boolean)
        .join('\n'),
    );
  return [
    title &&
      items > 0 &&
      `${title}: ${count(items, 'item')}${ungradable ? `, ${ungradable} with no key,` : ''} on ${count(media, 'file')}${missing ? `, ${missing} of them missing` : ''}.`,
    ...results.map(({ model, replies }) => `${count(replies, 'reply', 'replies')} of ${model}.`),
    roles.length > 0 &&
      columns([['field', 'column'], ...roles, ...(unused.length ? [['(unused)', unused.join(', ')]] : [])]),
    answer_is && `Each answer is ${ANSWER_MEANINGS[answer_is]}.`,
    ...shown,
    'Nothing was stored.',
  ]
    .filter(Boolean)
    .join('\n\n');
}
