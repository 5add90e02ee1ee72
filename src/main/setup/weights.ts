// Downloads a checkpoint into the user's hub cache, where transformers and other tools find it too.
// The hub's Python client would start an interrupted file again, and could not give a size before Python is set up.
import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { AppError } from '../../shared/errors';
import type { Transfer } from '../datasets/download/http';
import type { RemoteFile } from '../datasets/download/remote-file';
import { listRepo, remoteFile, resolvePin } from '../datasets/download/repo';
import { moveTo, Staging } from '../datasets/download/staging';
import { fieldsOf, type JsonObject, parseJson } from '../formats/json';
import { inside, makeFolder, writeWhole } from '../formats/write';
import { cacheOf } from '../models/hub-settings';
import {
  ADAPTER_CONFIG,
  ADAPTER_FILES,
  baseOf,
  type CheckpointRef,
  type HubRef,
  isCommit,
  PROCESSOR_CONFIGS,
  refFile,
  shardsIn,
  snapshotOf,
  WEIGHTS_FILES,
} from '../models/transformers/checkpoint';

export interface RepoDownload {
  ref: HubRef;
  commit: string;
  /** Those that the snapshot lacks, the weights last. */
  files: RemoteFile[];
  /** What of them has to pass over the network. */
  bytes: number;
  /** For an adapter alone: the checkpoint that it needs. */
  base?: CheckpointRef;
}

/** A repository often holds the same weights in other formats too, so only these are taken besides one set. */
const SUPPORTING = /^(?:additional_chat_templates\/)?[^/]+(?<!\.index)\.(?:json|txt|jinja|model|tiktoken|py)$/;

export async function planRepo(ref: HubRef, transfer: Transfer): Promise<RepoDownload> {
  const pin = await resolvePin({ hub: ref.id, revision: ref.revision }, transfer, 'model');
  const all = new Map((await listRepo(pin, transfer)).map((file) => [file.path, remoteFile(pin, [ref.id], file)]));
  const jsonOf = async (name: string): Promise<JsonObject> => {
    const file = all.get(name) as RemoteFile;
    return fieldsOf(parseJson((await buffer(file.read(0, file.listed.size, transfer))).toString(), file.target.label));
  };
  const first = WEIGHTS_FILES.flatMap((name) => [name, `${name}.index.json`]).find((name) => all.has(name));
  const shards = first?.endsWith('.json') ? shardsIn(await jsonOf(first)) : [];
  const model = first && all.has('config.json') && shards.every((name) => all.has(name)) ? [...shards, first] : [];
  const adapter = all.has(ADAPTER_CONFIG) ? ADAPTER_FILES.filter((name) => all.has(name)).slice(0, 1) : [];
  if (model.length + adapter.length === 0)
    throw new AppError(
      'input',
      `${ref.id} is no transformers checkpoint: it lacks config.json or ${WEIGHTS_FILES[0]}. A model in another format, such as GGUF, needs a server such as Ollama or llama.cpp.`,
    );
  if (model.length > 0 && !PROCESSOR_CONFIGS.some((name) => all.has(name)))
    throw new AppError('input', `${ref.id} has no processor for pictures. Name an image-text-to-text checkpoint.`);
  // Reading it also shows, before anything is agreed to, whether the token opens a gated repository.
  const config = await jsonOf(model.length > 0 ? 'config.json' : ADAPTER_CONFIG);
  const snapshot = snapshotOf(ref.id, pin.commit);
  const files = [...[...all.keys()].filter((name) => SUPPORTING.test(name)), ...adapter, ...model]
    .filter((name) => !existsSync(inside(snapshot, name)))
    .map((name) => all.get(name) as RemoteFile);
  return {
    ...{ ref, commit: pin.commit, files },
    bytes: files.reduce((sum, { local, listed }) => sum + (local ? 0 : listed.size), 0),
    base: model.length > 0 ? undefined : baseOf(config, ref.id),
  };
}

/** As the hub's client does: a link to the content, or the file itself where links cannot be made. */
function linkInto(path: string, blob: string): void {
  makeFolder(dirname(path));
  rmSync(path, { force: true });
  try {
    symlinkSync(relative(dirname(path), blob), path);
  } catch {
    moveTo(blob, path);
  }
}

export async function fetchRepo({ ref, commit, files }: RepoDownload, transfer: Transfer): Promise<void> {
  const home = cacheOf(ref.id, 'model');
  const staging = new Staging(join(home, '.framejudge'), transfer);
  for (const file of files) {
    const blob = join(home, 'blobs', file.listed.hash ?? file.key);
    if (!existsSync(blob)) await staging.saveWhole(file, blob);
    linkInto(inside(snapshotOf(ref.id, commit), file.listed.path), blob);
  }
  if (!isCommit(ref.revision)) writeWhole(refFile(ref), commit);
}
