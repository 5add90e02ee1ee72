import type { Option, Question } from '../items';
import { DECLINES, type Reading, unread } from './clean';
import { findMentions, type Mention, ordinalsAsLabels } from './labels';
import { exactOption, quotedOptions, restatedOption } from './option-text';
import { sentences } from './words';

/** A reply's answer is in its opening or its close; the sentences between weigh the alternatives. */
const OPENING_SENTENCES = 3;
const CONCLUDES =
  /^(?:so|therefore|thus|hence|overall|in (?:conclusion|summary|short))\b|\b(?:answer|best (?:option|choice))\b/i;

const distinct = (mentions: Mention[]): string[] => [...new Set(mentions.map((mention) => mention.label))];

function settle(mention: Mention, mentions: Mention[], options: Option[], why: string): Reading {
  const next = mentions[mentions.indexOf(mention) + 1];
  const partner = mention.joined ? mentions[mentions.indexOf(mention) - 1] : next?.joined ? next : undefined;
  if (partner && partner.label !== mention.label && partner.stance !== 'rejected')
    return unread('The reply gives more than one option.');
  if (!options.some((option) => option.label === mention.label))
    return unread(`The reply gives ${mention.label}, which is not an option.`);
  const quoted = exactOption(sentences(mention.tail)[0] ?? '', options);
  const clash =
    quoted && quoted.label !== mention.label
      ? ` The words after it are those of ${quoted.label}; the label decides.`
      : '';
  return { read: mention.label, why: why + clash };
}

/** A label that the reply calls its answer, or opens with. Undefined where it does neither. */
function firmLabel(mentions: Mention[], options: Option[]): Reading | undefined {
  const stated =
    mentions.findLast((mention) => mention.stance === 'final') ??
    mentions.find((mention) => mention.stance === 'declared');
  const [first] = mentions;
  const lineOpeners = distinct(mentions.filter((mention) => mention.opensLine && mention.stance !== 'rejected'));
  if (stated) return settle(stated, mentions, options, `The reply states ${stated.label} as its answer.`);
  if (!first?.opensLine || first.stance === 'rejected' || lineOpeners.length > 1) return undefined;
  return settle(first, mentions, options, `The reply leads with ${first.label}.`);
}

function fromWords(text: string, { options, question }: Question, rejected: string[]): Reading {
  const all = sentences(text).filter((sentence) => !sentence.endsWith('?'));
  const closing = all.slice(-2).filter((sentence) => CONCLUDES.test(sentence));
  for (const sentence of new Set([...closing.reverse(), ...all.slice(0, OPENING_SENTENCES), ...all.slice(-1)])) {
    const quoted = quotedOptions(sentence, options);
    if (DECLINES.test(sentence) && !quoted.some((option) => DECLINES.test(option.text)))
      return unread('The reply declines to choose.');
    if (quoted.length > 1 && /\b(?:or|both|either)\b/i.test(sentence))
      return unread('The reply gives more than one option.');
    const option = quoted.length === 1 ? quoted[0] : restatedOption(sentence, options, question);
    if (option && !rejected.includes(option.label))
      return { read: option.label, why: `The reply uses the words of option ${option.label}.` };
  }
  return unread('The reply names no option, by label or by its words.');
}

/** Reads a choice from plain text. It never sees the key, and gives no label rather than a guess. */
export function readChoice(reply: string, question: Question): Reading {
  const { options } = question;
  const text = ordinalsAsLabels(reply, options);
  const bareLabel = options.find((option) => option.label === text.replace(/^[(["']|[.)\]"']+$/g, '').toUpperCase());
  const exact = bareLabel ?? exactOption(text, options);
  // "A. left" reduces to the words of an option "left" too, so a reply that opens with a label is read by its label.
  if (exact && (bareLabel || !/^\(?A[.):]/.test(text)))
    return { read: exact.label, why: `The reply is option ${exact.label}.` };

  const mentions = findMentions(text, options);
  const firm = firmLabel(mentions, options);
  if (firm) return firm;

  const rejected = distinct(mentions.filter((mention) => mention.stance === 'rejected'));
  const standing = mentions.filter((mention) => !rejected.includes(mention.label));
  const [only] = standing;
  if (only && distinct(standing).length === 1 && !DECLINES.test(sentences(text)[0] ?? '')) {
    return settle(
      only,
      mentions,
      options,
      `${only.label} is the only option that the reply names and does not turn down.`,
    );
  }
  // Where several labels stand, the reply lists the options: only what it says outside the list can be its answer.
  const prose =
    distinct(standing).length > 1
      ? sentences(text.replace(/^(?:\w+ )?\(?\w[.):].*$/gm, ''))
          .filter((sentence) => distinct(findMentions(sentence, options)).length < 2)
          .join('\n')
      : text;
  const reading = fromWords(prose, question, rejected);
  return reading.read === null && distinct(standing).length > 1
    ? unread('The reply gives more than one option.')
    : reading;
}
