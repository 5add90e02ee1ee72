// The differences between two versions of a dataset.
import type { Change, DataCard } from '../../../shared/curation/release-api';
import { clipName, type Item, keyText, optionLines } from '../../../shared/items';
import { formatTable, markdownText } from '../../../shared/tables';
import type { Content } from '../../store/releases';

const asText = (value: unknown): string => (value === undefined ? '' : JSON.stringify(value));

/** An item's fields as a person reads them. Its source's wording follows from these, and so is left out. */
function fieldsOf(item: Item): Map<string, string> {
  const { id, source, question, options, key, media, groups, check, extra, ...rest } = item;
  const plain = ([name, value]: [string, unknown], prefix = '') =>
    [prefix + name, typeof value === 'string' ? value : asText(value)] as const;
  return new Map([
    ['question', question],
    ['options', optionLines(item)],
    ['key', keyText(item)],
    ['media', clipName(media)],
    ['tags', groups.join(', ')],
    ['graded on', check ? `${check.question}\n${optionLines(check)}\nKey: ${keyText(check)}` : ''],
    ...Object.entries(rest).map((entry) => plain(entry)),
    ...Object.entries(extra).map((entry) => plain(entry, 'extra.')),
  ]);
}

function changedFields(was: Item, now: Item): Change['fields'] {
  if (JSON.stringify(was) === JSON.stringify(now)) return [];
  const [before, after] = [fieldsOf(was), fieldsOf(now)];
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((field) => ({ field, before: before.get(field) ?? '', after: after.get(field) ?? '' }))
    .filter((row) => row.before !== row.after);
}

/** Media are compared by checksum, which only a frozen version has. */
function replacedMedia(earlier: Content, later: Content): Change[] {
  const before = new Map(earlier.media.map((medium) => [medium.name, medium]));
  return later.media.flatMap((now) => {
    const was = before.get(now.name);
    if (!was || now.sha256 === undefined) return [];
    const short = (sum: string | null | undefined) => sum?.slice(0, 12) ?? 'none';
    const gaze = ({ gazeSha256, info }: typeof now) =>
      `${short(gazeSha256)} ${asText({ ...info.gaze, path: undefined })}`.replace(' {}', '');
    const fields = [
      { field: 'checksum', before: short(was.sha256), after: short(now.sha256) },
      { field: 'gaze', before: gaze(was), after: gaze(now) },
      ...(was.subtitlesSha256 === undefined
        ? []
        : [{ field: 'subtitles', before: short(was.subtitlesSha256), after: short(now.subtitlesSha256) }]),
    ].filter((row) => row.before !== row.after);
    return fields.length ? { id: now.name, change: 'replaced' as const, question: '', fields } : [];
  });
}

function replacedPrompts({ card: { prompts: before } }: Content, { card: { prompts: after } }: Content): Change[] {
  if (!before || !after) return [];
  const bundled = '(the bundled prompt)';
  return Object.keys({ ...before, ...after })
    .filter((name) => before[name] !== after[name])
    .map((name) => ({
      id: `prompts/${name}.txt`,
      change: 'replaced',
      question: '',
      fields: [{ field: 'text', before: before[name] ?? bundled, after: after[name] ?? bundled }],
    }));
}

export function changesBetween(earlier: Content, later: Content): Change[] {
  const gone = new Map(earlier.items.map((item) => [item.id, item]));
  const listed = ({ id, question }: Item, change: Change['change'], fields: Change['fields'] = []): Change => ({
    id,
    change,
    question,
    fields,
  });
  const edits = later.items.flatMap((item) => {
    const was = gone.get(item.id);
    gone.delete(item.id);
    if (!was) return listed(item, 'added');
    const fields = changedFields(was, item);
    return fields.length ? listed(item, 'changed', fields) : [];
  });
  return [
    ...edits,
    ...[...gone.values()].map((item) => listed(item, 'removed')),
    ...replacedMedia(earlier, later),
    ...replacedPrompts(earlier, later),
  ];
}

export function countChanges(changes: Change[]): NonNullable<DataCard['changes']> {
  const counts = { added: 0, removed: 0, changed: 0, replaced: 0 };
  for (const { change } of changes) counts[change] += 1;
  return counts;
}

export function changesMarkdown(since: string, changes: Change[]): string {
  const rows = changes.flatMap(({ id, change, question, fields }) =>
    fields.length
      ? fields.map(({ field, before, after }) => [change, id, field, before, after])
      : [[change, id, 'question', change === 'removed' ? question : '', change === 'added' ? question : '']],
  );
  const body = rows.length
    ? formatTable([['Change', 'Item or file', 'Field', 'Before', 'After'], ...rows], 'markdown')
    : 'Nothing has changed.\n';
  return `# Changes since ${markdownText(since)}\n\n${body}`;
}
