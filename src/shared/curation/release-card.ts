// The data card, as the README of a release.
import { formatTable, markdownText, type Table } from '../tables';
import { count, percent } from '../text';
import type { DataCard, RuleCount } from './release-api';

const table = (rows: Table): string => formatTable(rows, 'markdown').trimEnd();
const share = (part: number, whole: number): string => `${percent(whole ? (100 * part) / whole : 0)}%`;

/** A user's text, whose first sign must not begin a heading, a fence, a rule or a list. */
const paragraph = (text: string): string => markdownText(text.trim()).replace(/^[#~=+-]/, '\\$&');

export function changesText({ added, removed, changed, replaced }: NonNullable<DataCard['changes']>): string {
  const parts = [
    added && `${count(added, 'item')} added`,
    changed && `${count(changed, 'item')} changed`,
    removed && `${count(removed, 'item')} removed`,
    replaced && `${count(replaced, 'file')} replaced`,
  ];
  return parts.filter(Boolean).join(', ') || 'no change';
}

function summary(card: DataCard): string[] {
  const frozen =
    card.frozenAt === null ? 'not a frozen version' : `frozen on ${new Date(card.frozenAt).toISOString().slice(0, 10)}`;
  const sets = card.sets ? `, with ${count(card.sets, 'conflicting set')}` : '';
  return [
    `# ${markdownText(`${card.dataset} ${card.version ?? ''}`.trim())}`,
    `${count(card.items, 'item')} on ${count(card.media, 'file')}${sets}. Format: ${card.benchmarkTitle}; ${frozen}.`,
    ...(card.notes ?? '').split(/\n\s*\n/).map(paragraph),
    card.changes ? `Since ${markdownText(card.previous ?? '')}: ${changesText(card.changes)}.` : '',
    '## Licence',
    card.licence ? paragraph(card.licence) : 'No licence is stated.',
  ];
}

function hiddenSplit({ hidden, media }: DataCard): string[] {
  if (!hidden?.items) return [];
  return [
    '## Hidden test split',
    `The keys of ${count(hidden.items, 'item')} on ${count(hidden.media, 'file')} (${share(hidden.media, media)} of the files) are withheld. The tags, balance, checks and changes in this card cover the other items only.`,
    "To be scored on them, send the authors the file that `framejudge export RUN --format submission --out FILE.jsonl` writes, or any file of `id` and `prediction` rows, or lmms-eval's log of samples.",
  ];
}

function counts({ tasks, groups }: DataCard): string[] {
  return [
    '## Counts',
    table([['Task', 'Items', 'Files'], ...tasks.map(({ task, items, media }) => [task, items, media])]),
    Object.keys(groups).length ? table([['Aspect or tag', 'Items'], ...Object.entries(groups)]) : '',
  ];
}

function balance({ tasks }: DataCard): string[] {
  const rows = tasks.flatMap(({ task, keys, longest: { items, right, chance } }) => {
    const keyed = Object.values(keys).reduce((sum, times) => sum + times, 0);
    const spread = Object.entries(keys).map(([key, times]) => `${key} ${share(times, keyed)}`);
    return keyed
      ? [[task, spread.join(', '), items ? `${share(right, items)} (by chance ${share(chance, items)})` : '']]
      : [];
  });
  return rows.length ? ['## Balance', table([['Task', 'Keys', 'The longest option is right'], ...rows])] : [];
}

function review({
  items,
  review: { accepted, flagged, disputed, unreviewed, rejected, reviewers },
}: DataCard): string[] {
  const by = reviewers ? ` The decisions are those of ${count(reviewers, 'reviewer')}.` : '';
  return [
    '## Review',
    `${share(accepted, items)} of the items were accepted in review.${by}`,
    table([
      ['State', 'Items'],
      ['Accepted', accepted],
      ['Flagged', flagged],
      ['Disputed', disputed],
      ['Not reviewed', unreviewed],
      ['Rejected, and left out', rejected],
    ]),
  ];
}

function origins(card: DataCard): string[] {
  const byModel = card.origins.reduce((sum, row) => sum + (row.byModel ? row.items : 0), 0);
  const undecided = card.origins.reduce((sum, row) => sum + (row.byModel ? (row.undecided ?? 0) : 0), 0);
  const unreviewed = undecided
    ? ` No person has reviewed ${undecided === byModel ? 'them' : `${undecided.toLocaleString('en-US')} of them`}.`
    : '';
  return [
    '## Where the labels came from',
    byModel
      ? `A model wrote, or supplied the labels for, ${count(byModel, 'item')} (${share(byModel, card.items)}).${unreviewed}`
      : 'No item is on record as written or labelled by a model.',
    table([
      ['Origin', 'Model-labelled', 'Items', 'Accepted in review'],
      ...card.origins.map((row) => [row.origin, row.byModel ? 'yes' : 'not on record', row.items, row.accepted]),
    ]),
  ];
}

function prompts({ prompts: replaced = {} }: DataCard): string[] {
  const rows = Object.entries(replaced);
  return rows.length
    ? ['## Prompts', 'Runs use these in place of the bundled prompts.', table([['Prompt', 'Text'], ...rows])]
    : [];
}

function checks({ errors, warnings, missingMedia }: DataCard): string[] {
  const row = (severity: string) => (tally: RuleCount & { waived?: string }) => [
    tally.rule,
    severity,
    tally.count,
    tally.waived ?? '',
  ];
  const rows = [...errors.map(row('error')), ...warnings.map(row('warning'))];
  return [
    '## Checks',
    rows.length ? table([['Rule', 'Severity', 'Findings', 'Waived because'], ...rows]) : 'Validation found nothing.',
    missingMedia ? `Missing, and so not checked: ${count(missingMedia, 'file')}.` : '',
  ];
}

export function cardMarkdown(card: DataCard): string {
  const blocks = [summary, hiddenSplit, counts, prompts, balance, review, origins, checks].flatMap((section) =>
    section(card),
  );
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
