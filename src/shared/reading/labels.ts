// Tells an option's label from an article, a pronoun, a variable or an initial, and reads lists such as "A or C".
import type { Option } from '../items';
import { unread } from './clean';
import { type Answer, SEVERAL } from './commitment';
import { lineFrom, matchAt, sentenceFrom } from './context';
import { exactOption } from './option-text';
import { anyWord, OPTION_NOUN, pattern } from './phrases';

export interface Label {
  label: string;
  /** Past its brackets, and past the option's own text where that is quoted. */
  end: number;
  /** Written as only a label is: "option B", "(B)", or with the option's own text. */
  isMarked: boolean;
  isQuoted: boolean;
  /** Nothing more is said of it in its clause. */
  isClosed: boolean;
}

const LABEL = pattern(
  String.raw`["'“‘「⟦]?(?<noun>(?:(?:the|la|die|l['’]) ?)?${OPTION_NOUN} ?#?)?["'“‘]?(?<open>[([{⟦<【]{0,2}) ?(?<token>[a-z]|\d{1,2})(?![\p{sc=Latin}\d])(?<close> ?[)\]}⟧>】]{1,2})?["'”’」]?`,
  'y',
);
/** "T-shirt", "I'm", "U.S.", "2.5", "B = 70", "A^2", "f(x)". */
const PART_OF_MORE = /-[\p{sc=Latin}\d]{2}|(?<=['’])\p{sc=Latin}|\.\p{sc=Latin}\.|(?<=\d)[.,:]\d| ?[=≈^_°%]|\(\w/uy;
const CLOSED = /[.:,;!?)⟧。、]| ?[-–—(]| ?\/ ?(?:[A-J]\b|$)| ?(?:\n|$)|[^\p{ASCII}\p{sc=Latin}]/uy;
/** Words that follow the label A or I, and never the article or the pronoun. */
const AFTER_LABEL =
  / (?:is|or|and|because|since|as|seems|matches|fits|describes|captures|if|instead|[&+])(?![a-z])|(?<=A) (?:was|would|does)\b/y;
const JOINER = pattern(
  String.raw`\.? ?\(?,? ?(?:(?:${anyWord('or|and|and/or|oder|und|ou|et|o|y|или|и')}|[&+/|或和与か와과])|,|、|;)(?:者)? ?(?:(?:maybe|possibly|perhaps|also) )?`,
  'y',
);
const MOST_JOINED = 30;

/** How much of `line` is the option's own text, with the punctuation before it. */
function quotedLength(line: string, option: Option | undefined): number {
  const wording = option?.text.trim().replace(/\.$/, '').toLowerCase();
  const leads = [/^[.:,]? ?/, /^[.:,]? ?[-–—]? ?["'“‘(]?/].map((form) => form.exec(line)?.[0].length ?? 0);
  const lead = leads.find((length) => wording && line.slice(length, length + wording.length).toLowerCase() === wording);
  if (!wording || lead === undefined) return 0;
  const rest = line.slice(lead + wording.length);
  return /^[\p{sc=Latin}\d]/u.test(rest) ? 0 : lead + wording.length + (/^[.,]?["'”’)⟧]/.exec(rest)?.[0].length ?? 0);
}

export function labelAt(text: string, at: number, options: Option[]): Label | undefined {
  const found = matchAt(LABEL, text, at);
  const { noun, open, close, token } = found?.groups ?? {};
  if (!found || !token || /\d/.test(token) !== /\d/.test(options[0]?.label ?? '')) return undefined;
  const label = token.toUpperCase();
  const option = options.find((candidate) => candidate.label === label);
  const after = at + found[0].length;
  const quoted = quotedLength(lineFrom(text, after), option);
  const isBracketed = Boolean(open && close);
  if (!isBracketed && !quoted && matchAt(PART_OF_MORE, text, after)) return undefined;
  const isClosed = (index: number) => matchAt(CLOSED, text, index) !== null;
  // In "A dog" the letter is an article if the option is "a dog", and a label if the option is "dog".
  const isMarked = isBracketed || quoted > 0 || (noun !== undefined && (token !== 'a' || isClosed(after)));
  const couldBeWord = /[AIa-z\d]/.test(token) || !option;
  const standsAlone = close !== undefined || isClosed(after) || (token === label && matchAt(AFTER_LABEL, text, after));
  if (couldBeWord && !isMarked && !standsAlone) return undefined;
  if (!option && token !== label) return undefined;
  return {
    label,
    end: after + quoted,
    isMarked,
    isQuoted: quoted > 0,
    isClosed: isClosed(after + quoted) || (close !== undefined && !open),
  };
}

/** The label at `at`, and those that are offered together with it. In "B, and A is wrong", A starts a new clause. */
export function labelsAt(text: string, at: number, options: Option[]): Label[] {
  const labels: Label[] = [];
  for (let label = labelAt(text, at, options); label && labels.length < MOST_JOINED; ) {
    labels.push(label);
    const joiner = matchAt(JOINER, text, label.end);
    const next: Label | undefined = joiner ? labelAt(text, label.end + joiner[0].length, options) : undefined;
    const startsClause =
      next &&
      /[,;.]/.test(joiner?.[0] ?? '') &&
      /^ (?:is|was|would|does|seems|[a-z]+s)\b/.test(lineFrom(text, next.end));
    label = startsClause ? undefined : next;
  }
  return labels;
}

/** `says` completes "The reply ... B". */
export function toAnswer(text: string, labels: Label[], options: Option[], says: string): Answer | undefined {
  const [first] = labels;
  if (!first) return undefined;
  const { label } = first;
  const { end } = labels.at(-1) ?? first;
  if (labels.some((other) => other.label !== label)) return { ...unread(SEVERAL), end };
  if (!options.some((option) => option.label === label))
    return { ...unread(`The reply gives ${label}, which is not an option.`), end };
  const after = first.isQuoted
    ? ''
    : sentenceFrom(text, end + (/^[.:] ?/.exec(text.slice(end, end + 2))?.[0].length ?? 0));
  const quoted = after && exactOption(after, options);
  const clash =
    quoted && quoted.label !== label ? ` The words after it are those of ${quoted.label}; the label decides.` : '';
  return { read: label, why: `The reply ${says} ${label}.${clash}`, end };
}

const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth'];
const ORDINAL = new RegExp(
  `\\b(?:the )?(${ORDINALS.join('|')}) (?:option|choice|caption|sentence|description)\\b`,
  'gi',
);

/** "The second caption" becomes "option B", unless the options themselves speak that way. */
export function ordinalsAsLabels(text: string, options: Option[]): string {
  if (options.some((option) => option.text.search(ORDINAL) >= 0)) return text;
  return text.replace(ORDINAL, (phrase, ordinal: string) => {
    const option = options[ORDINALS.indexOf(ordinal.toLowerCase())];
    return option ? `option ${option.label}` : phrase;
  });
}
