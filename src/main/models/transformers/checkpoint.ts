// Finds a checkpoint on this computer, in a folder or in the hub's cache, and measures its weights.
import { closeSync, openSync, readdirSync, readSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { AppError } from '../../../shared/errors';
import { CHECKPOINT_PREFIX } from '../../../shared/local-models';
import { fieldsOf, type JsonObject, parseJson } from '../../formats/json';
import { diskFile, isFile, statOf } from '../../formats/source';
import { startOf } from '../../store/files';
import { cacheOf } from '../hub-settings';

export type HubRef = { id: string; revision: string };
export type CheckpointRef = HubRef | { folder: string };

export interface Located {
  folder: string;
  /** For one from the hub. */
  commit?: string;
}

export interface Checkpoint {
  base: Located;
  adapter?: Located;
  /** An adapter may come with its own tokenizer and chat template. */
  processorFolder: string;
}

export interface Weights {
  /** Numbers that take the precision which the model is loaded in. */
  parameters: number;
  /** Of those that are quantised, or are no floats. */
  fixedBytes: number;
}

const HUB_ID = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w.-]*(?:\/\w[\w.-]*)*))?$/;
const COMMIT = /^[\da-f]{40}$/;
export const ADAPTER_CONFIG = 'adapter_config.json';
export const PROCESSOR_CONFIGS = ['preprocessor_config.json', 'processor_config.json'];
/** In the order in which transformers looks for them. */
export const WEIGHTS_FILES = ['model.safetensors', 'pytorch_model.bin'];
export const ADAPTER_FILES = ['adapter_model.safetensors', 'adapter_model.bin'];
const LARGEST_HEADER = 1e8;

/** A folder wins over a name on the hub, as in transformers. Undefined where it is neither. */
export function parseCheckpoint(written: string, relativeTo: string): CheckpointRef | undefined {
  const text = written.startsWith(CHECKPOINT_PREFIX) ? written.slice(CHECKPOINT_PREFIX.length) : written;
  const folder = resolve(relativeTo, text.replace(/^~(?=$|[\\/])/, homedir()));
  if (text && statOf(folder)?.isDirectory()) return { folder };
  const [, id, revision = 'main'] = HUB_ID.exec(text) ?? [];
  return id ? { id, revision } : undefined;
}

export const nameOf = (ref: CheckpointRef): string => ('id' in ref ? ref.id : ref.folder);

const jsonIn = (path: string): JsonObject => fieldsOf(parseJson(diskFile(path).text(), path));
const hasAny = (folder: string, names: string[]): boolean => names.some((name) => isFile(join(folder, name)));
const isAdapter = (folder: string): boolean => hasAny(folder, [ADAPTER_CONFIG]) && hasAny(folder, ADAPTER_FILES);
const hasProcessor = (folder: string): boolean =>
  hasAny(folder, PROCESSOR_CONFIGS) && hasAny(folder, ['tokenizer_config.json']);

export const shardsIn = (index: JsonObject): string[] => [
  ...new Set(Object.values(fieldsOf(index.weight_map)).map(String)),
];

/** Empty unless every shard is there. */
function weightsFiles(folder: string): string[] {
  for (const name of WEIGHTS_FILES) {
    const [whole, index] = [join(folder, name), join(folder, `${name}.index.json`)];
    if (isFile(whole)) return [whole];
    if (!isFile(index)) continue;
    const paths = shardsIn(jsonIn(index)).map((shard) => join(folder, shard));
    if (paths.every(isFile)) return paths;
  }
  return [];
}

const hasModel = (folder: string): boolean => hasAny(folder, ['config.json']) && weightsFiles(folder).length > 0;

export const snapshotOf = (id: string, commit: string): string => join(cacheOf(id, 'model'), 'snapshots', commit);
export const refFile = ({ id, revision }: HubRef): string => join(cacheOf(id, 'model'), 'refs', revision);
export const isCommit = (revision: string): boolean => COMMIT.test(revision);

/** A name stands for the commit that the cache has for it, so that no run is overtaken by an upload. */
export function locate(ref: CheckpointRef): Located | undefined {
  if ('folder' in ref) return ref;
  const commit = isCommit(ref.revision) ? ref.revision : startOf(refFile(ref), 40);
  const folder = snapshotOf(ref.id, commit);
  return isCommit(commit) && (isAdapter(folder) || (hasModel(folder) && hasProcessor(folder)))
    ? { folder, commit }
    : undefined;
}

/** The checkpoint that an adapter was trained on, from its config. */
export function baseOf(config: JsonObject, adapter: string): CheckpointRef {
  const { base_model_name_or_path: written, revision } = config;
  const base = parseCheckpoint(String(written), adapter) ?? parseCheckpoint(String(written), '.');
  if (base) return 'id' in base && revision ? (parseCheckpoint(`${base.id}@${revision}`, adapter) ?? base) : base;
  throw new AppError(
    'config',
    `${adapter} is an adapter for "${written}", which is neither a folder here nor a name on the hub. Add a model that names both: framejudge models add NAME --checkpoint BASE --adapter ${adapter}`,
  );
}

/** The checkpoint, or else what has to be downloaded for it. An adapter's base is known only once the adapter is here. */
export function findCheckpoint(named: CheckpointRef, namedAdapter?: CheckpointRef): Checkpoint | { lacks: HubRef[] } {
  const [base, adapter] = [locate(named), namedAdapter && locate(namedAdapter)];
  if (!base || (namedAdapter && !adapter))
    return { lacks: [!base && named, !adapter && namedAdapter].filter((ref): ref is HubRef => Boolean(ref)) };
  const { folder } = base;
  if (isAdapter(folder) && adapter)
    throw new AppError('config', `${folder} holds an adapter, so it cannot take another. Name its base model.`);
  if (isAdapter(folder) && !hasModel(folder))
    return findCheckpoint(baseOf(jsonIn(join(folder, ADAPTER_CONFIG)), folder), named);
  if (adapter && !isAdapter(adapter.folder))
    throw new AppError('config', `${adapter.folder} is no adapter: it lacks ${ADAPTER_CONFIG} or ${ADAPTER_FILES[0]}.`);
  if (!hasModel(folder))
    throw new AppError(
      'config',
      `${folder} is no transformers checkpoint: it lacks config.json, ${WEIGHTS_FILES[0]} or a shard of that. Name the folder that save_pretrained wrote.`,
    );
  const processorFolder = [adapter?.folder, folder].find((place) => place && hasProcessor(place));
  if (!processorFolder)
    throw new AppError(
      'config',
      `${folder} lacks its processor's files, such as preprocessor_config.json and tokenizer_config.json. Save them there with the processor's save_pretrained, or copy them from the model that it was tuned from.`,
    );
  return { base, adapter: isAdapter(folder) ? base : adapter, processorFolder };
}

/** The files in the user's own folders that decide its replies. Those from the hub are known by their commit. */
export function ownFiles({ base, adapter }: Checkpoint): string[] {
  const folders = [base, adapter].flatMap((place) => (place && !place.commit ? place.folder : []));
  const decides =
    /^(?:(?:adapter_|pytorch_)?model.*\.(?:safetensors|bin)|.*config\.json|chat_template\..*|tokenizer\..*|.*\.py)$/;
  return folders.flatMap((folder) =>
    readdirSync(folder).flatMap((name) => (decides.test(name) ? join(folder, name) : [])),
  );
}

function tensorsIn(path: string): JsonObject[] {
  const file = openSync(path, 'r');
  try {
    const start = Buffer.alloc(8);
    readSync(file, start);
    const length = Number(start.readBigUInt64LE());
    const header = Buffer.alloc(length < LARGEST_HEADER ? length : 0);
    readSync(file, header);
    const { __metadata__: _, ...tensors } = JSON.parse(header.toString());
    return Object.values(tensors).map(fieldsOf);
  } catch {
    throw new AppError('config', `${path} is not a safetensors file. Download or save it again.`);
  } finally {
    closeSync(file);
  }
}

export function weightsOf(folder: string): Weights {
  const files = weightsFiles(folder);
  const config = jsonIn(join(folder, 'config.json'));
  const bytes = files.reduce((sum, path) => sum + (statOf(path)?.size ?? 0), 0);
  if (config.quantization_config) return { parameters: 0, fixedBytes: bytes };
  if (files[0]?.endsWith('.bin'))
    return { parameters: bytes / (/16/.test(String(config.dtype ?? config.torch_dtype)) ? 2 : 4), fixedBytes: 0 };
  const weights = { parameters: 0, fixedBytes: 0 };
  for (const { dtype, shape, data_offsets } of files.flatMap(tensorsIn)) {
    const [from = 0, to = 0] = data_offsets as number[];
    if (/^B?F(?:16|32|64)$/.test(String(dtype))) weights.parameters += (shape as number[]).reduce((a, b) => a * b, 1);
    else weights.fixedBytes += to - from;
  }
  return weights;
}
