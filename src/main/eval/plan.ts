// What a run would do, said before any call is made.
import { askedMedia, type Item } from '../../shared/items';
import type { RunPlan } from '../../shared/runs';
import { count } from '../../shared/text';
import { missingMedia, presenceIn } from '../datasets/relink';
import { changedMedia, changedText, withOtherFrames } from './changed-media';
import { estimateRun } from './estimate';
import { needsFile } from './item-media';
import { lostInputText, withLostInput } from './lost-input';
import type { ResolvedRun } from './resolve';
import type { Services } from './services';

export async function planRun(
  services: Services,
  resolved: ResolvedRun,
): Promise<Omit<RunPlan, 'findings' | 'findingCount'>> {
  const { dataset, benchmark, items, missing, existing, rejected, settings } = resolved;
  const changes = existing ? await changedMedia(services, existing) : [];
  const changed = new Set(changes.map(({ item }) => item));
  const corrected = (existing ? await withOtherFrames(services, existing) : []).filter((item) => !changed.has(item));
  const lost = existing ? withLostInput(services, existing) : [];
  const stale = new Set([...changed, ...corrected, ...lost]);
  const answered = existing
    ? services.gradebook.of(existing).rows.filter((row) => !row.retryable && !stale.has(row.item))
    : [];
  const settled = new Set([...missing, ...answered.map((row) => row.item)].map((item) => item.id));
  const hasFile = items.some((item) => item.media.url) ? presenceIn(services.store, dataset.id) : () => true;
  const remote = items.flatMap((item) =>
    item.media.url && !hasFile(item) && needsFile(item, settings) ? item.media.url : [],
  );
  const absent = new Set(missing.length ? missingMedia(services.store, dataset.id).map(({ name }) => name) : []);
  const lacking = (item: Item) => {
    const names = askedMedia(item).flatMap(({ name }) => (absent.has(name) ? name : []));
    // Otherwise it is the gaze that the run lacks.
    return names.length ? names : item.media.name;
  };
  const { frames = 0, frameSide = 0, pictureSide = 0 } = settings.sampling ?? {};
  const { estimate, warnings } = await estimateRun(
    services,
    resolved,
    items.filter((item) => !settled.has(item.id)),
  );
  return {
    items: items.length,
    missing: missing.length,
    missingNames: [...new Set(missing.flatMap(lacking))],
    rejected,
    remoteHosts: [...new Set(remote.map((url) => new URL(url).host))],
    frames,
    side: items.some((item) => askedMedia(item).some(({ kind }) => kind === 'video')) ? frameSide : pictureSide,
    needJudge: items.filter((item) => item.check || benchmark.scorer.judge.decidesAll).length,
    subtitles: resolved.subtitles,
    resumes: existing ? { id: existing.id, name: existing.name, done: answered.length } : null,
    estimate,
    warnings: [
      ...resolved.warnings,
      ...warnings,
      ...(changed.size ? [`${changedText(changes)} They will be asked for again.`] : []),
      ...(lost.length ? [`${lostInputText(lost)} They will be asked for again.`] : []),
      ...(corrected.length
        ? [
            `${count(corrected.length, 'item')} will be asked again, as their frames were sent without the corrections that their videos need.`,
          ]
        : []),
    ],
  };
}
