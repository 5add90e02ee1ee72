// Finds the places where a reply names an option by its label, and how firmly it does so.
import type { Option } from '../items';
import { terms } from './words';

export interface Mention {
  label: string;
  at: number;
  /** The rest of the sentence after the label. */
  tail: string;
  /** Named as the answer ("the answer is B", "B fits best"), turned down ("not B", "B is wrong"), or only named. */
  stance: 'final' | 'declared' | 'rejected' | 'named';
  opensLine: boolean;
  /** Offered together with the label before it, as in "A or B". */
  joined: boolean;
}

const NOUN = '(?:option|choice|caption|sentence|description|statement|letter)';
const ENDS_IN_NOUN = new RegExp(`\\b${NOUN} ?[#(\\["']?$`, 'i');
const TRAILING_NOUN = new RegExp(`(?:\\b(?:the )?${NOUN} ?)?[ #(\\["'“‘]*$`, 'i');

const PRAISE = '(?:best|better|correct|right|closest|most \\w+|more \\w+|appropriate|suitable|accurate)';
const LINK = '(?:\\b(?:is|be|was|are)(?: (?:\\w+ly|therefore|thus|then|most likely))?[ :,-]*|[:=→-])\\s*$';
const DECLARES = [
  new RegExp(
    `(?:\\b(?:answer|verdict|conclusion|selection|my (?:choice|pick|guess))|\\b${PRAISE}\\b)[^.!?\\n]{0,160}?${LINK}`,
    'i',
  ),
  /\b(?:answer|(?:i|we)(?:['’]d|['’]ll| would| will)? (?:choose|chose|select|pick|go with|say|prefer|guess)|going with|opt for)[ :]*\s*$/i,
  /(?:^|[.!?\n] ?)(?:so|therefore|thus|hence)[, ]+(?:it(?:['’]s| is| must be) )?$/i,
  /(?:答案|选择|选)[是为]?[ :]*$/,
];
const FINAL = /\b(?:final(?:ly)?|in conclusion|actually|on reflection|wait|correction)\b[^.!?]*$/i;
const PRAISED_AFTER = new RegExp(
  `^(?:(?:is|would be|seems(?: to be)?|appears to be|as)(?: \\w+ly)?(?: the| an?| my)? (?:${PRAISE}|answer|true)\\b|(?:best|better|most \\w+|more \\w+) (?:match|captur|describ|fit|suit|reflect|repres|align)|(?:matches|captures|describes|fits|suits|reflects)\\b[^.]{0,60}\\b(?:best|better)\\b|(?:this \\w+ )?(?:\\w+ly )?matches\\b|correct\\b)`,
  'i',
);
const REJECTED_BEFORE =
  /(?:\b(?:not|never|nor|neither|than|unlike|instead of|rules? out|ruling out|eliminat\w+|exclud\w+|except)|n['’]t)(?: be| choose| pick)?[ :]*$|\b(?:incorrect|wrong|worst|least \w+) (?:\w+ ){0,2}(?:is|are)[ :]*$/i;
const REJECTED_AFTER =
  /^(?:this (?:\w+ )?)?(?:(?:is|are|would be|seems)(?: also| \w+ly)? (?:not|incorrect|wrong|false|inaccurate|unlikely|less|ruled out)|(?:does|do|would|can) ?not|(?:is|does|do|can|would)n?['’]t|incorrect|wrong)\b/i;
const AFTER_ONE_LETTER_WORD =
  /^ (?:is|was|or|and|because|since|as|seems|would|matches|fits|describes|captures|best|better)\b/;
const JOINER = new RegExp(`^[)\\]"']? ?(?:,? ?(?:or|and|&|/)|,) ?(?:${NOUN} )?[(\\["']?$`, 'i');

/** `tail` past the option's own text, where the reply quotes it after the label. */
function afterOptionText(tail: string, option: Option | undefined): string {
  const rest = tail.replace(/^[\s.:)\]"'(,-]+/, '');
  const text = option?.text.replace(/[.\s]+$/, '').toLowerCase();
  return text && rest.toLowerCase().startsWith(text) ? rest.slice(text.length).replace(/^[\s.:)\]"',–—-]+/, '') : rest;
}

function quotesOption(tail: string, option: Option | undefined): boolean {
  const wanted = option ? terms(option.text).join(' ') : '';
  return wanted !== '' && `${terms(tail).join(' ')} `.startsWith(`${wanted} `);
}

interface Context {
  token: string;
  before: string;
  after: string;
  option: Option | undefined;
  declared: boolean;
}

/** Tells a label from an article, a pronoun, a number or an initial: "A man", "I think", "2 dogs", "a T-shirt". */
function isLabel({ token, before, after, option, declared }: Context): boolean {
  if (/^[-'’][\p{L}\p{N}]|^\.\p{L}\.|^[.,:]\d/u.test(after) || /(?:[\p{L}\p{N}][-'’]|\b\p{L}\.|\d[.,:])$/u.test(before))
    return false;
  const bracketed = /[([]$/.test(before) && /^[)\]]/.test(after);
  const closed = /^["'”’]?(?:[.:,;!)\]]| [-–—(]| ?\n| ?$)/.test(after);
  const opensLine = /(?:^|\n)["'([]?$/.test(before);
  const afterNoun = ENDS_IN_NOUN.test(before);
  if (/\d/.test(token)) return afterNoun || bracketed || (closed && (declared || opensLine));
  if (/[a-z]/.test(token))
    return (
      option !== undefined &&
      (bracketed || (closed && (declared || opensLine || afterNoun)) || (afterNoun && token !== 'a'))
    );
  if (bracketed || afterNoun) return true;
  if (!option) return closed && (declared || opensLine);
  if (token === 'A' || token === 'I') return closed || (token === 'A' && AFTER_ONE_LETTER_WORD.test(after));
  return true;
}

const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth'];
const ORDINAL = new RegExp(`\\b(?:the )?(${ORDINALS.join('|')}) (?:${NOUN}|answer)\\b`, 'gi');

/** "The second caption" becomes "option B", unless the options themselves speak that way. */
export function ordinalsAsLabels(text: string, options: Option[]): string {
  if (options.some((option) => option.text.search(ORDINAL) >= 0)) return text;
  return text.replace(ORDINAL, (phrase, ordinal: string) => {
    const option = options[ORDINALS.indexOf(ordinal.toLowerCase())];
    return option ? `option ${option.label}` : phrase;
  });
}

export function findMentions(text: string, options: Option[]): Mention[] {
  const numbered = options.some((option) => /\d/.test(option.label));
  const pattern = numbered
    ? /(?<![A-Za-z\d])\d{1,2}(?![A-Za-z\d])/g
    : /(?<![\p{sc=Latin}\d])[A-Za-z](?![\p{sc=Latin}\d])/gu;
  const mentions: Mention[] = [];
  for (const { 0: token, index: at } of text.matchAll(pattern)) {
    const before = text.slice(Math.max(0, at - 240), at);
    const after = text.slice(at + token.length, at + 400);
    const label = token.toUpperCase();
    const option = options.find((candidate) => candidate.label === label);
    const lead = before.replace(TRAILING_NOUN, ' ');
    const declared = DECLARES.some((cue) => cue.test(lead));
    const previous = mentions.at(-1);
    const joined = previous !== undefined && JOINER.test(text.slice(previous.at + previous.label.length, at));
    const line = after.split('\n')[0] ?? '';
    const opensLine = /(?:^|\n) ?$/.test(lead);
    // "A dunking a basketball": the label without its full stop, told from the article by the option's text after it.
    const bare =
      (opensLine || declared) &&
      token === label &&
      !/^(?:a|an)\b/i.test(option?.text ?? '') &&
      quotesOption(line, option);
    if (!bare && !isLabel({ token, before, after, option, declared })) continue;
    const verdict = afterOptionText(line, option);
    const rejected =
      REJECTED_BEFORE.test(lead) ||
      (joined && previous?.stance === 'rejected') ||
      (!declared && REJECTED_AFTER.test(verdict));
    const firm = declared && FINAL.test(lead) ? 'final' : 'declared';
    const stance = rejected ? 'rejected' : declared || PRAISED_AFTER.test(verdict) ? firm : 'named';
    mentions.push({ label, at, tail: line.replace(/^[\s.:)\]]+/, ''), stance, opensLine, joined });
  }
  return mentions;
}
