// The command that asks one item of a run again.
import { type Command, InvalidArgumentError, type Option } from 'commander';
import { AppError } from '../../../shared/errors';
import { askedOf, keyText } from '../../../shared/items';
import type { ReaderName } from '../../../shared/outcomes';
import { parseSpans, type Span } from '../../../shared/targets';
import type { Trial, TrialChanges } from '../../../shared/trials';
import { templateIn } from '../../api/evaluation';
import { agreeing, yesOption } from './agree';
import { follow, INTERRUPTED } from './follow';
import { noteEstimate } from './run-text';
import { type Session, wholeNumber } from './session';

interface Flags extends Pick<TrialChanges, 'model' | 'frames' | 'maxSide' | 'system' | 'fresh'> {
  item: string;
  prompt?: string;
  window?: Span;
  judgeModel?: string;
  judge: boolean;
  reader?: ReaderName;
  list?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

function windowIn(value: string): Span {
  const [span, another] = parseSpans(value) ?? [];
  if (!span || another) throw new InvalidArgumentError('Give its start and its end in seconds, such as 2-7.5.');
  return span;
}

function trialJson({ id, model, about, status, cost, result, record }: Trial) {
  const { score, answer } = result ?? {};
  return {
    ...{ id, model, settings: about, status, cost, window: record?.window },
    ...{ outcome: score?.outcome ?? null, read: score?.read ?? null, why: score?.why ?? null },
    ...{ reply: answer?.reply?.text ?? null, cached: answer?.cached ?? false, prompt: answer?.prompt ?? null },
    frames: answer?.media.flatMap(({ frames }) => frames.map(({ time }) => time)) ?? [],
  };
}

function trialText({ id, model, about, status, result, record }: Trial): string {
  const title = `${record ? 'Trial' : 'Run'} ${id}: ${model} (${about})`;
  if (!result) return `${title}\n  No current reply (${status}).`;
  const { score, answer } = result;
  const lines = [
    `${score.outcome}${answer.cached ? ', from the reply cache' : ''}. ${score.why}`,
    ...(answer.reply?.text?.split('\n').map((line) => `> ${line}`) ?? []),
  ];
  return [title, ...lines].join('\n  ');
}

async function ask(session: Session, run: string, flags: Flags): Promise<void> {
  const { item, reader, prompt, window: [start, end] = [], list, dryRun, yes, judgeModel, judge, ...changes } = flags;
  const request = {
    ...changes,
    run,
    item,
    start,
    end,
    judge: judge ? judgeModel : null,
    template: prompt && templateIn(prompt),
  };
  let asked: number | undefined;
  if (!list) {
    if ((await session.call('datasets.list', {})).some(({ hasVideo }) => hasVideo)) session.fetchFfmpegIfMissing();
    const plan = await session.call('trials.plan', request);
    noteEstimate(session, plan);
    if (dryRun) return session.print({ dry_run: true, ...plan }, () => 'Nothing was asked.');
    const { id } = await agreeing(session, yes, (download) => session.call('trials.start', { ...request, download }));
    const { status, error, result } = await follow(session, {
      progress: async () => 'Waiting for the reply',
      control: (action) => session.call(`runs.${action}`, { run: id }),
      wait: () => session.call('trials.wait', { id }),
    });
    if (status === 'stopped') throw new AppError('model', error ?? 'The call was stopped.');
    session.status = status === 'done' ? Number(result?.score.outcome === 'failed') : INTERRUPTED;
    asked = id;
  }
  const { original, trials: all } = await session.call('trials.list', { run, item, reader });
  const trials = all.filter(({ id }) => id === (asked ?? id)).toReversed();
  const question = [original, ...trials].flatMap(({ result }) => (result ? askedOf(result.item) : []))[0];
  session.print({ item, original: trialJson(original), trials: trials.map(trialJson) }, () =>
    [question ? `${question.question}\nKey: ${keyText(question)}` : [], [original, ...trials].map(trialText)]
      .flat()
      .join('\n\n'),
  );
}

export function addAskCommand(program: Command, session: Session, readerOption: () => Option): void {
  program
    .command('ask')
    .description('ask one item of a run again with other settings; it counts toward no run')
    .argument('<run>', "the run's name or number. What is not given stays as in it")
    .requiredOption('--item <id>', 'the item')
    .option('--model <name>', 'a model in the config')
    .option('--frames <n>', 'frames sent for each video', wholeNumber(1))
    .option('--max-side <pixels>', 'the longest side of what is sent', wholeNumber(16))
    .option('--window <start-end>', 'the part of the video, in seconds', windowIn)
    .option('--system <text>', 'the system prompt; an empty one means none')
    .option('--prompt <file>', "the question's template")
    .option('--judge-model <name>', 'grades a reply that no rule settles')
    .option('--no-judge', 'leave it unread')
    .option('--fresh', 'call the model even if an equal request has a stored reply')
    .option('--dry-run', 'only give the estimate')
    .option('--list', "ask nothing, and show all of the item's trials")
    .addOption(readerOption())
    .addOption(yesOption())
    .action((run: string, flags: Flags) => ask(session, run, flags));
}
