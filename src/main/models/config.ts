// The model config file. Edits keep its comments and the fields that FrameJudge does not know.

import { realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Document, isMap } from 'yaml';
import { z } from 'zod';
import { AppError } from '../../shared/errors';
import type { ModelForm } from '../../shared/models-api';
import { bundledPath } from '../formats/bundled';
import { DiskError } from '../formats/faults';
import { diskFile, statOf } from '../formats/source';
import { writeWhole } from '../formats/write';
import { readYaml } from '../formats/yaml';
import { CONFIG_FILE } from '../store/location';
import { takeLock } from '../store/lock';
import { commandSchema, entrySchema, type ModelEntry, word } from './entry';
import { type Change, changesFor } from './forms';

export type { ModelEntry };

const fileSchema = z.looseObject({
  defaults: z.looseObject({ active_model: word, judge_model: word, upload_command: commandSchema }).nullish(),
  models: z.record(z.string(), z.unknown()).nullish(),
});

export interface Config {
  activeModel: string | null;
  judgeModel: string | null;
  /** A faulty entry is held as its error, so that the others still work. */
  models: Map<string, ModelEntry | AppError>;
}

export const VARIABLE = /\$\{(\w+)(?::-([^}]*))?\}/g;

const LOCK_WAIT_MS = 30_000;

type Edit = (set: (path: string[], value: unknown) => void, document: Document) => void;

export class ConfigFile {
  readonly path: string;
  private readonly named: boolean;
  private readonly lock: string;
  private readonly removed = new Map<string, { node: unknown; roles: string[] }>();

  constructor(workspace: string, given?: string) {
    const named = given || process.env.FRAMEJUDGE_CONFIG || process.env.VISUALNEEDLE_MODEL_CONFIG;
    this.named = Boolean(named);
    this.path = resolve(named || join(workspace, CONFIG_FILE));
    this.lock = join(workspace, 'locks', 'config');
  }

  private load(): ReturnType<typeof readYaml> {
    const exists = statOf(this.path) !== undefined;
    if (!exists && this.named)
      throw new AppError(
        'config',
        `The model config ${this.path} does not exist. Check --config, FRAMEJUDGE_CONFIG and VISUALNEEDLE_MODEL_CONFIG.`,
      );
    return readYaml(diskFile(exists ? this.path : bundledPath('configs/models.yaml')));
  }

  private fault(error: z.ZodError, within: string[]): AppError {
    const issue = error.issues[0];
    return new AppError(
      'config',
      `${this.path}: ${[...within, ...(issue?.path ?? [])].join('.') || 'the file'} is wrong (${issue?.message}). Correct it there.`,
    );
  }

  read(): Config {
    const file = fileSchema.safeParse(this.load().content ?? {});
    if (!file.success) throw this.fault(file.error, []);
    const models = Object.entries(file.data.models ?? {}).map(([name, value]): [string, ModelEntry | AppError] => {
      const entry = entrySchema.safeParse(value);
      if (!entry.success) return [name, this.fault(entry.error, ['models', name])];
      entry.data.upload_command ??= file.data.defaults?.upload_command;
      return [name, entry.data];
    });
    return {
      activeModel: file.data.defaults?.active_model ?? null,
      judgeModel: file.data.defaults?.judge_model ?? null,
      models: new Map(models),
    };
  }

  /** One process at a time, or the later write would drop the earlier one's change. */
  private edit(change: Edit): void {
    const release = takeLock(this.lock, LOCK_WAIT_MS);
    if (!release) throw new DiskError('busy', this.path);
    try {
      this.rewrite(change);
    } finally {
      release();
    }
  }

  private rewrite(change: Edit): void {
    const { document } = this.load();
    const set = (path: string[], value: unknown) => {
      if (value === undefined) return void (document.hasIn(path) && document.deleteIn(path));
      for (let depth = 1; depth < path.length; depth++) {
        const parent = document.getIn(path.slice(0, depth));
        if (!isMap(parent)) document.setIn(path.slice(0, depth), document.createNode({}));
        else if (parent.items.length === 0) parent.flow = false;
      }
      document.setIn(path, value);
    };
    change(set, document);
    const stats = statOf(this.path);
    writeWhole(stats ? realpathSync(this.path) : this.path, document.toString(), { flush: true, mode: stats?.mode });
  }

  /** Undefined where there is none, or it is faulty. */
  entry(name: string): ModelEntry | undefined {
    const found = this.read().models.get(name);
    return found instanceof AppError ? undefined : found;
  }

  change(name: string, changes: Change[]): void {
    this.edit((set) => {
      for (const [path, value] of changes) set(['models', name, ...path], value);
    });
  }

  save(form: ModelForm): void {
    this.change(form.name, changesFor(form, this.entry(form.name)));
  }

  setDefaults(defaults: { activeModel?: string | null; judgeModel?: string | null }): void {
    this.edit((set) => {
      if (defaults.activeModel !== undefined) set(['defaults', 'active_model'], defaults.activeModel ?? undefined);
      if (defaults.judgeModel !== undefined) set(['defaults', 'judge_model'], defaults.judgeModel ?? undefined);
    });
  }

  remove(name: string): void {
    this.edit((set, document) => {
      const roles = ['active_model', 'judge_model'].filter((role) => document.getIn(['defaults', role]) === name);
      this.removed.set(name, { node: document.getIn(['models', name], true), roles });
      for (const path of [['models', name], ...roles.map((role) => ['defaults', role])]) set(path, undefined);
    });
  }

  /** Undoes `remove`, for as long as this process lives. */
  restore(name: string): void {
    const removed = this.removed.get(name);
    if (!removed || this.read().models.has(name))
      throw new AppError(
        'input',
        `"${name}" cannot be restored: it was not just removed, or its name is in use again.`,
      );
    this.edit((set) => {
      set(['models', name], removed.node);
      for (const role of removed.roles) set(['defaults', role], name);
    });
  }
}
