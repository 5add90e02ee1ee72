// What can move a score without being one of a run's settings.
import type { Versions } from '../../../shared/runs';
import { rulesDigest } from '../../datasets/copied';
import { appVersion } from '../../formats/bundled';
import { hashOf } from '../../formats/hash';
import { ffmpegVersion } from '../../media/ffmpeg';
import type { Run } from '../../store/runs';
import { benchmarkOf } from '../benchmark';
import type { Services } from '../services';

/** Of this machine, as it is now. */
export async function programVersions(): Promise<Versions> {
  const ffmpeg = await ffmpegVersion().catch(() => undefined);
  return {
    framejudge: appVersion(),
    ...(ffmpeg && { ffmpeg }),
    node: process.versions.node,
    system: `${process.platform} ${process.arch}`,
  };
}

/** Of a run's benchmark, and of its model's weights as far as their files or their server tell. */
export function runVersions({ store, models }: Services, { datasetId, model, settings }: Run): Versions {
  const { definition } = benchmarkOf(store.datasets.byId(datasetId));
  const pins = Object.values(store.downloads.of(datasetId)?.record.pins ?? {});
  const merged = settings.origin?.merge?.models.find(({ name }) => name === model);
  const facts = Object.entries(merged?.facts ?? models.revisions.factsOf(model, settings.model));
  const known = {
    benchmark: definition && rulesDigest(JSON.stringify(definition))?.slice(0, 12),
    release: store.manifests.of(datasetId)?.version,
    ...Object.fromEntries(pins.map(({ id, commit }) => [id, commit])),
    weights: facts.length > 0 && hashOf(facts.map(([, value]) => value).sort()).slice(0, 12),
  };
  return Object.fromEntries(Object.entries(known).filter((entry): entry is [string, string] => Boolean(entry[1])));
}
