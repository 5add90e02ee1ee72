// What files, and the servers that people run themselves, can tell about a model's weights.
import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { hashOf } from '../formats/hash';
import { fieldsOf, type JsonObject } from '../formats/json';
import { statOf } from '../formats/source';
import type { Facts } from '../store/model-revisions';
import { exchange } from './provider';
import { isLoopback } from './proxies';
import type { ServerOptions } from './server-options';

const WEIGHTS_FILE = /\.(?:safetensors|bin|pt|pth|ckpt|gguf|onnx|npz)$/;
const MOST_BYTES_READ = 2 ** 22;
const ASK_SECONDS = 3;

/** A small file by its content, and a large one by its size and time. A folder stands for the weights in it. */
function digestOf(path: string): string {
  const stats = statOf(path);
  if (!stats) return 'missing';
  if (stats.isDirectory()) {
    const names = readdirSync(path).filter((name) => WEIGHTS_FILE.test(name));
    return hashOf(names.sort().map((name) => [name, digestOf(join(path, name))]));
  }
  return stats.size > MOST_BYTES_READ ? `${stats.size} ${stats.mtimeMs}` : hash('sha256', readFileSync(path));
}

/** `paths` are relative to `folder`, so that a project can be moved. */
export function fileFacts(folder: string, paths: string[]): Facts {
  return Object.fromEntries(paths.map((path) => [path, digestOf(resolve(folder, path))]));
}

/** Empty where the server has no such route, or cannot be reached. A run then reports that in its own words. */
async function getJson(options: ServerOptions, route: string): Promise<JsonObject> {
  const headers = options.key ? { authorization: `Bearer ${options.key}` } : undefined;
  const get = async (guarded: typeof fetch) =>
    (await guarded(new URL(route, `${options.server}/`), { headers })).json();
  return exchange({ ...options, timeoutSeconds: ASK_SECONDS }, new AbortController().signal, get).then(
    fieldsOf,
    () => ({}),
  );
}

const entriesIn = (list: unknown): JsonObject[] => (Array.isArray(list) ? list.map(fieldsOf) : []);

/** A list's `created` is no help: most servers give the present time, or that of their start. */
export async function serverFacts(options: ServerOptions): Promise<{ facts: Facts; isOllama?: boolean }> {
  const isModel = (id: unknown) => id === options.model || id === `${options.model}:latest`;
  const listed = entriesIn((await getJson(options, 'models')).data);
  const entry = listed.find(({ id }) => isModel(id)) ?? (listed.length === 1 ? listed[0] : undefined);
  if (!entry) return { facts: {} };
  let isOllama = false;
  // vLLM's `root` is where the weights were loaded from. llama.cpp answers to any name, and lists the file that it has.
  const facts: JsonObject = {
    path: isModel(entry.root ?? entry.id) ? undefined : (entry.root ?? entry.id),
    base: entry.parent,
    digest: entry.digest,
    meta: entry.meta,
  };
  if (entry.owned_by === 'sglang') {
    const { model_path, weight_version } = await getJson(options, '../get_model_info');
    Object.assign(facts, { path: model_path, version: weight_version });
  } else if (entry.owned_by === 'llamacpp') facts.path = (await getJson(options, '../props')).model_path ?? facts.path;
  else if (entry.owned_by === 'vllm') facts.path = entry.root;
  // Ollama's ids end in a tag. Its own models belong to `library`.
  else if (entry.owned_by === 'library' || options.preset === 'ollama' || String(entry.id).includes(':')) {
    const tagged = entriesIn((await getJson(options, '../api/tags')).models).find(({ name }) => isModel(name));
    facts.digest = tagged?.digest ?? facts.digest;
    isOllama = tagged !== undefined;
  }
  const path = String(facts.path ?? options.model);
  if (isLoopback(options.server) && isAbsolute(path) && statOf(path)) facts.weights = digestOf(path);
  const known = Object.entries(facts).filter(([, value]) => value !== undefined && value !== null);
  return { facts: Object.fromEntries(known.map(([fact, value]) => [fact, hashOf(value)])), isOllama };
}
