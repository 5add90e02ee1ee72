const LONGEST = 100_000;
const MOST_SIGNS = 2000;
const DEEP_NESTING = /^(?:[ \t]*(?:[-+*>]|\d+[.)](?= ))(?![-*])){20}/m;

/** The Markdown parser takes quadratic time on repeated signs, and overflows the stack on deep nesting. */
export function canFormat(text: string): boolean {
  return text.length <= LONGEST && (text.match(/[*_[\]~\n]/g)?.length ?? 0) <= MOST_SIGNS && !DEEP_NESTING.test(text);
}
