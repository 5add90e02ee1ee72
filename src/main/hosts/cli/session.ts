// What every command has at hand.

import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ApiEvent, Call } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import type { Mapping } from '../../../shared/files-api';
import { isEncoding, MAPPED_FIELDS, NAME_AN_ENCODING } from '../../../shared/read-options';
import { TASKS, type TaskKind } from '../../../shared/tasks';
import { Core } from '../../api/core';
import { type ReadOptions, withReadOptions } from '../../formats/read-options';
import { ffmpegCandidates } from '../../media/ffmpeg';
import { setUpModel } from './local-models';

/** The set-up steps that only some commands need, supplied by the launcher. */
export interface Launcher {
  installFfmpeg(): boolean;
  findElectron(): string | undefined;
}

export interface GlobalFlags {
  workspace?: string;
  config?: string;
  json?: boolean;
  force?: boolean;
  encoding?: Encodings;
  answerIs?: ReadOptions['answerIs'];
  map?: Mapping;
}

type Encodings = Pick<ReadOptions, 'encoding' | 'fileEncodings'>;

/** Adds one `--encoding NAME` or `--encoding FILE=NAME` to those before it. */
export function addEncoding(value: string, earlier: Encodings = {}): Encodings {
  const [, file, name = ''] = /^(?:(.+)=)?(.*)$/s.exec(value) ?? [];
  if (!isEncoding(name)) throw new InvalidArgumentError(NAME_AN_ENCODING);
  if (file === undefined) return { ...earlier, encoding: name };
  return { ...earlier, fileEncodings: new Map(earlier.fileEncodings).set(resolve(file), name) };
}

/** Adds one `--map FIELD=COLUMN` to those before it. `FIELD=` says that no column holds it. */
export function addMapping(value: string, earlier: Mapping = {}): Mapping {
  const [, name = '', given = ''] = /^([^=]*)=(.*)$/s.exec(value) ?? [];
  const field = MAPPED_FIELDS.find((known) => known === name.trim().toLowerCase());
  if (!field) throw new InvalidArgumentError(`Give FIELD=COLUMN, where FIELD is one of: ${MAPPED_FIELDS.join(', ')}.`);
  const columns = (field === 'options' || field === 'media' ? given.split(',') : [given])
    .map((column) => column.trim())
    .filter(Boolean);
  return { ...earlier, [field]: columns.length > 1 ? columns : (columns[0] ?? null) };
}

export const benchmarkOption = (): Option =>
  new Option('--benchmark <id>', 'read and score as this benchmark: its id, or a .yaml file');
export const predictionsOption = (): Option =>
  new Option('--predictions-are <form>', 'how a prediction that is a whole number counts the options').choices([
    'index0',
    'index1',
  ]);

/** Text from files and models is shown, never obeyed as terminal control codes. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');

/** A render has a line of its own. */
function showProgress(event: ApiEvent): void {
  if (event.type !== 'progress' || event.work === 'render' || !Object.hasOwn(TASKS, event.work)) return;
  const { doing } = TASKS[event.work as TaskKind];
  process.stderr.write(`\r\x1b[K${event.share < 0 ? '' : `${doing}: ${Math.round(100 * event.share)}%`}`);
}

export class Session {
  status = 0;
  /** The command was given `--yes`. */
  yes = false;
  private opened: Core | undefined;

  constructor(
    private readonly program: Command,
    readonly launcher: Launcher,
  ) {}

  get flags(): GlobalFlags {
    return this.program.opts();
  }

  get core(): Core {
    if (!this.opened) {
      this.opened = new Core(this.flags);
      if (process.stderr.isTTY) this.opened.listen(showProgress);
    }
    return this.opened;
  }

  /** A model on this computer that a call needs is set up first, if the user agrees. */
  readonly call: Call = async (method, input) => {
    try {
      return await this.callCore(method, input);
    } catch (error) {
      if (!(error instanceof AppError && error.code === 'needs-setup' && error.model)) throw error;
      await setUpModel(this, error.model);
    }
    return this.call(method, input);
  };

  private readonly callCore: Call = (method, input) =>
    withReadOptions({ ...this.flags.encoding, answerIs: this.flags.answerIs, map: this.flags.map }, () =>
      this.core.call(method, { force: this.flags.force, ...input }),
    );

  /** If this fails, the first use of ffmpeg names the command that installs it. */
  fetchFfmpegIfMissing(): void {
    if (!process.env.FRAMEJUDGE_FFMPEG && ffmpegCandidates().length === 0) this.launcher.installFfmpeg();
  }

  /** A command's one result. */
  print(json: unknown, text: () => string): void {
    process.stdout.write(`${this.flags.json ? JSON.stringify(json, null, 2) : printable(text())}\n`);
  }

  /** A line of output on the way to the result. Under `--json`, stdout is the result's alone. */
  line(text: string): void {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
    (this.flags.json ? process.stderr : process.stdout).write(`${printable(text)}\n`);
  }

  note(text: string): void {
    process.stderr.write(`${printable(text)}\n`);
  }

  /** Any of `failures` also makes the exit status 1. */
  warn(warnings: Iterable<string>, failures: string[] = []): void {
    for (const message of [...warnings, ...failures]) this.note(`Warning: ${message}`);
    if (failures.length) this.status = 1;
  }

  async close(): Promise<void> {
    await this.opened?.close();
  }
}

export function wholeNumber(least: number): (value: string) => number {
  return (value) => {
    if (!/^\d+$/.test(value.trim()) || Number(value) < least)
      throw new InvalidArgumentError(`Give a whole number from ${least} up.`);
    return Number(value);
  };
}
