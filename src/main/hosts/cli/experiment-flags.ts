// The flags of `experiment`. They are those of `run`, and any of them can take several values.
import { basename, extname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Command, InvalidArgumentError, type Option } from 'commander';
import { AppError } from '../../../shared/errors';
import type { Axis, CellSettings, Experiment } from '../../../shared/experiments/api';
import { type AxisValue, DEFAULT_MARGIN } from '../../../shared/experiments/types';
import { decimal, repeated } from './flag-values';
import { type RunFlags, requestFrom, withRunFlags } from './run-flags';
import { wholeNumber } from './session';

export interface ExperimentFlags extends Omit<RunFlags, 'model'> {
  model?: string[];
  name?: string;
  vary?: string[];
  untilDecided?: boolean;
  margin?: number;
  orderSeed?: number;
  against?: string;
}

/** Those that are about one run's files or stand for several runs, and those that mean something else here. */
const NOT_FOR_EXPERIMENTS = [
  ...['datasetFile', 'retryDir', 'bothConditions', 'ablation', 'model', 'out'],
  ...['items', 'logDir', 'autoLogDir', 'verbose', 'orderedOutput'],
];

class Several {
  constructor(readonly values: unknown[]) {}
}

const runOptions = (): Option[] =>
  withRunFlags(new Command()).options.filter((option) => !NOT_FOR_EXPERIMENTS.includes(option.attributeName()));

/** A flag that takes a number or a choice also takes a list of them. */
function takingSeveral(option: Option): Option {
  const { parseArg } = option;
  if (!parseArg || option.variadic || option.attributeName() === 'budget') return option;
  return option.argParser((text: string, earlier: unknown) => {
    const values = text.split(',').map((part) => parseArg<unknown>(part.trim(), undefined));
    const isList = values.length > 1 && (option.argChoices || values.every((value) => typeof value === 'number'));
    return isList ? new Several(values) : parseArg(text, earlier);
  });
}

export const outOptions = (command: Command): Command =>
  command
    .option('--out <dir>', 'write the table and the curve here, as CSV, Markdown, LaTeX and SVG')
    .option('--against <what>', 'the curve runs along a number that varies (the default), dollars, tokens or seconds');

export function withExperimentFlags(command: Command): Command {
  outOptions(command)
    .option('--model <name>', "as for run; repeatable (default: the config's active_model)", repeated)
    .option(
      '--vary <flag=values>',
      'run with each value of a flag, as in subtitles=off,on or prompt=a.txt,b.txt; "default" leaves it out; repeatable',
      repeated,
    )
    .option('--name <name>', "of the experiment (default: the file's, or its datasets')")
    .option('--until-decided', 'stop comparing a model with the first once it is better, worse or equal')
    .option(
      '--margin <points>',
      `with --until-decided: closer than this is equal (default: ${DEFAULT_MARGIN})`,
      decimal,
    )
    .option(
      '--order-seed <n>',
      'with --until-decided: the order of the videos (default: --seed, or 0)',
      wholeNumber(0),
    );
  for (const option of runOptions()) command.addOption(takingSeveral(option));
  return command;
}

const SWITCHES = new Map([
  ...['on', 'true', 'yes'].map((word) => [word, true] as const),
  ...['off', 'false', 'no'].map((word) => [word, false] as const),
]);

type Varied = [name: string, values: { value: AxisValue; flag: unknown }[]];

/** A system prompt may hold commas, so each has a `--vary` of its own. */
function variedBy(given: string[]): Varied[] {
  const options = runOptions();
  const parts = given.flatMap((text) => {
    const [, flag = '', list = ''] = /^(?:--)?([^=]+)=(.*)$/s.exec(text) ?? [];
    const long = flag.replaceAll('_', '-');
    const option = [`--${long}`, `--no-${long}`].flatMap((name) => options.find((own) => own.long === name) ?? [])[0];
    if (!option)
      throw new AppError('input', `--vary ${text}: give one of run's flags and its values, as in subtitles=off,on.`);
    return (long === 'system' ? [list] : list.split(',').map((word) => word.trim())).map((word) => ({ option, word }));
  });
  const named = ({ option, word }: (typeof parts)[number], index: number): Varied[1][number] => {
    if (word === 'default') return { value: null, flag: undefined };
    try {
      const flag = option.required ? (option.parseArg?.<unknown>(word, undefined) ?? word) : SWITCHES.get(word);
      if (flag === undefined) throw new InvalidArgumentError('Give off or on.');
      if (typeof flag === 'number' || typeof flag === 'boolean') return { value: flag, flag };
      const names: Record<string, string> = {
        '--system': String(index + 1),
        '--prompt': basename(word, extname(word)),
      };
      return { value: names[option.long ?? ''] ?? word, flag };
    } catch (error) {
      if (!(error instanceof InvalidArgumentError)) throw error;
      throw new AppError('input', `--vary: "${word}" is no value of ${option.long}. ${error.message}`);
    }
  };
  return [...Map.groupBy(parts, ({ option }) => option.attributeName())].map(([name, own]) => [name, own.map(named)]);
}

/** What the flags say. A flag that was not given says nothing, so that a file's setting stands. */
function settingsFrom(command: Command): { settings: CellSettings; axes: Axis[] } {
  const given = Object.entries(command.opts()).filter(([name]) => command.getOptionValueSource(name) === 'cli');
  const plain = Object.fromEntries(given.filter(([name, value]) => !(value instanceof Several) && name !== 'model'));
  const changes = (flags: object, from: object) =>
    Object.fromEntries(
      Object.entries(requestFrom(flags, '')).filter(
        ([name, value]) => !isDeepStrictEqual(value, Reflect.get(from, name)),
      ),
    );
  const varied: Varied[] = [
    ...given.flatMap(([name, list]): Varied[] =>
      list instanceof Several ? [[name, list.values.map((flag) => ({ value: flag as AxisValue, flag }))]] : [],
    ),
    ...variedBy(command.opts<ExperimentFlags>().vary ?? []),
  ];
  const [twice] = varied.find(([name]) => name in plain) ?? [];
  if (twice !== undefined) throw new AppError('input', `"${twice}" is both given and varied. Leave one of those out.`);
  const base = requestFrom(plain, '');
  return {
    settings: changes(plain, requestFrom({}, '')),
    axes: varied.map(([name, values]) => ({
      name,
      values: values.map(({ value, flag }) => ({ value, settings: changes({ ...plain, [name]: flag }, base) })),
    })),
  };
}

/** The flags replace what `base` says of the same things, for every model and dataset. */
export function withFlags(base: Experiment, command: Command): Experiment {
  const flags = command.opts<ExperimentFlags>();
  const { settings, axes } = settingsFrom(command);
  const setBy = ({ values }: Axis) => values.flatMap((value) => Object.keys(value.settings));
  const replaced = new Set([...Object.keys(settings), ...axes.flatMap(setBy)]);
  const without = <T extends object>(entry: T) =>
    Object.fromEntries(Object.entries(entry).filter(([name]) => !replaced.has(name))) as T;
  const { margin = base.untilDecided?.margin, orderSeed: seed = base.untilDecided?.seed } = flags;
  const decides = flags.untilDecided || base.untilDecided;
  if (!decides && (margin ?? seed) !== undefined)
    throw new AppError('input', '--margin and --order-seed are for --until-decided. Give that too, or leave them out.');
  return {
    name: flags.name ?? base.name,
    datasets: base.datasets.map(without),
    models:
      flags.model?.flatMap((model) => {
        const listed = base.models.filter((entry) => entry.model === model);
        return listed.length ? listed.map(without) : [{ model }];
      }) ?? base.models.map(without),
    settings: { ...without(base.settings ?? {}), ...settings },
    axes: [...(base.axes ?? []).filter((axis) => !setBy(axis).some((name) => replaced.has(name))), ...axes],
    budget: flags.budget ?? base.budget,
    untilDecided: decides ? { margin, seed } : undefined,
  };
}
