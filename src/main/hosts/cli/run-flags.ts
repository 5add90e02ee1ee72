// The flags of `run` and `resume`, and the request that they stand for.

import { type Command, InvalidArgumentError, Option } from 'commander';
import type { RunRequest } from '../../../shared/requests';
import { benchmarkOptionFields, givenOptions } from '../../api/evaluation';
import { yesOption } from './agree';
import { type BatchFlags, withBatchFlags } from './batches';
import { dollarSum, repeated, shardValue } from './flag-values';
import { type RingFlags, ringOf, withRingFlags } from './gaze';
import { templatesFrom } from './prompt-flags';
import { itemsOption } from './score';
import { benchmarkOption, wholeNumber } from './session';

export interface RunFlags extends Omit<RunRequest, 'dataset' | 'judge' | 'tasks'>, RingFlags, BatchFlags {
  datasetFile?: string;
  benchmark?: string;
  useGazeInstruction?: boolean;
  bothConditions?: boolean;
  ablation?: boolean;
  videoRoot?: string;
  gazeVizVideoRoot?: string;
  task?: string[];
  judge?: boolean;
  judgeModel?: string;
  videos?: string;
  workers?: number;
  dryRun?: boolean;
  out?: string;
  items?: string;
  logDir?: string;
  autoLogDir?: boolean;
  retryDir?: string;
  verbose?: boolean;
  yes?: boolean;
  orderedOutput?: boolean;
  prompt?: string[];
}

function indexList(value: string, earlier: number[] = []): number[] {
  const parts = value.split(/[\s,]+/).filter(Boolean);
  return parts.reduce((indices, part) => {
    const [, from, to = from] = /^(\d{1,7})(?:-(\d{1,7}))?$/.exec(part) ?? [];
    if (from === undefined || Number(to) < Number(from))
      throw new InvalidArgumentError('Give positions from 0, such as 0,4,10-19.');
    return indices.concat(Array.from({ length: Number(to) - Number(from) + 1 }, (_, step) => Number(from) + step));
  }, earlier);
}

function frameRate(value: string): number {
  if (!(Number(value) > 0 && Number(value) <= 240))
    throw new InvalidArgumentError('Give a number above 0, and 240 at most, such as 0.5 or 2.');
  return Number(value);
}

/** The API takes the fields that it knows, and passes over the rest. */
export function requestFrom(flags: RunFlags, dataset: string): RunRequest {
  return {
    ...flags,
    dataset,
    tasks: flags.task,
    options: givenOptions(flags),
    template: flags.prompt && templatesFrom(flags.prompt),
    dryRun: flags.dryRun || flags.limit === 0,
    concurrency: flags.concurrency ?? flags.workers,
    gaze: flags.gaze || flags.useGazeInstruction,
    ring: ringOf(flags),
    overlayVideos: flags.gazeVizVideoRoot,
    judge: flags.judge === false ? null : flags.judgeModel,
  };
}

export function withCommonFlags(command: Command): Command {
  return withBatchFlags(command)
    .option('--judge-model <name>', "grades captions and unread replies (default: the config's judge_model)")
    .option('--judge', 'insist on a judge')
    .option('--no-judge', 'leave them unread')
    .option('--budget <dollars>', 'stop before the run has spent more than this in all', dollarSum)
    .option('--same-model', 'a local server that moved to another port has the same weights: keep its replies')
    .option('--no-same-model', 'it has other weights')
    .option('--out <dir>', "also write the benchmark's own result files")
    .addOption(itemsOption())
    .addOption(yesOption())
    .option('--log-dir <dir>', 'write a log folder here, with a folder for each sample')
    .option('--auto-log-dir', 'without --log-dir, make one in the workspace (the default for a visual search)')
    .option('--no-auto-log-dir', 'make none')
    .option('--verbose', "print each sample's whole trace")
    .option('--ordered-output', "print result lines in the dataset's order (the default when piped)")
    .option('--no-ordered-output', 'print them as they finish');
}

export function withSelectionFlags(command: Command): Command {
  return command
    .option('--task <task>', 'only this task; repeatable', (task, earlier: string[] = []) => [
      ...earlier,
      ...task.split(','),
    ])
    .option('--sample <n>', 'a fair sample of about this many items: whole videos, from every task', wholeNumber(1))
    .option('--seed <n>', 'which sample (default: 0); a model that takes a seed gets it too', wholeNumber(0))
    .option('--start <n>', 'skip this many items', wholeNumber(0))
    .option('--limit <n>', 'at most this many items; 0 only checks', wholeNumber(0))
    .option('--indices <list...>', 'only these positions, from 0, such as 0,4,10-19', indexList);
}

export function withRunFlags(command: Command): Command {
  for (const { name, title, description, type, choices, default: usual } of benchmarkOptionFields()) {
    const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}${type === 'boolean' ? '' : ' <value>'}`;
    const option = new Option(flag, `${title.toLowerCase()} ${description} (default: ${usual})`);
    command.addOption(choices ? option.choices(choices) : type === 'number' ? option.argParser(Number) : option);
  }
  return withSelectionFlags(withRingFlags(withCommonFlags(command)))
    .option('--dataset-file <path>', 'the same as giving it first')
    .addOption(benchmarkOption())
    .option('--model <name>', "a model in the config, hf:OWNER/NAME or hf:FOLDER (default: the config's active_model)")
    .option('--shard <k/n>', 'only the Kth of N parts, by whole videos; "merge" joins the parts', shardValue)
    .option('--available', 'only items whose media exist')
    .option('--videos <dir>', 'look for the media in this folder')
    .option(
      '--frames <n>',
      'frames sent for each video (default: the benchmark’s, or 8); with --fps, the most (default: the model’s limit, or 768)',
      wholeNumber(1),
    )
    .option('--fps <rate>', 'send this many frames for each second of video, such as 0.5', frameRate)
    .option('--timestamps', 'put each frame’s time before it')
    .option(
      '--repeats <n>',
      'ask each item this many times; scores are means, and intervals take in the spread',
      wholeNumber(1),
    )
    .option('--circular', 'count a choice question as right only under every rotation of its options')
    .option(
      '--max-side <pixels>',
      'shrink to this long side (default: 768 for frames, 2048 for pictures)',
      wholeNumber(16),
    )
    .option('--concurrency <n>', "calls at once (default: the model's, or 4)", wholeNumber(1))
    .addOption(new Option('--reader <name>', 'how replies are read (default: robust)').choices(['robust', 'official']))
    .addOption(
      new Option('--spacing <how>', 'of the frames: even (the default), or more of them recent').choices([
        'even',
        'recent',
      ]),
    )
    .option('--gaze', 'frames carry the gaze overlay, and the prompt explains it')
    .option('--use-gaze-instruction', 'the same')
    .addOption(
      new Option('--both-conditions', 'run without and with gaze, and compare them').conflicts([
        'gaze',
        'useGazeInstruction',
        'items',
      ]),
    )
    .option('--video-root <dir>', 'the same as --videos')
    .option('--gaze-viz-video-root <dir>', "overlay videos, in place of the dataset's own")
    .option('--subtitles', 'put subtitles among the frames, for the videos that have some')
    .option('--no-subtitles', 'leave them out, where the benchmark sends them')
    .option('--system <text>', "a system prompt, in place of the model's; '' sends none")
    .option(
      '--prompt <file>',
      "a template with {question}; TASK=FILE or KIND=FILE is for those alone, and repeatable; none leaves out the model's",
      repeated,
    )
    .option('--label <name>', "the name of the run's row in lists, tables and plots; with --step, of its training run")
    .option(
      '--step <n>',
      'the training step of the weights; no reply is shared with another step or label',
      wholeNumber(0),
    )
    .option('--dry-run', 'say what would be run, and send nothing')
    .option('--fresh', 'start a new run that takes nothing from the reply cache')
    .option('--workers <n>', 'the same as --concurrency, which wins', wholeNumber(1))
    .addOption(
      new Option('--mode <mode>', "text-only sends no media; crop-black blacks out the tools' pictures").choices([
        'standard',
        'crop-black',
        'text-only',
      ]),
    )
    .option(
      '--likelihood',
      "answer by each option's likelihood, with a model on this computer; leaves out other questions",
    )
    .option('--shuffle', 'send the frames out of order')
    .option('--no-tools', 'in a visual search: one turn and no tools')
    .addOption(
      new Option('--ablation', 'in a visual search: run standard, no-tools, crop-black and text-only').conflicts([
        'mode',
        'bothConditions',
        'items',
        'retryDir',
      ]),
    )
    .option('--multiple-choice', "in a visual search: also accept the option's letter")
    .option(
      '--max-null-retries <n>',
      'in a visual search: other wordings to try when there is no answer (default: 3)',
      wholeNumber(0),
    )
    .addOption(
      new Option(
        '--data-format <how>',
        'pictures go embedded (local, the default), by address, or as uploaded files',
      ).choices(['local', 'url', 'file']),
    )
    .option('--allow-remote-images', 'fetch the pictures that the dataset gives by address')
    .addOption(
      new Option('--retry-dir <dir>', "redo a log folder's missing and answerless samples, in place").conflicts([
        'logDir',
        'fresh',
        'bothConditions',
        'system',
        'prompt',
        'fps',
        'timestamps',
        'repeats',
        'circular',
        'step',
      ]),
    );
}
