// Takes the author's keys and folders out of what goes into a bundle. A folder becomes its digest, so two paths stay two.
import { homedir } from 'node:os';
import { posix, win32 } from 'node:path';
import { attemptsOf } from '../../../shared/attempts';
import type { Reply } from '../../../shared/calls';
import { allMedia, type Item } from '../../../shared/items';
import type { Label } from '../../../shared/labels-api';
import type { JudgeSettings, ModelIdentity, RunSettings } from '../../../shared/runs';
import { inputHashOf } from '../../datasets/replies';
import { hashOf } from '../../formats/hash';
import { mapTexts, type Secrets, withDigests } from '../../models/secrets';
import type { CopiedCall } from '../../store/copies';
import { aboutOf } from '../labels/standing';
import { nextTurnHash } from '../steps';
import { type DatasetCopy, type RunCopy, type RunHead, underJudge } from './copy';

/** Not within a word, a longer path or a web address. */
const PATH_START = String.raw`(?<![\p{L}\p{N}_./\\\]])`;
const FOLDER_IN_TEXT = new RegExp(
  String.raw`${PATH_START}(?:\/(?!\/)|[A-Za-z]:[\\/](?!\/)|\\\\)(?:[^\s"'\\/]+[\\/])+`,
  'gu',
);

const standIn = (folder: string): string => `[${hashOf(folder).slice(0, 6)}]/`;
const isWholePath = (text: string): boolean => win32.isAbsolute(text) && !text.includes('\n');
const folderOf = (path: string): string => path.slice(0, -win32.basename(path).length);

/** For a text that is a path, or a name such as `hf:FOLDER`. Any other is left as it is. */
export function withoutFolder(text: string): string {
  const [, prefix = '', path = ''] = /^([a-z]{2,}:(?!\/\/))?(.*?)[\\/]*$/s.exec(text) ?? [];
  return isWholePath(path) && folderOf(path).length > 1
    ? prefix + standIn(folderOf(path)) + win32.basename(path)
    : text;
}

const hiddenIdentity = (model: ModelIdentity): ModelIdentity => mapTexts(withDigests(model), withoutFolder);

/** Replaces these folders, each with its closing slash, wherever they stand in a text. They may hold spaces. */
function hiding(folders: string[]): (text: string) => string {
  const sources = [...new Set(folders)]
    .filter((folder) => isWholePath(folder) && folder.length > 1)
    .sort((a, b) => b.length - a.length)
    // On Windows, one folder may be written with either slash.
    .map((folder) =>
      folder.replace(/[$()*+.?[\]^{|}]|([\\/])/g, (sign, slash) => (slash ? String.raw`[\\/]` : `\\${sign}`)),
    );
  const pattern = new RegExp(`${PATH_START}(?:${sources.join('|')})`, 'gu');
  return sources.length ? (text) => text.replace(pattern, standIn) : (text) => text;
}

/** For one dataset and its runs. Questions and replies are changed only where they hold a key, or a medium's whole path. */
export class PrivateParts {
  /** A table may name its media by their whole paths, and ids may be made of those names. */
  readonly renamed: (text: string) => string;
  private readonly inMessage: (text: string) => string;
  private readonly items: Map<string, [before: Item, after: Item]>;

  constructor(
    { source, items, media }: DatasetCopy,
    workspace: string,
    private readonly secrets: Secrets,
  ) {
    this.renamed = hiding(items.flatMap(allMedia).map(({ name }) => folderOf(name)));
    const files = media.flatMap(({ path, info }) => [path, info.subtitles ?? [], info.gaze?.path ?? []].flat());
    const folders = [workspace, homedir()].flatMap((folder) => [folder + posix.sep, folder + win32.sep]);
    const known = hiding([...folders, ...[source, ...files].map(folderOf)]);
    this.inMessage = (text) => known(text).replace(FOLDER_IN_TEXT, standIn);
    this.items = new Map(items.map((item) => [item.id, [item, this.hideInItem(item)]]));
  }

  private hideInItem(given: Item): Item {
    const item = mapTexts(given, this.renamed);
    return { ...item, meta: mapTexts(item.meta, withoutFolder), extra: this.fields(item.extra) };
  }

  /** For values that no hash and no score rests on. */
  fields<T>(value: T): T {
    return this.secrets.hide(mapTexts(value, (text) => this.inMessage(withoutFolder(text))));
  }

  allItems(): Item[] {
    return [...this.items.values()].map(([, after]) => after);
  }

  private head({ name, model, settings, judge, ...rest }: RunHead): RunHead {
    const { prompts, model: identity, selection, ...others } = settings;
    const hidden: RunSettings = {
      ...{ model: hiddenIdentity(identity), selection, ...mapTexts(others, withoutFolder) },
      prompts: this.secrets.hide(prompts),
    };
    const judging: JudgeSettings | null = judge && {
      ...judge,
      name: withoutFolder(judge.name),
      model: hiddenIdentity(judge.model),
    };
    const shown = withoutFolder(model);
    return {
      ...rest,
      name: this.inMessage(name.replaceAll(model, () => shown)),
      model: shown,
      settings: hidden,
      judge: judging,
    };
  }

  /** An input hash holds its medium's name. That of a later turn also holds the id of the turn before. */
  private *calls({ head, items, calls }: RunCopy, judge: RunHead['judge']): Generator<CopiedCall> {
    const known = new Map<string, { before: string; after: string; now: string }>();
    for (const pair of items.flatMap((id) => this.changed(id))) {
      const [stored = [], renamed = []] = pair.map((item) => attemptsOf(item, head.settings).map(inputHashOf));
      for (const [index, before] of stored.entries()) {
        const after = renamed[index] as string;
        known.set(before, { before, after, now: after });
      }
    }
    for (const given of calls) {
      const { job, model, error, warnings, prompt, reply, ...call } = underJudge(given, head.judge, judge);
      const asked = known.get(call.inputHash);
      if (asked) known.set(nextTurnHash(asked.before, call.id), { ...asked, now: nextTurnHash(asked.after, call.id) });
      yield {
        ...{ ...call, ...this.fields({ model, error, warnings }), job: this.renamed(job) },
        inputHash: asked?.now ?? call.inputHash,
        prompt: this.secrets.hide(prompt),
        reply: reply && { ...this.secrets.hide(reply), warning: this.fields(reply.warning) },
      };
    }
  }

  /** The item before and after, if that changes its input hash. */
  private changed(id: string): [Item, Item][] {
    const pair = this.items.get(id);
    return pair && inputHashOf(pair[0]) !== inputHashOf(pair[1]) ? [pair] : [];
  }

  /** A score by hand is tied to its item's input hash too. */
  private label(id: string, label: Label, replyTo: (item: Item) => Reply | null): Label {
    const [[before, after] = []] = this.changed(id);
    const hidden = { ...label, note: this.fields(label.note) };
    if (!before || !after) return hidden;
    const reply = replyTo(before);
    return mapTexts(hidden, (text) => (text === aboutOf(before, reply) ? aboutOf(after, reply) : text));
  }

  run(copy: RunCopy, replyTo: (item: Item) => Reply | null): RunCopy {
    const head = this.head(copy.head);
    return {
      head,
      items: copy.items.flatMap((id) => this.items.get(id)?.[1].id ?? []),
      calls: this.calls(copy, head.judge),
      labels: copy.labels.map(([id, label]) => [this.renamed(id), this.label(id, label, replyTo)]),
    };
  }
}
