// Commands about why a run lost points: diagnose, and the labels on its results.
import { type Command, Option } from 'commander';
import type { Input } from '../../../shared/api';
import { type Diagnosis, whereText } from '../../../shared/diagnosis';
import { AppError } from '../../../shared/errors';
import type { LabelCounts } from '../../../shared/labels';
import type { LabelChange } from '../../../shared/labels-api';
import type { ReaderName } from '../../../shared/outcomes';
import { count, percent, some } from '../../../shared/text';
import { dollarSum, repeated } from './flag-values';
import { noteEstimate } from './run-text';
import { type Session, wholeNumber } from './session';
import { columns } from './text';
import { followWork, workLine } from './work';

function diagnosisText({ findings, confusion, slices, slices_tried: tried }: Diagnosis): string {
  const tables = confusion.map(({ task, keys, answers, counts }) =>
    columns(
      [
        [`${task}: answered`, ...answers],
        ...keys.map((key, row) => [`  key ${key}`, ...(counts[row] ?? []).map(String)]),
      ],
      answers.map((_, index) => index + 1),
    ),
  );
  const rows = slices.map(({ where, total, accuracy, others, clear }) => [
    ...[`  ${whereText(where)}`, String(total), percent(accuracy), percent(others)],
    clear ? 'weaker' : 'within chance',
  ]);
  return [
    findings.map(({ message }) => `- ${message}`).join('\n') || 'No pattern stands out.',
    ...tables,
    ...(rows.length
      ? [columns([[`weakest of ${count(tried, 'slice')}`, 'items', 'accuracy', 'others'], ...rows], [1, 2, 3])]
      : []),
  ].join('\n\n');
}

function countsText(runs: LabelCounts[]): string {
  const types = [...new Set(runs.flatMap((run) => run.types.map(({ type }) => type)))];
  const sides = runs.flatMap((run) =>
    (run.models.length ? (['person', 'model'] as const) : (['person'] as const)).map((by) => ({ run, by })),
  );
  const table = [
    ['failure type', ...sides.map(({ run, by }) => (by === 'model' ? `${run.name} (model-labelled)` : run.name))],
    ...types.map((type) => [
      type,
      ...sides.map(({ run, by }) => String(run.types.find((row) => row.type === type)?.[by] ?? 0)),
    ]),
    ['wrong or unread', ...sides.map(({ run }) => String(run.misses))],
  ];
  const agreements = runs.flatMap(({ name, agreement }) =>
    agreement
      ? `${name}: the model agrees with you on ${percent(agreement.percent)}% of ${count(agreement.items, 'result')}.`
      : [],
  );
  return [
    columns(
      table,
      sides.map((_, index) => index + 1),
    ),
    ...agreements,
  ].join('\n');
}

interface SetFlags {
  star?: boolean;
  note?: string;
  type?: string;
  score?: 'correct' | 'wrong' | 'machine';
}

async function setLabel(
  session: Session,
  run: string,
  item: string,
  { star, note, type, score }: SetFlags,
): Promise<void> {
  const names = (await session.call('labels.types', {})).map(({ name }) => name);
  if (type && !names.some((name) => name.toLowerCase() === type.trim().toLowerCase()))
    throw new AppError(
      'input',
      `There is no failure type "${type}". Choose one of: ${some(names, 40)}. "label types --add" makes one.`,
    );
  const change: LabelChange = {
    starred: star,
    note,
    type: type === '' ? null : type,
    overrule: score === 'machine' ? null : score,
  };
  await session.call('labels.set', { run, item, change });
  const { label } = await session.call('runs.result', { run, item });
  session.print({ id: item, ...label }, () => 'Saved.');
}

async function changeTypes(
  session: Session,
  { add = [], remove = [], rename = [] }: Record<'add' | 'remove' | 'rename', string[] | undefined>,
): Promise<void> {
  const split = (text: string) =>
    (/^([^=]*)=?(.*)$/s.exec(text) ?? []).slice(1).map((part) => part.trim()) as [string, string];
  const before = await session.call('labels.types', {});
  const renamed = new Map(rename.map(split));
  const unknown = [...remove, ...renamed.keys()].find((name) => !before.some((type) => type.name === name));
  if (unknown !== undefined)
    throw new AppError('input', `There is no failure type "${unknown}". "label types" lists them.`);
  const types = [
    ...before
      .filter(({ name }) => !remove.includes(name))
      .map((type) => ({ ...type, was: type.name, name: renamed.get(type.name) ?? type.name })),
    ...add.map(split).map(([name, description]) => ({ name, description })),
  ];
  if (add.length + remove.length + rename.length) await session.call('labels.setTypes', { types });
  const after = await session.call('labels.types', {});
  session.print(after, () => columns(after.map(({ name, description }) => [name, description])));
}

async function propose(
  session: Session,
  run: string,
  { dryRun, ...flags }: Omit<Input<'labels.propose'>, 'run'> & { dryRun?: boolean },
): Promise<void> {
  session.fetchFfmpegIfMissing();
  const plan = await session.call('labels.plan', { ...flags, run });
  noteEstimate(session, plan);
  if (dryRun) return session.print(plan, () => 'Nothing was sent.');
  const started = await session.call('labels.propose', { ...flags, run });
  const [work = null] = await followWork(
    session,
    { kind: 'labelling', name: run },
    started.run === null ? [] : [started.run],
  );
  const counts = await session.call('labels.counts', { runs: [run] });
  session.print(
    { work, ...counts[0] },
    () => `${work ? workLine(work) : 'Nothing was left to do.'}\n\n${countsText(counts)}`,
  );
}

export function addDiagnoseCommands(program: Command, session: Session, readerOption: () => Option): void {
  program
    .command('diagnose')
    .description("find patterns in a run's errors")
    .argument('<run>')
    .addOption(readerOption())
    .action(async (run: string, { reader }: { reader?: ReaderName }) => {
      const diagnosis = await session.call('runs.diagnose', { run, reader });
      session.print(diagnosis, () => diagnosisText(diagnosis));
    });

  const label = program
    .command('label')
    .description("stars, notes, failure types and scores by hand, on a run's results");
  label
    .command('set')
    .description('label one result')
    .argument('<run>')
    .argument('<item>')
    .option('--star', 'star it, for a figure')
    .option('--no-star', 'take the star away')
    .option('--note <text>', "'' clears it")
    .option('--type <name>', "a failure type; '' clears it")
    .addOption(
      new Option('--score <outcome>', "set its score by hand, or go back to the machine's").choices([
        'correct',
        'wrong',
        'machine',
      ]),
    )
    .action((run: string, item: string, flags: SetFlags) => setLabel(session, run, item, flags));
  label
    .command('list')
    .description("a run's labelled results")
    .argument('<run>')
    .action(async (run: string) => {
      const labels = await session.call('labels.list', { run });
      const rows = labels.map(({ id, starred, type, proposed, overrule, note }) =>
        [id, starred && '*', type, proposed?.type, overrule, note].map((cell) => (cell || '').replace(/\s+/g, ' ')),
      );
      session.print(labels, () =>
        rows.length
          ? columns([['item', 'star', 'type', 'model-labelled', 'by hand', 'note'], ...rows])
          : 'No result is labelled.',
      );
    });
  label
    .command('counts')
    .description('results by failure type, for one run or several')
    .argument('<runs...>')
    .action(async (runs: string[]) => {
      const counts = await session.call('labels.counts', { runs });
      session.print(counts, () => countsText(counts));
    });
  label
    .command('types')
    .description("list or change the workspace's failure types")
    .option('--add <name=description>', 'repeatable', repeated)
    .option('--rename <old=new>', 'labelled results follow it; repeatable', repeated)
    .option('--remove <name>', 'labelled results keep it; repeatable', repeated)
    .action((flags) => changeTypes(session, flags));
  label
    .command('propose')
    .description('a model proposes a failure type for each wrong or unread result')
    .argument('<run>')
    .option('--model <name>', "default: the config's judge_model")
    .option('--limit <n>', 'no more results than this', wholeNumber(0))
    .option('--concurrency <n>', 'calls at once', wholeNumber(1))
    .option('--budget <dollars>', 'stop before it spends more than this', dollarSum)
    .option('--dry-run', 'estimate it, and send nothing')
    .action((run: string, flags) => propose(session, run, flags));
}
