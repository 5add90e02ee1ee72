// A study: what people who judge an arena are told, what they rate beside the vote, and how they did.
import { AppError } from '../errors';
import type { Estimate } from '../stats/interval';
import type { Share } from '../stats/scores';
import { fixed, type Table } from '../tables';
import type { Marks } from './api';
import { CRITERIA, type Scale, type Study, type StudyCriterion } from './types';

export const DEFAULT_STUDY: Study = {
  instructions: '',
  criteria: CRITERIA.map((name) => ({ name })),
  scales: [],
  required: false,
  checkEvery: 0,
};

export const CRITERION_KEYS = [...'qweryopz'];
export const CHOICE_LABELS = { left: 'A is better', right: 'B is better', tie: 'Both good', bad: 'Both bad' };
export type Choice = keyof typeof CHOICE_LABELS;
/** On the sides as shown. */
export const WINNERS = { left: 'a', right: 'b', tie: 'tie', bad: 'bad' } as const;

/** From `Name` or `Name: what it means`. */
export function parseCriterion(line: string): StudyCriterion {
  const [name = '', ...about] = line.split(':');
  return { name: name.trim(), about: about.join(':').trim() || undefined };
}

/** From `Name`, `Name (1-7)` or `Name (1-7): what it means`. */
export function parseScale(line: string): Scale {
  const { name: head, about } = parseCriterion(line);
  const [, name = head, from = '1', to = '5'] = /^(.*?)\s*\((-?\d+)\s*(?:[-–]|to)\s*(\d+)\)$/.exec(head) ?? [];
  if (from !== '1' || Number(to) < 2 || Number(to) > 10)
    throw new AppError('input', `The scale "${head}" must run from 1 to at most 10, as in "${name} (1-5)".`);
  return { name, about, points: Number(to) };
}

export const scaleTitle = ({ name, points }: Scale): string => `${name} (1-${points})`;

/** As the two parsers read it. */
export const studyLine = (asked: StudyCriterion | Scale): string =>
  `${'points' in asked ? scaleTitle(asked) : asked.name}${asked.about ? `: ${asked.about}` : ''}`;

/** The criteria and scales that a vote with these marks still lacks. */
export function missingMarks({ required, criteria, scales }: Study, marks: Marks): string[] {
  const isRated = ({ name, points }: Scale) => {
    const rating = marks.scales?.[name];
    return rating?.points === points && rating.left && rating.right;
  };
  const missing = [...criteria.filter(({ name }) => !marks.criteria?.[name]), ...scales.filter((one) => !isRated(one))];
  return required ? missing.map(({ name }) => name) : [];
}

export interface JudgeRecord {
  name: string;
  votes: number;
  /** The battles in their packs, and how many of those they have voted on. Null without a pack. */
  pack: { done: number; total: number } | null;
  /** The median time for a vote. */
  seconds: number | null;
  /** Of the votes that named a winner, those for the answer shown as A. */
  first: Share | null;
  /** Of other people's votes on the same battles, those that are the same. Both kinds of tie are one. */
  agreement: Share | null;
  checks: { passed: number; total: number };
}

/** One model on one criterion (its share of wins from 0 to 100, a tie being half) or one scale (its mean rating). */
export interface Measure extends Estimate {
  model: string;
  name: string;
  /** Null for a criterion. */
  points: number | null;
  votes: number;
}

export interface StudyReport {
  judges: JudgeRecord[];
  measures: Measure[];
}

export const measureTitle = ({ name, points }: Measure): string =>
  points ? scaleTitle({ name, points }) : `${name} (% won)`;
export const measureDecimals = ({ points }: Measure): number => (points ? 2 : 1);

export const MEASURE_NOTE =
  'A criterion gives the share of comparisons won, with a tie as half. A scale gives the mean rating. Intervals are 95%, clustered by video.';

export function measureTable(measures: Measure[]): Table {
  return [
    ['Measure', 'Model', 'Value', 'Low', 'High', 'Votes'],
    ...measures.map((measure) => [
      measureTitle(measure),
      measure.model,
      ...[measure.value, measure.low, measure.high].map((value) => fixed(value, measureDecimals(measure), 3)),
      measure.votes,
    ]),
  ];
}

export function judgeTable(judges: JudgeRecord[]): Table {
  const percent = (share: Share | null) => (share ? fixed(share.accuracy) : '');
  return [
    ['Judge', 'Votes', 'Pack done', 'Pack size', 'Median s', 'Chose A %', 'Agrees %', 'Checks passed', 'Checks'],
    ...judges.map(({ name, votes, pack, seconds, first, agreement, checks }) => [
      ...[name, votes, pack?.done ?? '', pack?.total ?? '', seconds === null ? '' : fixed(seconds)],
      ...[percent(first), percent(agreement), checks.passed, checks.total],
    ]),
  ];
}

/** The user's instructions, followed by what they say each criterion and scale means. */
export function instructionsOf({ instructions, criteria, scales }: Study): string {
  const explained = [...criteria, ...scales].filter(({ about }) => about);
  return [instructions, explained.map((asked) => `- ${studyLine(asked)}`).join('\n')].filter(Boolean).join('\n\n');
}
