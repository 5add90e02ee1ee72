// Sets up a model on this computer: says what it would download, and does so once the user has agreed.
import type { Input, Outputs } from '../../shared/api';
import { AppError } from '../../shared/errors';
import { CHECKPOINT_PREFIX } from '../../shared/local-models';
import { fileSize } from '../../shared/text';
import { freeUnder } from '../datasets/download/folder';
import type { Transfer } from '../datasets/download/http';
import type { Services } from '../eval/services';
import { DiskError } from '../formats/faults';
import { currentTask } from '../formats/task';
import { cacheOf } from '../models/hub-settings';
import { type CheckpointRef, findCheckpoint, locate } from '../models/transformers/checkpoint';
import type { LocalSettings } from '../models/transformers/entry';
import { environmentPaths } from '../models/transformers/environment';
import { needsEnvironment } from '../models/transformers/local-models';
import { systemMemory } from '../models/transformers/placement';
import { chooseTorch, makeEnvironment, type TorchBuild } from './python';
import { fetchRepo, planRepo, type RepoDownload } from './weights';

async function planWeights(
  { checkpoint, adapter }: LocalSettings,
  update: boolean,
  transfer: Transfer,
): Promise<RepoDownload[]> {
  const found = findCheckpoint(checkpoint, adapter);
  const wanted: (CheckpointRef | undefined)[] = [
    ...(update ? [checkpoint, adapter] : []),
    ...('lacks' in found ? found.lacks : []),
  ];
  const repos = new Map<string, RepoDownload>();
  for (const ref of wanted) {
    if (!ref || !('id' in ref) || repos.has(`${ref.id}@${ref.revision}`)) continue;
    const repo = await planRepo(ref, transfer);
    repos.set(`${ref.id}@${ref.revision}`, repo);
    if (ref === checkpoint && repo.base && !locate(repo.base)) wanted.push(repo.base);
  }
  return [...repos.values()];
}

function checkRoom(folder: string, bytes: number, variable: string): void {
  const free = freeUnder(folder);
  if (free !== null && bytes > free)
    throw new DiskError(
      'full',
      folder,
      `The disk of ${folder} is too full: the set-up needs ${fileSize(bytes)} there, and ${fileSize(free)} is free. Free some space, or set ${variable} to a folder on another disk.`,
    );
}

function question(name: string, repos: RepoDownload[], torch: TorchBuild | undefined): AppError {
  const weights = repos.reduce((sum, { bytes }) => sum + bytes, 0);
  const text = [
    `To run ${name.startsWith(CHECKPOINT_PREFIX) ? 'this model' : `"${name}"`} on your computer, FrameJudge will download:`,
    ...repos.map(({ ref, bytes }) => `• ${ref.id}, ${fileSize(bytes)}, into the Hugging Face cache`),
    torch &&
      `• torch and transformers, about ${fileSize(torch.bytes)} (${fileSize(torch.diskBytes)} on disk), into ${environmentPaths().home}. All models share them`,
    weights > systemMemory() &&
      `These weights are larger than this computer's ${fileSize(systemMemory())} of memory, so they may not fit.`,
  ]
    .filter(Boolean)
    .join('\n');
  const answers = [{ label: 'Download and set up', input: { download: true } }];
  return new AppError('input', `${text}\nGive --yes to agree.`, { title: 'Set up the model?', text, answers }).coded(
    'needs-download',
  );
}

export async function setUpModel(
  { models, downloads }: Services,
  { name, download, update = false }: Input<'models.setUp'>,
): Promise<Outputs['models.setUp']> {
  const settings = models.localSettings(name);
  if (!settings) throw new AppError('input', `"${name}" is not a model on this computer, so it needs no set-up.`);
  const { signal, report } = currentTask();
  const token = (await downloads.token())?.key;
  const repos = await planWeights(settings, update, { signal, token });
  const torch = needsEnvironment(settings) ? await chooseTorch() : undefined;
  const total = repos.reduce((sum, { bytes }) => sum + bytes, torch?.bytes ?? 0);
  for (const { ref, bytes } of repos) checkRoom(cacheOf(ref.id, 'model'), bytes, 'HF_HOME');
  if (torch) checkRoom(environmentPaths().home, torch.diskBytes, 'XDG_CACHE_HOME');
  if (total > 0 && !download) throw question(name, repos, torch);

  let bytes = 0;
  const onBytes = (more: number) => {
    bytes += more;
    report(Math.min(0.99, bytes / total));
  };
  // Each goes on to its end, so that neither is left running, and a second try has the least to do.
  const outcomes = await Promise.allSettled([
    torch && makeEnvironment(torch, { signal, onBytes }),
    ...repos.map((repo) => fetchRepo(repo, { signal, token, onBytes })),
  ]);
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  const left = findCheckpoint(settings.checkpoint, settings.adapter);
  if ('lacks' in left)
    throw new AppError(
      'input',
      `${left.lacks[0]?.id} lacks files that transformers needs, such as tokenizer_config.json. Name another checkpoint.`,
    );
  return { bytes: Math.round(bytes) };
}
