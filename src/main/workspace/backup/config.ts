// A backup keeps only what is known to be a setting of the model config. A restore takes the rest from the workspace.
import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'yaml';
import { fieldsOf, isObject } from '../../formats/json';
import { diskFile } from '../../formats/source';
import { readYaml } from '../../formats/yaml';
import { hasPlaceholder, isSetting, KEY_PLACEHOLDER, LEFT_OUT, mapUnknownPath, mapValues } from '../../models/secrets';

const SERVER_FIELDS = ['model_server', 'api_base', 'base_url', 'azure_endpoint'];
/** An entry's fields that say which model it is and how it is called. A field that is not listed is left out. */
const PLAIN_FIELDS = new Set(
  `active_model judge_model model_type preset model api_version temperature max_tokens max_completion_tokens timeout
   max_retries retry_wait concurrency video_fps image_detail max_pictures max_side max_request_mb max_picture_mb picture_tokens
   module class python load_timeout price`.split(/\s+/),
);
const VARIABLE_ALONE = /^(?:Bearer )?\$\{\w+\}$/;
const VARIABLE_NAME = /^(?:[A-Z]+|[A-Z\d]+(?:_[A-Z\d]+)+)$/;
const WITH_FALLBACK = /^\$\{(\w+):-(.*)\}$/s;
const HEADER = `# From a backup, which holds no secrets. Fill in each ${LEFT_OUT}, and set each ${KEY_PLACEHOLDER} variable.\n`;

type Change = (value: unknown, path: string[]) => unknown;

/** A copy with each value that is not a map changed. */
function mapFields(value: unknown, change: Change, path: string[] = []): unknown {
  if (!isObject(value)) return change(value, path);
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [name, mapFields(field, change, [...path, name])]),
  );
}

const valueAt = (content: unknown, path: string[]): unknown =>
  path.reduce((parent, name) => fieldsOf(parent)[name], content);

/** Nothing else in the file is read as settings, once its aliases are resolved. */
function settingsIn(path: string): unknown {
  const { defaults, models } = fieldsOf(readYaml(diskFile(path)).content);
  return { defaults: defaults ?? {}, models: models ?? {} };
}

function keptAddress(written: string): string {
  const [, variable, fallback] = WITH_FALLBACK.exec(written) ?? [];
  if (fallback !== undefined) return `\${${variable}:-${keptAddress(fallback)}}`;
  const address = written.replace(/^(\w+:\/\/)?.*@/s, `$1${LEFT_OUT}@`).replace(/[?#].*/s, `?${LEFT_OUT}`);
  return mapUnknownPath(address, (part) => (VARIABLE_ALONE.test(part) ? part : LEFT_OUT));
}

/** What a backup holds for the value at `path`. */
const kept: Change = (value, path) => {
  const [section, name = '', entryField = ''] = path;
  const field = section === 'models' ? entryField : name;
  if (value === null || PLAIN_FIELDS.has(field)) return value;
  if (field === 'upload_command') return LEFT_OUT;
  // A variable for each model, as one for all would send a key to the wrong server.
  const ownVariable = KEY_PLACEHOLDER + name.toUpperCase().replace(/\W/g, '_');
  const change = (scalar: string | number, within: string) => {
    const text = String(scalar);
    if (VARIABLE_ALONE.test(text) || text === '') return scalar;
    if (SERVER_FIELDS.includes(field)) return keptAddress(text);
    // Local servers take these words in place of a key.
    if (field === 'api_key')
      return /^(?:empty|none)$/i.test(text) ? scalar : `\${${WITH_FALLBACK.exec(text)?.[1] ?? ownVariable}}`;
    // A key is easily put where the name of its variable belongs.
    if (field === 'api_key_env') return text in process.env || VARIABLE_NAME.test(text) ? scalar : ownVariable;
    return isSetting(scalar, within) ? scalar : LEFT_OUT;
  };
  return mapValues(value, change, path.at(-1));
};

/** The text for a backup, the places whose values it lacks, and those values. Throws if the file is not valid YAML. */
export function configForBackup(file: string): { text: string; places: string[]; values: string[] } {
  const places: string[] = [];
  const values: string[] = [];
  const content = mapFields(settingsIn(file), (value, path) => {
    const result = kept(value, path);
    if (isDeepStrictEqual(result, value)) return value;
    places.push(path.join('.'));
    // A secret may be one word of a command, an address or a header. The words of a sentence are ordinary ones.
    mapValues(value, (scalar) => {
      const text = String(scalar);
      const isSentence = path.at(-1) !== 'upload_command' && text.split(' ').length > 2;
      const words = [text, ...(isSentence ? [] : text.split(/[\s"'=:/@?&{}]+/))];
      values.push(...words.filter((word) => !JSON.stringify(result).includes(word)));
    });
    return result;
  });
  return { text: (places.length ? HEADER : '') + stringify(content), places, values };
}

/** `restored` with the values that it lacks taken from `source`, each only where its model calls the same server. */
function filledFrom(restored: unknown, source: unknown): unknown {
  const serverOf = (content: unknown, [section = '', name = '']: string[]) =>
    ['model_type', 'preset', ...SERVER_FIELDS].map((field) => {
      const path = [section, name, field];
      return kept(valueAt(content, path) ?? null, path);
    });
  return mapFields(restored, (value, path) => {
    const known = valueAt(source, path) ?? null;
    const fits = known !== null && (hasPlaceholder(value) || isDeepStrictEqual(kept(known, path), value));
    return fits && isDeepStrictEqual(serverOf(restored, path), serverOf(source, path)) ? known : value;
  });
}

/**
 * The text to restore for a backup's config, and the places that are still to be filled in. `sources` are configs of this
 * workspace, the best first. One that says the same as the result is used whole, so that its comments stay.
 */
export function configToRestore(file: string, sources: string[]): { text: string; missing: string[] } {
  const readable = sources.flatMap((path) => {
    try {
      return { path, settings: settingsIn(path) };
    } catch {
      return [];
    }
  });
  const restored = settingsIn(file);
  const filled = readable.reduce((content, { settings }) => filledFrom(content, settings), restored);
  const missing: string[] = [];
  mapFields(filled, (value, path) => {
    const variable = path[2]?.startsWith('api_key') && new RegExp(`${KEY_PLACEHOLDER}\\w*`).exec(String(value))?.[0];
    if (variable ? !process.env[variable] : hasPlaceholder(value))
      missing.push(path.join('.') + (variable ? ` (or set ${variable})` : ''));
  });
  const same = [...readable, { path: file, settings: restored }].find(({ settings }) =>
    isDeepStrictEqual(settings, filled),
  );
  return { text: same ? diskFile(same.path).text() : (missing.length ? HEADER : '') + stringify(filled), missing };
}
