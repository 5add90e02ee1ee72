// A dataset as it is now, as it was frozen, and the freezing itself.
import type { ParsedInput } from '../../../shared/api';
import type { Change, DataCard } from '../../../shared/curation/release-api';
import { AppError } from '../../../shared/errors';
import { isWithheld } from '../../../shared/items';
import { count } from '../../../shared/text';
import { setsOf } from '../../datasets/sets';
import { mediaNames } from '../../datasets/writing';
import { benchmarkOf } from '../../eval/benchmark';
import type { Services } from '../../eval/services';
import { isFile } from '../../formats/source';
import type { Dataset } from '../../store/datasets';
import { type Content, type Release, ReleaseStore } from '../../store/releases';
import type { Store } from '../../store/store';
import { itemStatuses } from '../items';
import { keptItems, validate } from '../validate/index';
import { changesBetween, countChanges } from './changes';
import { originFacts, reviewFacts, ruleCounts, tallied, taskFacts } from './facts';
import { layoutsOf } from './layouts';
import { withChecksums } from './media';
import { replacedPrompts } from './prompts';
import { proveRelease } from './prove';
import { chooseSplit, historyOf, markerFor, publicPart, sidesOf, unfrozenSplit } from './split';

/** Without a version, the dataset as it is now. */
interface Versioned {
  dataset: string;
  version?: string;
}

export function releasesOf({ store }: Services, dataset: string): ReleaseStore {
  return new ReleaseStore(store.db, store.datasets.named(dataset));
}

function currentContent(store: Store, dataset: Dataset): Content {
  const items = keptItems(store, dataset);
  const files = store.datasets.media(dataset.id);
  const media = mediaNames(items).map((name) => ({
    name,
    path: files.get(name)?.path ?? name,
    info: files.get(name)?.info ?? {},
  }));
  return { items, media, card: { prompts: replacedPrompts(store, dataset, items) } };
}

async function current(services: Services, name: string): Promise<Release> {
  const { store } = services;
  const dataset = store.datasets.named(name);
  const benchmark = benchmarkOf(dataset);
  // All is read before the first wait, so that an edit made meanwhile cannot set the card and the items apart.
  const content = currentContent(store, dataset);
  const { items, media } = content;
  const statuses = [...itemStatuses(store, dataset).values()];
  const releases = releasesOf(services, name);
  const [last] = releases.cards();
  const { findings } = await validate(services, dataset, { items });
  const card: DataCard = {
    dataset: dataset.name,
    benchmark: benchmark.id,
    benchmarkTitle: benchmark.title,
    definition: dataset.definition ?? undefined,
    version: null,
    frozenAt: null,
    previous: last?.version ?? null,
    licence: last?.licence ?? store.manifests.of(dataset.id)?.licence ?? null,
    notes: null,
    prompts: content.card.prompts,
    items: items.length,
    media: media.length,
    missingMedia: media.filter(({ path }) => !isFile(path)).length,
    sets: setsOf(items).size,
    tasks: taskFacts(items),
    groups: tallied(items.flatMap((item) => item.groups)),
    review: reviewFacts(statuses),
    origins: originFacts(statuses.filter(({ state }) => state !== 'rejected')),
    errors: ruleCounts(findings, 'error'),
    warnings: ruleCounts(findings, 'warning'),
    changes: last?.version ? countChanges(changesBetween(releases.get(last.version), content)) : null,
  };
  const withheld = items.filter(isWithheld);
  if (withheld.length) card.hidden = { share: 0, seed: 0, items: withheld.length, media: mediaNames(withheld).length };
  return { card, items, media };
}

/** The card with its hidden split, and with no figure that is worked out from a withheld key. */
async function withSplit(
  services: Services,
  release: Release,
  choice: { share: number; seed: number },
): Promise<Release> {
  const { card } = release;
  const { hidden, open } = sidesOf(release);
  const withheld = [...hidden, ...open.filter(isWithheld)];
  const facts = { ...choice, items: withheld.length, media: mediaNames(withheld).length };
  if (hidden.length === 0) return { ...release, card: { ...card, hidden: facts } };
  const releases = releasesOf(services, card.dataset);
  const { findings } = await validate(services, services.store.datasets.named(card.dataset), { items: open });
  const isHidden = new Set(hidden);
  const errors = ruleCounts(findings, 'error').flatMap((tally) => {
    const overall = card.errors.find(({ rule }) => rule === tally.rule);
    return overall ? { ...tally, waived: overall.waived } : [];
  });
  return {
    ...release,
    card: {
      ...{ ...card, hidden: facts, errors, warnings: ruleCounts(findings, 'warning') },
      sets: setsOf(open).size,
      tasks: taskFacts(release.items.map((item) => (isHidden.has(item) ? { ...item, key: null } : item))),
      groups: tallied(open.flatMap((item) => item.groups)),
      changes: card.previous ? countChanges(publicChanges(releases, card.previous, release)) : null,
    },
  };
}

/** Those that an export may list. */
export function publicChanges(releases: ReleaseStore, since: string, later: Content): Change[] {
  const { hidden } = historyOf(releases);
  for (const mark of sidesOf(later).hidden.flatMap(markerFor(later))) hidden.add(mark);
  return changesBetween(publicPart(releases.get(since), { hidden }), publicPart(later, { hidden }));
}

export const hasSplit = (releases: ReleaseStore): boolean => releases.cards().some(({ hidden }) => hidden);

/** The dataset as it is now, with the keys flagged that a version hides or that the next one may. */
export async function withUnfrozenSplit(services: Services, release: Release): Promise<Release> {
  const releases = releasesOf(services, release.card.dataset);
  const { share = 0, seed = 0 } = releases.cards()[0]?.hidden ?? {};
  const media = unfrozenSplit(release, benchmarkOf(release.card), historyOf(releases), share);
  return withSplit(services, { ...release, media }, { share, seed });
}

export async function cardOf(services: Services, { dataset, version }: Versioned): Promise<DataCard> {
  return version === undefined ? (await current(services, dataset)).card : releasesOf(services, dataset).card(version);
}

/** A frozen file that has left its place is looked for where the dataset has it now. Its checksum still decides. */
export async function releaseOf(services: Services, { dataset, version }: Versioned): Promise<Release> {
  if (version === undefined) return current(services, dataset);
  const release = releasesOf(services, dataset).get(version);
  const { datasets } = services.store;
  const files = datasets.media(datasets.named(dataset).id);
  const media = release.media.map(({ path, info, ...medium }) => {
    const now = files.get(medium.name);
    const found = (frozen: string, linked = frozen) => (isFile(frozen) ? frozen : linked);
    const gaze = info.gaze && { ...info.gaze, path: found(info.gaze.path, now?.info.gaze?.path) };
    const subtitles = info.subtitles && found(info.subtitles, now?.info.subtitles);
    return { ...medium, path: found(path, now?.path), info: { ...info, gaze, subtitles } };
  });
  return { ...release, media };
}

export function changesOf(
  services: Services,
  { dataset, version, since: asked }: Versioned & { since?: string },
): { since: string | null; changes: Change[] } {
  const { store } = services;
  const releases = releasesOf(services, dataset);
  const since = asked ?? (version === undefined ? releases.cards()[0]?.version : releases.card(version).previous);
  if (!since) return { since: null, changes: [] };
  const later = version === undefined ? currentContent(store, store.datasets.named(dataset)) : releases.get(version);
  return { since, changes: changesBetween(releases.get(since), later) };
}

export async function freeze(services: Services, input: ParsedInput<'release.freeze'>): Promise<DataCard> {
  const { dataset, version } = input;
  const releases = releasesOf(services, dataset);
  releases.checkFree(version);
  const before = releases.cards()[0]?.hidden;
  const choice = { share: input.hide ?? before?.share ?? 0, seed: input.seed ?? before?.seed ?? 0 };
  if (input.seed !== undefined && choice.share === 0)
    throw new AppError('input', 'The seed picks the hidden videos. Give --hide PERCENT too, or leave out --seed.');
  const { card: draft, items, media: files } = await current(services, dataset);
  if (items.length === 0) throw new AppError('input', `"${dataset}" has no item to release.`);
  const errors = draft.errors.map((error) => ({
    ...error,
    waived: input.waivers.findLast(({ rule }) => rule === error.rule)?.reason,
  }));
  const standing = errors.filter(({ waived }) => waived === undefined);
  if (standing.length) {
    const lines = standing.map(
      (tally) => `\n- ${tally.rule}: ${count(tally.count, 'error')}. The first: ${tally.example}`,
    );
    throw new AppError(
      'input',
      `"${dataset}" was not frozen, as errors remain. Correct them, reject their items, or waive a rule with a reason (--waive RULE=REASON).${lines.join('')}`,
    );
  }
  const faults = await proveRelease({ card: draft, items, media: files }, layoutsOf(benchmarkOf(draft), 'all'));
  if (faults.length)
    throw new AppError(
      'input',
      `"${dataset}" was not frozen, as an import of it would differ. Edit those parts of these items, or reject the items.${faults.map((fault) => `\n- ${fault}`).join('')}`,
    );
  const media = await withChecksums(files);
  const card: DataCard = {
    ...draft,
    version,
    frozenAt: Date.now(),
    licence: (input.licence ?? draft.licence) || null,
    notes: input.notes || null,
    errors,
    changes: draft.previous
      ? countChanges(changesBetween(releases.get(draft.previous), { card: draft, items, media }))
      : null,
  };
  let frozen: Release = { card, items, media };
  if (choice.share > 0 || hasSplit(releases)) {
    const history = historyOf(releases);
    // Made now, so that an export only reads.
    releases.secret();
    if (input.unpublished) history.open.clear();
    frozen = await withSplit(
      services,
      { ...frozen, media: chooseSplit(frozen, benchmarkOf(card), history, choice) },
      choice,
    );
  }
  releases.add(version, frozen);
  return frozen.card;
}
