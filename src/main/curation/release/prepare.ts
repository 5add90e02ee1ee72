// What an export will hold: which items, with which keys, in which layouts.
import type { ParsedInput } from '../../../shared/api';
import type { Change } from '../../../shared/curation/release-api';
import { AppError } from '../../../shared/errors';
import { isWithheld } from '../../../shared/items';
import { count } from '../../../shared/text';
import { benchmarkOf } from '../../eval/benchmark';
import type { Services } from '../../eval/services';
import type { Release } from '../../store/releases';
import { changesBetween } from './changes';
import { type Layouts, layoutsOf } from './layouts';
import { historyOf, markerFor, publicPart, sidesOf } from './split';
import { toolLimits } from './tools/index';
import { hasSplit, publicChanges, releaseOf, releasesOf, withUnfrozenSplit } from './versions';
import { withKeys } from './withhold';

type Request = ParsedInput<'release.limits'>;

export interface Prepared {
  release: Release;
  layouts: Layouts;
  /** What the reader of the export should know that it lacks. */
  limits: string[];
  changes(since: string): Change[];
  /** Once it is written. */
  recordExport(): void;
}

/** The release with its hidden media flagged. */
async function flaggedRelease(services: Services, request: Request, isSplit: boolean): Promise<Release> {
  const { dataset, version, keys } = request;
  const release = await releaseOf(services, request);
  if (!isSplit || keys === 'all') return release;
  if (version === undefined) return withUnfrozenSplit(services, release);
  if (keys === 'private') return release;
  const exposed =
    sidesOf(release).open.length - publicPart(release, historyOf(releasesOf(services, dataset))).items.length;
  if (exposed > 0)
    throw new AppError(
      'input',
      `${version} holds the keys of ${count(exposed, 'item')} that a later version hides. Export that version, or give --keys all for a private copy.`,
    );
  return release;
}

export async function prepare(services: Services, request: Request): Promise<Prepared> {
  const { dataset, version, keys } = request;
  const releases = releasesOf(services, dataset);
  const isSplit = hasSplit(releases);
  const asked = layoutsOf(benchmarkOf(services.store.datasets.named(dataset)), request.format);
  const whole = await flaggedRelease(services, request, isSplit);
  const { hidden, open } = sidesOf(whole);
  if (keys === 'private' && hidden.length === 0)
    throw new AppError(
      'input',
      'There is no hidden split, and so no private key. Freeze a version with --hide PERCENT.',
    );
  const release = keys === 'all' || hidden.length === 0 ? whole : withKeys(whole, keys, releases.secret());
  // Only the own table keeps the ids that a submission answers, and can say that a key is withheld.
  const ownTable = asked.native && (keys === 'private' || release.items.some(isWithheld));
  const layouts = ownTable ? { ...asked, ownTable, native: keys !== 'private' } : asked;
  const isPrivate = keys !== 'public' && isSplit;
  const limits = [
    isPrivate && 'This holds the keys of the hidden split. Do not publish it.',
    keys === 'public' &&
      hidden.length > 0 &&
      `The keys of ${count(hidden.length, 'item')} are withheld, with their tags, sets, evidence and unknown fields. Their ids, file names and option order are new.`,
    hidden.length > 0 &&
      !request.media &&
      'Without the media, nobody can run the hidden items, whose files have new names.',
    ownTable &&
      layouts.native &&
      !benchmarkOf(release.card).definition &&
      `The files of ${release.card.benchmarkTitle}'s own layout hold the public items only.`,
    ...(layouts.tool ? toolLimits(layouts.tool, release, request.media) : []),
  ].filter((limit) => limit !== false);
  return {
    release: isPrivate ? { ...release, card: { ...release.card, hidden: undefined } } : release,
    layouts,
    limits,
    changes: (since) =>
      isSplit && keys !== 'all' ? publicChanges(releases, since, whole) : changesBetween(releases.get(since), whole),
    recordExport() {
      // A frozen version is its own record.
      if (layouts.tool && version === undefined && !isPrivate) releases.addExportedKeys(open.flatMap(markerFor(whole)));
    },
  };
}

export async function exportLimits(services: Services, request: Request): Promise<string[]> {
  const { dataset, format } = request;
  const { tool } = layoutsOf(benchmarkOf(services.store.datasets.named(dataset)), format);
  // Preparing validates the whole dataset, which a plain export need not do twice.
  return tool || hasSplit(releasesOf(services, dataset)) ? (await prepare(services, request)).limits : [];
}
