// What a run would do, said before any call is made.
import { existsSync } from 'node:fs';
import { askedMedia, type Item } from '../../shared/items';
import type { RunPlan } from '../../shared/runs';
import { count } from '../../shared/text';
import { missingMedia, presenceIn } from '../datasets/relink';
import { changedMedia, changedText, withOtherFrames } from './changed-media';
import { estimateRun } from './estimate';
import { needsFile } from './item-media';
import { lostInputText, withLostInput } from './lost-input';
import type { ResolvedRun } from './resolve';
import { filesOf, needsOf, planDownload } from './run-downloads';
import type { Services } from './services';
import { jobOf } from './steps';

/** What can be downloaded is not missing, and nor is what a download's run has no more use for. */
async function withDownload(services: Services, { dataset, items, missing, existing, settings }: ResolvedRun) {
  if (services.downloads.nameOf(dataset.id) === undefined) return { download: null, missing };
  const plan = await planDownload(services, dataset.id, [{ settings, items, existing }]);
  const coming = new Set(plan?.paths);
  const media = services.store.datasets.media(dataset.id);
  const rows = existing ? services.gradebook.of(existing).rows : [];
  const answered = new Set(rows.filter((row) => !row.lacksAnswer).map(({ item }) => item.id));
  const isComing = (item: Item) => {
    const absent = filesOf(item, media, { ...needsOf(settings), subtitles: false }).filter((path) => !existsSync(path));
    return absent.length > 0 && absent.every((path) => coming.has(path));
  };
  return { download: plan, missing: missing.filter((item) => !answered.has(item.id) && !isComing(item)) };
}

export async function planRun(
  services: Services,
  resolved: ResolvedRun,
): Promise<Omit<RunPlan, 'findings' | 'findingCount'>> {
  const { dataset, benchmark, items, existing, rejected, settings } = resolved;
  const { download, missing } = await withDownload(services, resolved);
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
  const submitted = existing && services.store.batchRequests.jobsOut(existing.id, existing.model);
  const { estimate, warnings, batch } = await estimateRun(
    services,
    resolved,
    items.filter((item) => !settled.has(item.id) && !submitted?.has(jobOf(item, { imported: false }))),
  );
  return {
    items: items.length,
    missing: missing.length,
    missingNames: [...new Set(missing.flatMap(lacking))],
    download: download?.files ? (({ paths: _, ...shown }) => shown)(download) : null,
    rejected,
    remoteHosts: [...new Set(remote.map((url) => new URL(url).host))],
    frames,
    side: items.some((item) => askedMedia(item).some(({ kind }) => kind === 'video')) ? frameSide : pictureSide,
    needJudge: items.filter((item) => item.check || benchmark.scorer.judge.decidesAll).length,
    subtitles: resolved.subtitles,
    resumes: existing ? { id: existing.id, name: existing.name, done: answered.length } : null,
    estimate,
    batch,
    warnings: [
      ...resolved.warnings,
      ...(download?.warnings ?? []),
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
