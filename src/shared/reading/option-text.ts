// Finds the option whose words a reply uses, where it gives no label.
import type { Option } from '../items';
import { meaning, terms } from './words';

const NEGATIONS = new Set(['not', 'no', 'never', 'neither', 'nor', 'without']);
const ASIDE = /\b(?:rather than|instead of|as opposed to)\b[^,;.]*/gi;

/** The one option that `text` is, word for word. */
export function exactOption(text: string, options: Option[]): Option | undefined {
  const bare = (value: string) => value.trim().replace(/\.$/, '').toLowerCase();
  for (const form of [bare, meaning]) {
    const same = options.filter((option) => form(option.text) === form(text));
    if (same.length) return same.length === 1 ? same[0] : undefined;
  }
  return undefined;
}

/** The terms of a sentence, less those that it denies: from a negation to the end of its clause. */
function affirmedTerms(sentence: string, keepNegations: boolean): string[] {
  const clauses = sentence.replace(ASIDE, '').split(/[,;:]|\b(?:but|because|while|whereas|although)\b/i);
  return clauses.flatMap((clause) => {
    const own = terms(clause);
    const denial = keepNegations ? -1 : own.findIndex((term) => NEGATIONS.has(term));
    return denial < 0 ? own : own.slice(0, denial);
  });
}

const holds = (whole: string[], part: string[]): boolean =>
  part.length > 0 && ` ${whole.join(' ')} `.includes(` ${part.join(' ')} `);

/** The options quoted in a sentence. One that lies inside another quoted option ("left" in "left to right") is left out. */
export function quotedOptions(sentence: string, options: Option[]): Option[] {
  const quoted = options
    .map((option) => ({ option, own: terms(option.text) }))
    .filter(({ own }) =>
      holds(
        affirmedTerms(
          sentence,
          own.some((term) => NEGATIONS.has(term)),
        ),
        own,
      ),
    );
  return quoted
    .filter(({ own }) => !quoted.some((other) => other.own.length > own.length && holds(other.own, own)))
    .map(({ option }) => option);
}

/** The length of the longest run of terms, gaps allowed, that both hold in the same order. */
function commonInOrder(a: string[], b: string[]): number {
  let row = new Array<number>(b.length + 1).fill(0);
  for (const term of a) {
    const next = [0];
    b.forEach((other, j) => {
      next.push(term === other ? (row[j] as number) + 1 : Math.max(row[j + 1] as number, next[j] as number));
    });
    row = next;
  }
  return row[b.length] as number;
}

/**
 * The option that a sentence restates: most of its words, and against each rival either more of the words that tell
 * the two apart or, where both have the same words ("left to right", "right to left"), more of them in order.
 */
export function restatedOption(sentence: string, options: Option[], question: string): Option | undefined {
  const asked = new Set(terms(question));
  const all = options.map((option) => {
    const own = terms(option.text);
    const said = affirmedTerms(
      sentence,
      own.some((term) => NEGATIONS.has(term)),
    );
    return { option, own, said: new Set(said), inOrder: commonInOrder(own, said) / own.length };
  });
  type Candidate = (typeof all)[number];
  const shareSaid = ({ said }: Candidate, wanted: string[]) =>
    wanted.length ? wanted.filter((term) => said.has(term)).length / wanted.length : 0;
  const beats = (one: Candidate, rival: Candidate): boolean => {
    const telling = one.own.filter((term) => !rival.own.includes(term));
    const against = rival.own.filter((term) => !one.own.includes(term));
    const lead = shareSaid(one, telling) - shareSaid(rival, against);
    if (lead >= 0.5) return true;
    return lead > -0.5 && one.inOrder >= 0.6 && one.inOrder - rival.inOrder >= 0.15;
  };
  const winners = all.filter((one) => {
    const fresh = one.own.filter((term) => !asked.has(term));
    return (
      shareSaid(one, fresh.length ? fresh : one.own) >= 0.5 && all.every((rival) => rival === one || beats(one, rival))
    );
  });
  return winners.length === 1 ? winners[0]?.option : undefined;
}
