import { stringify } from 'yaml';

/** PyYAML refuses these, or takes them for line breaks. */
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** YAML that Python's tools read alike. Each text is quoted, on one line, so that `no` or `1_000` stays a text. */
export function quotedYaml(content: object): string {
  const options = { compat: 'yaml-1.1', defaultKeyType: 'PLAIN', defaultStringType: 'QUOTE_DOUBLE' } as const;
  return stringify(content, {
    ...options,
    doubleQuotedAsJSON: true,
    lineWidth: 0,
    aliasDuplicateObjects: false,
  }).replace(UNPRINTABLE, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
