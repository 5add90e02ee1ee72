// Keys that a user wrote into the model config stay out of a backup, and stay in the workspace through a restore.
import { type Document, isAlias, isPair, isScalar, type Scalar, visit } from 'yaml';
import { diskFile } from '../../formats/source';
import { readYaml } from '../../formats/yaml';

const SECRET_NAME = '(?:key|token|secret|password|passwd|authorization|credentials?)';
const SECRET_FIELD = new RegExp(`${SECRET_NAME}$`, 'i');
/** A variable with no fallback, or what local servers take in place of a key. */
const NO_SECRET = /^(?:(?:Bearer )?\$\{\w+\}|empty|none|)$/i;
/** Within a command, an address or a comment: after a telling name, or in the shape that providers give their keys. */
const IN_TEXT = new RegExp(
  [
    `(?<=(?:${SECRET_NAME}["']?(?:: *|=)|--[\\w-]*${SECRET_NAME} +|Bearer +|Basic +)["']?)(?!Bearer |Basic )[\\w.~+/=-]{8,}`,
    '(?<=://)[^\\s/@]+(?=@)',
    `(?<=\\$\\{\\w*${SECRET_NAME}:-)[^}]+`,
    '\\b(?:sk-|hf_|gsk_|xai-|AIza)[\\w-]{16,}',
  ].join('|'),
  'gi',
);
const LEFT_OUT = 'LEFT-OUT';
const SERVER_FIELDS = ['model_type', 'preset', 'model_server', 'api_base', 'base_url', 'azure_endpoint'];

interface Found {
  node: Scalar;
  /** The fields that lead to it. */
  place: string[];
  /** What a backup holds in its place. */
  blank: string;
}

function secretsIn(document: Document): Found[] {
  const found = new Map<Scalar, Found>();
  visit(document, (key, own, ancestors) => {
    const node = isAlias(own) ? own.resolve(document) : own;
    if (key === 'key' || !isScalar(node) || node.value === null || typeof node.value === 'boolean') return;
    const place = ancestors.filter(isPair).map((pair) => String(pair.key));
    const text = String(node.value);
    const before = typeof key === 'number' ? (ancestors.at(-1) as { items?: unknown[] }).items?.[key - 1] : undefined;
    const name = isScalar(before) && String(before.value).startsWith('--') ? String(before.value) : place.at(-1);
    const isKey = SECRET_FIELD.test(name ?? '') && !NO_SECRET.test(text.trim());
    // A variable for each model, as one for all would send a key to the wrong server.
    const variable =
      /^\$\{(\w+):-/.exec(text)?.[1] ?? `FRAMEJUDGE_KEY_${(place[1] ?? '').toUpperCase().replace(/\W/g, '_')}`;
    // A key is easily put where the name of its variable belongs.
    const misplaced = name === 'api_key_env' && !/^(?:[A-Z_][A-Z\d_]*|[a-z_]+|)$/.test(text);
    const blank = isKey ? `\${${variable}}` : misplaced ? variable : text.replace(IN_TEXT, LEFT_OUT);
    if (blank !== text && (isKey || !found.has(node))) found.set(node, { node, place, blank });
  });
  return [...found.values()];
}

/** The config's text with no key in it, and the places that held one. Throws if it is not valid YAML. */
export function withoutKeys(path: string): { text: string; places: string[] } {
  const { document } = readYaml(diskFile(path));
  const secrets = secretsIn(document);
  const values = secrets.map(({ node }) => String(node.value)).filter((value) => value.length >= 8);
  for (const { node, blank } of secrets) node.value = blank;
  const written = secrets.length ? document.toString() : diskFile(path).text();
  const text = values.reduce(
    (rest, value) => rest.replaceAll(value, LEFT_OUT),
    written.replace(/(?<=^|\s)#.*/g, (comment) => comment.replace(IN_TEXT, LEFT_OUT)),
  );
  return { text, places: secrets.map(({ place }) => place.join('.')) };
}

/**
 * A backup's config with the keys of the `present` one, each only where its model still calls the same server.
 * `complete` is false if the present one has a key that found no place.
 */
export function withKeysOf(present: string, restored: string): { text: string; complete: boolean } {
  if (withoutKeys(present).text === diskFile(restored).text())
    return { text: diskFile(present).text(), complete: true };
  const [from, to] = [readYaml(diskFile(present)), readYaml(diskFile(restored))];
  const serverOf = (content: unknown, model = '') => {
    const entry = (content as { models?: Record<string, Record<string, unknown>> } | null)?.models?.[model];
    return entry && JSON.stringify(SERVER_FIELDS.map((field) => entry[field]));
  };
  const secrets = secretsIn(from.document);
  const fitting = secrets.filter(({ place, blank }) => {
    const server = serverOf(from.content, place[1]);
    return server && server === serverOf(to.content, place[1]) && to.document.getIn(place) === blank;
  });
  for (const { place, node } of fitting) to.document.setIn(place, node.value);
  return {
    text: fitting.length ? to.document.toString() : diskFile(restored).text(),
    complete: fitting.length === secrets.length,
  };
}
