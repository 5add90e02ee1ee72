// What the `make` commands share.
import { type Command, Option } from 'commander';
import type { Input, Method } from '../../../shared/api';
import { ASPECTS } from '../../../shared/benchmarks/tempcompass';
import { wholeNumber } from './session';

export type Flags<M extends Method> = Omit<Input<M>, 'dataset'>;

export const aspectOption = (about: string) => new Option('--aspect <aspect>', about).choices(ASPECTS);
export const forMedia = (command: Command) => command.option('--media <name>', 'only this video (default: all)');
export const seeded = (command: Command) =>
  command.option('--seed <n>', 'for the choice and order of options (default: 0)', wholeNumber(0));
