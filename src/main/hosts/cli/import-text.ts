// What `import --dry-run` says.
import type { ImportPreview } from '../../../shared/datasets';
import { absenceOf, previewSummary, rolesOf, updateText } from '../../../shared/import-preview';
import { askedMedia, clipName, keyText, optionLines } from '../../../shared/items';
import { ANSWER_MEANINGS } from '../../../shared/read-options';
import { clip, count } from '../../../shared/text';
import { columns } from './text';

function itemText(preview: ImportPreview, shown: ImportPreview['sample'][number]): string {
  const { item } = shown;
  const media = askedMedia(item).map((medium, index) => {
    const absence = absenceOf(preview, shown, index);
    return `${clipName(medium)}${absence ? ` (${absence.toLowerCase()})` : ''}`;
  });
  const key = `Key: ${clip(keyText(item), 200) || 'none'}`;
  return [`${item.id}: ${media.join(', ')}`, clip(item.question, 200), optionLines(item), key]
    .filter(Boolean)
    .join('\n');
}

export function previewText(preview: ImportPreview): string {
  const { title, items, mapping, unused, rows, answer_is, results, sample, updates } = preview;
  const roles = preview.columns.map((name, column) => [
    name,
    unused.includes(name) ? '(unused)' : rolesOf(mapping, name).join(', ') || '(also read)',
    clip(rows.map((cells) => cells[column]?.replace(/\s+/g, ' ')).join(' | '), 70),
  ]);
  const templates = Object.entries(mapping).filter(([, source]) => String(source).includes('{'));
  return [
    items > 0 && `${title}: ${previewSummary(preview)}.`,
    ...results.map(({ model, replies }) => `${count(replies, 'reply', 'replies')} of ${model}.`),
    updates && updateText(updates),
    roles.length > 0 && columns([['column', 'field', 'first rows'], ...roles]),
    templates.map(([field, source]) => `${field} is ${[source].flat().join(', ')}`).join('\n'),
    answer_is && `Each answer is ${ANSWER_MEANINGS[answer_is]}.`,
    ...sample.slice(0, 2).map((shown) => itemText(preview, shown)),
    'Nothing was stored.',
  ]
    .filter(Boolean)
    .join('\n\n');
}
