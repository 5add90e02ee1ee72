// Finds the shards in some workspaces, sorts them into the runs that they are parts of, and says what keeps a run from being whole.
import { AppError } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import type { MergedModel, ModelIdentity } from '../../../shared/runs';
import { parseShard } from '../../../shared/shards';
import { settingDifferences } from '../../../shared/stats/compare';
import { clip, count, some } from '../../../shared/text';
import { itemDigest, rulesDigest } from '../../datasets/copied';
import { withoutAddress } from '../../engine/same-model';
import { hashOf } from '../../formats/hash';
import { areSameWeights, Revisions } from '../../models/revisions';
import type { Run } from '../../store/runs';
import type { Store } from '../../store/store';
import type { WorkspaceSource } from '../../workspace/backup/sources';
import { Gradebook } from '../gradebook';
import { answerable } from '../likelihood';
import { rotatable } from '../protocol';
import { identityOf } from '../resolve';
import { recordedSettings } from '../run-views';
import { shardsOf, splitItems } from '../selection';

export interface Shard {
  source: WorkspaceSource;
  /** It is in this workspace, which was not named, and so serves only where a named one lacks a shard. */
  isSpare: boolean;
  run: Run;
  /** The same in a workspace and in its backup. */
  id: string;
  index: number;
  count: number;
  /** Equal for the parts of one run. */
  whole: string;
  dataset: string;
  /** For naming a difference. */
  settings: object;
  /** Of the whole run: each item's digest, by its id. */
  questions: Map<string, string>;
  /** The shards that have nothing to ask, as all of their items are rejected or left out. */
  empty: number[];
  unfinished: number;
  lastCall: number;
  models: (MergedModel & Pick<ModelIdentity, 'revision'>)[];
}

/** The run that this shard is a part of, at any address. */
function wholeRun(run: Run): Run {
  const { settings, judge } = run;
  return {
    ...run,
    settings: {
      ...settings,
      model: withoutAddress(settings.model),
      selection: { ...settings.selection, shard: undefined },
    },
    judge: judge && { ...judge, model: withoutAddress(judge.model) },
  };
}

/** `seen` lets shards share one map of questions. */
function describe(store: Store, run: Run, seen: Map<string, Shard['questions']>): Omit<Shard, 'source' | 'isSpare'> {
  const { selection } = run.settings;
  const shard = parseShard(selection.shard) as Pick<Shard, 'index' | 'count'>;
  const dataset = store.datasets.byId(run.datasetId);
  const items = splitItems(store.datasets.items(dataset.id).list, selection);
  const digests = items.map((item): [string, string] => [item.id, itemDigest(item)]).sort();
  const questions = hashOf(digests);
  if (!seen.has(questions)) seen.set(questions, new Map(digests));
  const rejected = store.items.idsIn(dataset.id, 'rejected');
  const { items: weighable } = answerable(items, run.settings);
  const asked = new Set(
    (run.settings.circular ? rotatable(weighable).items : weighable).filter(({ id }) => !rejected.has(id)),
  );
  const due = shardsOf(items, shard.count).map((part) => part.filter((item) => asked.has(item)));
  const results = new Gradebook(store).of(run);
  const isOpen = ({ id }: Item) => results.byId.get(id)?.awaitsJudge ?? true;
  const owed = new Set([...results.items, ...(selection.available ? [] : (due[shard.index - 1] ?? []))]);
  const whole = wholeRun(run);
  const { judge, reader } = whole;
  const benchmark = { id: dataset.benchmark, file: rulesDigest(dataset.definition) };
  const judging = judge && [judge.name, judge.model, Object.values(judge.prompts).map(({ hash }) => hash)];
  const revisions = new Revisions(store.revisions);
  const used = [{ name: run.model, model: run.settings.model }, ...(run.judge ? [run.judge] : [])];
  return {
    ...{ ...shard, run, dataset: dataset.name },
    id: hashOf([run.identity, run.createdAt]),
    whole: hashOf([benchmark, questions, shard.count, identityOf(0, run.model, whole.settings), judging, reader]),
    settings: { ...recordedSettings({ store }, whole), dataset: undefined, benchmark },
    questions: seen.get(questions) as Shard['questions'],
    empty: due.flatMap((part, index) => (part.length ? [] : index + 1)),
    unfinished: [...owed].filter(isOpen).length,
    lastCall: store.calls.lastId(run.id),
    models: used.map(({ name, model }) => ({
      name,
      server: model.server,
      revision: model.revision,
      facts: revisions.factsOf(name, model),
    })),
  };
}

export function shardsIn(source: WorkspaceSource, isSpare: boolean, seen: Map<string, Shard['questions']>): Shard[] {
  return source.read((store) =>
    store.runs
      .list()
      .filter(({ settings, imported }) => parseShard(settings.selection.shard) && !imported && !settings.origin?.bundle)
      .map((run) => ({ ...describe(store, run, seen), source, isSpare })),
  );
}

const named = ({ index, count, source }: Shard): string => `shard ${index}/${count} in ${source.path}`;
export const titleOf = ({ run, dataset }: Shard): string => `"${run.settings.label ?? run.model}" on "${dataset}"`;

function differences(shard: Shard, usual: Shard): string[] {
  const shown = (value: unknown) => (value === null ? 'unset' : clip(JSON.stringify(value), 60));
  const ids = shard.questions === usual.questions ? [] : [...shard.questions.keys(), ...usual.questions.keys()];
  const items = [...new Set(ids)].filter((id) => shard.questions.get(id) !== usual.questions.get(id));
  return [
    ...settingDifferences(shard.settings, usual.settings).map(
      ({ setting, a, b }) => `${setting} is ${shown(a)}, not ${shown(b)}`,
    ),
    ...(items.length ? [`${count(items.length, 'question differs', 'questions differ')} (${some(items, 5)})`] : []),
  ];
}

export interface ShardSet {
  /** One for each place that is filled, in order. */
  shards: [Shard, ...Shard[]];
  missing: number[];
  /** What keeps it from being merged, but for missing shards. */
  faults: string[];
  notes: string[];
}

/** Of the candidates for one place. Within a workspace the newest run stands, as it does for `run`. */
function choose(candidates: Shard[], set: Pick<ShardSet, 'faults' | 'notes'>): Shard {
  const given = candidates.some(({ isSpare }) => !isSpare) ? candidates.filter(({ isSpare }) => !isSpare) : candidates;
  const newest = [...Map.groupBy(given, ({ source }) => source).values()].map(([shard]) => shard as Shard);
  const [best, ...others] = newest.sort((a, b) => b.lastCall - a.lastCall) as [Shard, ...Shard[]];
  const where = `Shard ${best.index}/${best.count} of ${titleOf(best)} is in both ${best.source.path} and`;
  for (const { id, source } of others)
    if (id === best.id) set.notes.push(`${where} ${source.path}. It was taken once, from the first.`);
    else set.faults.push(`${where} ${source.path}, and was run twice. Leave out one of the two.`);
  return best;
}

/** Says where two shards' models are known to have had other weights. */
function otherWeights(shards: Shard[]): string | undefined {
  for (const [position, shard] of shards.entries())
    for (const earlier of shards.slice(0, position))
      for (const [role, model] of shard.models.entries()) {
        const other = earlier.models[role] as typeof model;
        if (!(areSameWeights(model.facts, other.facts) ?? model.revision === other.revision))
          return `"${model.name}" had other weights, or loaded them from another path, for ${named(shard)} than for ${named(earlier)}.`;
      }
}

function setOf(candidates: Shard[], sameModel: boolean | undefined): ShardSet {
  const found: Pick<ShardSet, 'faults' | 'notes'> = { faults: [], notes: [] };
  const places = Map.groupBy(candidates, ({ index }) => index);
  const shards = [...places.values()]
    .map((place) => choose(place, found))
    .sort((a, b) => a.index - b.index) as ShardSet['shards'];
  for (const shard of shards.filter(({ unfinished }) => unfinished))
    found.faults.push(
      `The ${named(shard)} is unfinished, with ${count(shard.unfinished, 'item')} left. Run it again to finish it.`,
    );
  const all = Array.from({ length: shards[0].count }, (_, index) => index + 1);
  const missing = all.filter((index) => !places.has(index) && !shards[0].empty.includes(index));
  const text = !sameModel && !missing.length && !found.faults.length && otherWeights(shards);
  if (!text) return { shards, missing, ...found };
  throw new AppError('input', `${text} Nothing was merged. If they are the same weights, give --same-model.`, {
    ...{ title: 'Is it the same model?', text },
    answers: [{ label: 'The same: merge them', input: { sameModel: true } }],
  });
}

/** The fullest first. `sameModel` is the user's word that weights which seem to differ do not. */
export function shardSets(shards: Shard[], sameModel?: boolean): ShardSet[] {
  return [...Map.groupBy(shards, ({ whole }) => whole).values()]
    .filter((candidates) => candidates.some(({ isSpare }) => !isSpare))
    .map((candidates) => setOf(candidates, sameModel))
    .sort((a, b) => b.shards.length - a.shards.length);
}

export const isWhole = ({ missing, faults }: ShardSet): boolean => missing.length + faults.length === 0;

/** For sets that are not whole. A shard that is missing from one is often in another, for its differing settings. */
export function faultsOf(sets: ShardSet[]): string[] {
  const strays = new Set(sets.flatMap(({ shards }) => shards));
  return sets.flatMap(({ shards, missing, faults }) => {
    const [first] = shards;
    if (!shards.map((shard) => strays.delete(shard)).includes(true)) return [];
    const absent: string[] = [];
    const differing = missing.flatMap((index) => {
      const [nearest] = [...strays]
        .filter((shard) => shard.index === index && shard.count === first.count)
        .map((shard) => ({ shard, found: differences(shard, first) }))
        .sort((a, b) => a.found.length - b.found.length);
      if (!nearest) {
        absent.push(`${index}/${first.count}`);
        return [];
      }
      strays.delete(nearest.shard);
      return `The ${named(nearest.shard)} differs from ${named(first)}: ${nearest.found.join('; ') || 'its settings'}. Run it again as the other was run.`;
    });
    const [shard, it] = absent.length === 1 ? ['shard', 'it'] : ['shards', 'them'];
    const lacking = `${titleOf(first)} is missing ${shard} ${some(absent, 20)}. Run ${it}, or add the path that holds ${it}.`;
    return [...(absent.length ? [lacking] : []), ...differing, ...faults];
  });
}
