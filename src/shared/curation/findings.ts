import type { Finding } from '../items';

/** Repairs that cannot change what an item asks or what its right answer is. */
export const FIXES = {
  'reject-duplicates': 'Reject the repeats',
  'relink-captions': 'Use the kept question',
  'merge-options': 'Drop the repeated options',
  reshuffle: 'Reshuffle the options',
} as const;
export type Fix = keyof typeof FIXES;

export interface Fault extends Finding {
  fix?: Fix;
  /** The item that this one repeats or contradicts. */
  other?: string;
}

export interface Validation {
  /** How many were checked. */
  items: number;
  findings: Fault[];
}

/** What each rule looks for, in a few words. */
export const RULE_TITLES: Record<string, string> = {
  unreadable: 'Unreadable in the source',
  'repeated-key': 'JSON key given twice',
  'several-files': 'Several files for one task',
  'duplicate-id': 'Id given twice',
  'missing-media': 'Media missing',
  'media-changed': 'Media changed since a run',
  'unreadable-media': 'Media unreadable',
  'time-outside-video': 'Time outside the video',
  'empty-window': 'Window of no length',
  'target-outside-picture': 'Target outside the picture',
  'empty-question': 'No question',
  'too-few-options': 'Too few options',
  'answer-not-in-options': 'Key not among the options',
  'missing-answer': 'No key',
  'missing-check': 'Caption with no question to grade it',
  'wrong-check': 'Wrong grading question',
  'duplicate-options': 'Repeated option',
  'duplicate-item': 'Repeated item',
  'conflicting-answers': 'One question, two keys',
  'near-duplicate': 'Nearly the same as another',
  'answer-in-question': 'Question gives its answer away',
  'position-imbalance': 'Keys favour one position',
  'same-answer': 'One answer right too often',
  'longest-option': 'Longest option right too often',
  'shared-key': 'Conflicting videos share a key',
  'source-changed': 'Edited here, changed in the source',
  'rejected-item': 'Rejected in review',
  'blind-answer-differs': 'Blind answer differs from the key',
  'models-against-key': 'Models agree against the key',
  'no-video-needed': 'Answered with no video',
  'one-frame-enough': 'Answered from one frame',
  'order-not-needed': 'Answered from shuffled frames',
};

export const ruleTitle = (rule: string): string => RULE_TITLES[rule] ?? rule;
