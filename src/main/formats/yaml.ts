import { type Document, isAlias, isNode, isScalar, type Node, parseDocument, visit } from 'yaml';
import { AppError, messageOf } from '../../shared/errors';
import { checkBytes, LIMITS } from './limits';
import type { SourceFile } from './source';

/** Room for an anchor that every model shares, but not for aliases of aliases that multiply. */
const MAX_ALIASES = 2000;
const QUOTE_PATHS = 'In double quotes a backslash starts an escape. Put a Windows path in single quotes.';

/** The parser quotes the word that it stumbled on, and a long one with a digit in it may be a key. */
const invalid = (cause: string): string =>
  `not valid YAML (${cause.replace(/(?=\S*\d)\S{8,}/g, '…')}). Correct it there.`;

/** Their contents go to the server as they are, so nothing later can check them. */
const SENT_FIELDS = ['extra_body', 'generate_cfg'];

/** A bare word that PyYAML, which follows YAML 1.1, takes for a boolean or a number, and that YAML 1.2 takes for text. */
function pyYamlFault(text: string): string | undefined {
  const meant = /^(?:yes|on)$/i.test(text)
    ? 'true'
    : /^(?:no|off)$/i.test(text)
      ? 'false'
      : /^[+-]?\d+_[\d_]*(?:\.[\d_]*)?$/.test(text) && text.replaceAll('_', '');
  return meant ? `${text} would be sent as text. Write ${meant}, or "${text}" in quotes if text is meant.` : undefined;
}

/** What is valid YAML, but does not say what its writer meant. */
function findMisreading(document: Document, text: string): { node: Node; fault: string } | undefined {
  let found: { node: Node; fault: string } | undefined;
  const checked = new Set<Node>();
  const checkSent = (given: unknown) => {
    const sent = isAlias(given) ? given.resolve(document) : given;
    if (!isNode(sent) || checked.has(sent)) return;
    checked.add(sent);
    visit(sent, {
      Alias: (_, alias) => checkSent(alias),
      Scalar(role, node) {
        const fault = role !== 'key' && node.type === 'PLAIN' && !node.tag && pyYamlFault(String(node.value));
        if (fault) found ??= { node, fault };
      },
    });
  };
  visit(document, {
    Pair(_, { key, value }) {
      if (isScalar(key) && SENT_FIELDS.includes(String(key.value))) checkSent(value);
    },
    Scalar(_, node) {
      if (/^"(?:[A-Za-z]:|\.\.?)\\[^\\]/.test(text.slice(node.range?.[0], node.range?.[1])))
        found ??= { node, fault: QUOTE_PATHS };
    },
    Map(_, { flow, items }) {
      const fraction = items.find(({ key, value }) => flow && !value && isScalar(key) && typeof key.value === 'number');
      if (fraction)
        found ??= { node: fraction.key as Node, fault: 'Within { }, a comma ends a number. Write 2.5, not 2,5.' };
    },
  });
  return found;
}

/** The document, for edits that keep its comments, and its content. No message quotes a line, which may hold a key. */
export function readYaml(file: SourceFile): { document: Document; content: unknown } {
  const text = file.text();
  checkBytes(file.path, text.length, LIMITS.yamlBytes, 'Check that it is the right file.');
  const faultAt = (offset: number, message: string) =>
    new AppError('config', `${file.path}, line ${text.slice(0, offset).split('\n').length}: ${message}`);
  try {
    // With `compat`, an edit writes the text "no" in quotes.
    const document = parseDocument(text, { compat: 'yaml-1.1', merge: true, prettyErrors: false, logLevel: 'error' });
    const [error] = document.errors;
    if (error?.code === 'BAD_DQ_ESCAPE') throw faultAt(error.pos[0], `not valid YAML. ${QUOTE_PATHS}`);
    if (error) throw faultAt(error.pos[0], invalid(error.message));
    const misreading = findMisreading(document, text);
    if (misreading) throw faultAt(misreading.node.range?.[0] ?? 0, misreading.fault);
    const content = document.toJS({ maxAliasCount: MAX_ALIASES });
    // An alias within its own anchor makes a loop, which no request could be written from.
    JSON.stringify(content);
    return { document, content };
  } catch (error) {
    if (error instanceof AppError) throw error;
    throw new AppError('config', `${file.path}: ${invalid(messageOf(error).split('\n')[0] ?? '')}`);
  }
}
