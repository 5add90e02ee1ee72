import { type Command, Option } from 'commander';
import type { ItemReview, ReviewFilter, ReviewRow, Saved } from '../../../shared/curation/api';
import { FIELD_TITLES, type FieldName, fieldsOf, fieldText, type ItemEdit } from '../../../shared/curation/edit';
import { DECISIONS, type Decision, REVIEW_STATES } from '../../../shared/curation/review';
import { AppError } from '../../../shared/errors';
import { clip, count, percent } from '../../../shared/text';
import { parseTime } from '../../formats/values';
import { addPackCommands, type PackFlags, printPacks } from './packs';
import { type Session, wholeNumber } from './session';
import { columns } from './text';

const PAGE = 1000;

type Filters = Omit<ReviewFilter, 'group'> & { tag?: string };
type Signed = { reviewer?: string };
type EditFlags = Signed &
  Omit<ItemEdit, 'start' | 'end' | 'target'> & { start?: string; end?: string; target?: string };

const toFilter = ({ state, task, tag, search, rule }: Filters): ReviewFilter => ({
  state,
  task,
  group: tag,
  search,
  rule,
});

const withFilters = (command: Command): Command =>
  command
    .addOption(new Option('--state <state>', 'only items in this state').choices(REVIEW_STATES))
    .option('--task <task>', 'only this task')
    .option('--tag <tag>', 'only this tag or aspect')
    .option('--search <words>', 'only items that hold all of these words')
    .option('--rule <rule>', 'only items that this rule of validate or audit finds');

/** `none` takes a value away. */
function orNone<T>(flag: string, given: string | undefined, parse: (text: string) => T | undefined, form: string) {
  if (given === undefined) return undefined;
  const value = given === 'none' ? null : parse(given);
  if (value === undefined) throw new AppError('input', `--${flag} is "${given}". Give ${form}, or none.`);
  return value;
}

function boxIn(text: string): ItemEdit['target'] {
  const numbers = text.split(/[\s,]+/).map(Number);
  return numbers.length === 4 && numbers.every(Number.isFinite) ? (numbers as ItemEdit['target']) : undefined;
}

function itemText({ item, state, fields, answers, history }: ItemReview): string {
  const values = fieldsOf(item);
  const row = (name: FieldName) => [FIELD_TITLES[name], fieldText(values[name])];
  return [
    columns([[item.id, state], ['media', item.media.name], ...fields.map(row)]),
    columns(
      answers.map(({ label, outcome, text, stale }) => [label, stale ? `stale ${stale}` : (outcome ?? ''), text]),
    ),
    columns(
      history.map(({ at, author, summary, note, undone, version }) => [
        new Date(at).toISOString().slice(0, 19),
        version ? `version ${version.revision}` : '',
        author.kind === 'source' ? 'source' : author.name,
        `${summary}${undone ? ' (undone)' : ''}${note && `: ${note}`}`,
      ]),
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

async function status(session: Session, dataset: string): Promise<void> {
  const agreement = await session.call('curation.agreement', { dataset });
  const stale = await session.call('curation.stale', { dataset });
  const { items, states } = (await session.call('curation.datasets', {})).find(({ name }) => name === dataset) ?? {};
  const packs = await session.call('packs.reviewers', { dataset });
  const { reviewers, pairs, alpha, shared } = agreement;
  const parts = () => [
    `${count(items ?? 0, 'item')}: ${REVIEW_STATES.map((state) => `${states?.[state]} ${state}`).join(', ')}`,
    reviewers.length > 0 &&
      columns(
        [
          ['reviewer', 'accepted', 'rejected', 'flagged', 'blind, as the key'],
          ...reviewers.map((reviewer) =>
            [
              reviewer.name,
              reviewer.accept,
              reviewer.reject,
              reviewer.flag,
              `${reviewer.blindMatches}/${reviewer.blind}`,
            ].map(String),
          ),
        ],
        [1, 2, 3, 4],
      ),
    packs
      .map(
        ({ name, pack, seconds }) =>
          `${name} has done ${pack.done} of ${count(pack.total, 'packed item')}${seconds === null ? '' : `, at ${seconds.toFixed(1)} s each`}.`,
      )
      .join('\n'),
    pairs
      .map(
        ({ a, b, items: both, percent: same, kappa }) =>
          `${a} and ${b} agree on ${percent(same)}% of ${count(both, 'item')}${kappa === null ? '' : ` (kappa ${kappa.toFixed(2)})`}.`,
      )
      .join('\n'),
    alpha !== null && `Krippendorff's alpha is ${alpha.toFixed(2)}, over ${count(shared, 'item')}.`,
    stale
      .map(
        ({ name, replies, verdicts, canAskAgain }) =>
          `${name} has ${count(replies, 'stale reply', 'stale replies')} and ${count(verdicts, 'stale verdict')}.${canAskAgain ? ` Ask again with "resume ${name}".` : ''}`,
      )
      .join('\n'),
  ];
  session.print({ items, states, ...agreement, stale, packs }, () => parts().filter(Boolean).join('\n\n'));
}

export function addReviewCommands(review: Command, session: Session): void {
  const command = (name: string, description: string) =>
    review.command(name).description(description).argument('<dataset>');
  const signed = (name: string, description: string) =>
    command(name, description).option('--reviewer <name>', "who is doing this (default: the system's user)");
  const printSaved = (saved: Saved) =>
    session.print({ change: saved }, () => (saved ? `${saved.summary}.` : 'Nothing changed.'));

  command('status', "how far the review has got, the reviewers' agreement, and stale replies").action(
    (dataset: string) => status(session, dataset),
  );

  withFilters(command('list', 'list items with their states')).action(async (dataset: string, flags: Filters) => {
    const rows: ReviewRow[] = [];
    for (let more = true; more; ) {
      const page = await session.call('curation.items', {
        dataset,
        ...toFilter(flags),
        offset: rows.length,
        limit: PAGE,
      });
      rows.push(...page.rows);
      more = page.rows.length === PAGE;
    }
    const line = ({ id, state, question }: ReviewRow) =>
      `${state.padEnd(10)}  ${id}  ${clip(question.replace(/\s+/g, ' '), 80)}`;
    session.print(rows, () => rows.map(line).join('\n') || 'No item matches.');
  });

  signed('show', "an item, the runs' answers to it, and its history")
    .argument('<item>')
    .action(async (dataset: string, item: string, { reviewer }: Signed) => {
      const detail = await session.call('curation.item', { dataset, item });
      await session.call('curation.shown', { dataset, item, reviewer });
      session.print(detail, () => itemText(detail));
    });

  signed('edit', 'change an item')
    .argument('<item>')
    .option('--question <text>')
    .option('--options <texts...>', 'all of them, in order')
    .option('--key <answer>', "an option's label or text, yes or no, or free text")
    .option('--start <time>', 'seconds or MM:SS; none removes it')
    .option('--end <time>', 'the same; for StreamGaze, when the question is asked')
    .option('--target <box>', 'x1,y1,x2,y2 in pixels; none removes it')
    .option('--also-right <answers...>')
    .option('--always-wrong <answers...>')
    .option('--persona <text>')
    .option('--tags <tags...>')
    .action(async (dataset: string, item: string, { reviewer, start, end, target, ...rest }: EditFlags) => {
      const time = (flag: string, given?: string) => orNone(flag, given, parseTime, 'seconds or MM:SS');
      const edit = {
        ...rest,
        start: time('start', start),
        end: time('end', end),
        target: orNone('target', target, boxIn, 'x1,y1,x2,y2'),
      };
      printSaved(await session.call('curation.edit', { dataset, item, edit, reviewer }));
      for (const { severity, message } of await session.call('curation.check', { dataset, item }))
        session.note(`${severity === 'error' ? 'Error' : 'Warning'}: ${message}`);
    });

  signed('restore', "go back to a version in an item's history")
    .argument('<item>')
    .argument('<version>', 'as "review show" numbers it', wholeNumber(1))
    .action(async (dataset: string, item: string, revision: number, { reviewer }: Signed) =>
      printSaved(await session.call('curation.restore', { dataset, item, revision, reviewer })),
    );

  const rule = async (
    decision: Decision,
    dataset: string,
    ids: string[],
    flags: Signed & Filters & { all?: boolean; note?: string },
  ) => {
    const filter = toFilter(flags);
    if ((flags.all || Object.values(filter).some(Boolean)) === ids.length > 0)
      throw new AppError('input', 'Say which items in one way: by their ids, or with filters or --all.');
    const { reviewer, note } = flags;
    printSaved(
      await session.call('curation.decide', { dataset, items: ids.length ? ids : filter, decision, note, reviewer }),
    );
  };
  for (const decision of DECISIONS) {
    withFilters(signed(decision, `${decision} items, by id or by filter`))
      .argument('[items...]')
      .option('--all', 'every item')
      .option('--note <text>', 'the reason')
      .action((dataset, ids, flags) => rule(decision, dataset, ids, flags));
  }

  signed('undo', 'take back your last edit, decision, repair, merge or removal')
    .option('--skip', 'leave it as it is, so that the next undo goes to the one before')
    .action(async (dataset: string, flags: Signed & { skip?: boolean }) => {
      const undone = await session.call('curation.undo', { dataset, ...flags });
      session.print({ undone }, () => `${undone.skipped ? 'Kept' : 'Undid'}: ${undone.summary}.`);
    });

  signed('redo', 'bring back what you undid last').action(async (dataset: string, { reviewer }: Signed) => {
    const redone = await session.call('curation.redo', { dataset, reviewer });
    session.print({ redone }, () => `Redid: ${redone.summary}.`);
  });

  withFilters(addPackCommands(review, session, 'dataset'))
    .option('--blind', 'leave the keys out, and ask for an answer to each question')
    .option('--instructions <text>', 'Markdown that is shown before the first item')
    .action(async (dataset: string, flags: PackFlags & Filters & { blind?: boolean; instructions?: string }) => {
      session.fetchFfmpegIfMissing();
      const request = { ...flags, dataset, people: flags.for, filter: toFilter(flags) };
      printPacks(session, await session.call('packs.review', request), 'item');
    });

  command('export', 'write decisions, blind answers and edits to a file, for another workspace to merge')
    .requiredOption('--out <file>')
    .option('--reviewer <name>', "only this person's")
    .action(async (dataset: string, flags: Signed & { out: string }) => {
      const result = await session.call('curation.export', { dataset, ...flags });
      session.print(result, () => `Wrote ${count(result.lines, 'line')} to ${result.path}.`);
    });
}
