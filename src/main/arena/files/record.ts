// One record of a battle file, a history, a judge's or an examiner's folder, or a vote table.
import type { z } from 'zod';
import {
  type ArenaContents,
  type BattleRecord,
  CRITERIA,
  type Evolution,
  JUDGE_RESPONSE,
  OVERALL,
  type Vote,
  type Winner,
} from '../../../shared/arena/types';
import { readSections, readWinner, withoutFences } from '../../../shared/reading/sections';
import { type Fields, RowFault } from '../../formats/fields';
import { hashOf } from '../../formats/hash';
import { fieldName } from '../../formats/records';
import { contentsSchema, cutOffSchema, evolutionSchema, shownSchema, voteSchema, votesSchema } from './schemas';
import { isBlindIn, kindIn, NO_MODELS, RATERS, roundIn, winnerIn, withPlainSpaces } from './vote-cells';

export const EVOLVE_RESPONSE = 'Evol Response';
export const EVOLVE_SECTIONS = [
  'Fault List A',
  'Fault List B',
  'Weakness List A',
  'Weakness List B',
  'New Question',
] as const;

/** An arena's videos and questions ride on the first record of its whole export, which so stays a battle file. */
export const CONTENTS = 'framejudge_arena';

/** The judge that the authors' field names stand for. */
const REFERENCE_JUDGE = 'GPT4o';
const KNOWN = new Set(
  [
    ...[
      'video_id',
      'qid',
      'persona',
      'question',
      'model a',
      'model b',
      'model a answer',
      'model b answer',
      'evol',
      'duration_group',
      'topic_category',
    ],
    ...[
      'left',
      'right',
      'winner',
      'judge_kind',
      'battle_id',
      'battle_digest',
      'evolved_from',
      'evol_round',
      'votes',
      'vote',
      'evolution',
      'answers_cut_off',
      'names_shown',
      CONTENTS,
      ...RATERS,
    ],
    ...[JUDGE_RESPONSE, OVERALL, ...CRITERIA, EVOLVE_RESPONSE, ...EVOLVE_SECTIONS],
  ].map(fieldName),
);

function checked<T>(schema: z.ZodType<T>, field: string, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new RowFault(
    `${[field, ...(parsed.error.issues[0]?.path ?? [])].join('.')} is not as FrameJudge writes it (${parsed.error.issues[0]?.message})`,
  );
}

function optional<T>(schema: z.ZodType<T>, fields: Fields, name: string): T | undefined {
  return fields.has(name) ? checked(schema, name, fields.raw(name)) : undefined;
}

export const contentsOf = (fields: Fields): ArenaContents | undefined => optional(contentsSchema, fields, CONTENTS);

/** Text exactly as the file has it, for what must survive export unchanged. */
function verbatim(fields: Fields, name: string): string | null {
  const value = fields.raw(name);
  if (typeof value === 'object' && value !== null) throw new RowFault(`"${name}" must be text`);
  return value === undefined || value === null ? null : String(value);
}

function sectionsOf(fields: Fields, response: string | null, names: readonly string[]): Record<string, string> {
  const given = names.flatMap((name) =>
    verbatim(fields, name) ? [[name, withoutFences(verbatim(fields, name) ?? '')]] : [],
  );
  return { ...readSections(response ?? '', names), ...Object.fromEntries(given) };
}

export interface Origin {
  /** Stands for a rater that the file does not name. */
  name: string;
  /** Names the judge of a table that holds a model's votes. */
  modelJudge?: string;
  /** Models whose stored battles are known by this very spelling. */
  storedModels?: string[];
}

/** Written beside FrameJudge's own fields. Another script may copy those onto a battle with a new model or question, where they do not belong. */
export const battleDigest = (question: string, { a, b }: BattleRecord['models']): string =>
  hashOf([question, a, b]).slice(0, 12);

function ownVotes(fields: Fields): Vote[] | undefined {
  if (fields.has('vote')) return [checked(voteSchema, 'vote', fields.raw('vote'))];
  return optional(votesSchema, fields, 'votes');
}

/** FrameJudge's own votes, and any verdict that another judge has added to the record since. */
function votesOf(fields: Fields, models: BattleRecord['models'], origin: Origin, intact: boolean): Vote[] {
  const votes = ownVotes(fields);
  if (!votes) return foreignVotes(fields, models, origin);
  const response = verbatim(fields, JUDGE_RESPONSE);
  const added = response && !votes.some((vote) => vote.detail.response === response);
  return [...(intact ? votes : []), ...(added ? foreignVotes(fields, models, origin) : [])];
}

function plainVote(
  uid: string,
  judge: string,
  kind: Vote['kind'],
  winner: Winner | null,
  detail: Vote['detail'],
): Vote {
  return { swapped: false, blind: true, undone: false, time: 0, uid, judge, kind, winner, detail };
}

function foreignVotes(fields: Fields, models: BattleRecord['models'], origin: Origin): Vote[] {
  if (fields.has(OVERALL) || fields.has(JUDGE_RESPONSE)) {
    const response = verbatim(fields, JUDGE_RESPONSE);
    const sections = sectionsOf(fields, response, [...CRITERIA, OVERALL]);
    const judge = origin.modelJudge ?? REFERENCE_JUDGE;
    const detail = { response: response ?? undefined, sections };
    return [
      plainVote(hashOf([judge, response, sections]), judge, 'model', readWinner(sections[OVERALL] ?? ''), detail),
    ];
  }
  if (!fields.has('winner')) return [];
  const said = fields.text('winner') ?? '';
  const read = winnerIn(said, models);
  const judge = RATERS.map((name) => fields.text(name)).find(Boolean) ?? origin.modelJudge ?? origin.name;
  const kind = origin.modelJudge ? 'model' : kindIn(fields.text('judgekind'));
  // In a table that names no rater, a person's vote and a model's verdict have the same judge.
  const uid = hashOf(
    kind === 'model' && judge === origin.name && !origin.modelJudge ? [judge, said, kind] : [judge, said],
  );
  const blind = isBlindIn(fields.text('anony'));
  return [{ ...plainVote(uid, judge, kind, read, read ? {} : { response: said }), blind }];
}

/** FrameJudge's own export has one of these, as does a judge's whole reply. */
export const FULL_VOTES = ['vote', 'votes', OVERALL, JUDGE_RESPONSE];

/** A row whose one vote is its `winner`. */
export const isPlainVote = (fields: Fields): boolean =>
  fields.has('winner') && !FULL_VOTES.some((name) => fields.has(name));

function evolutionOf(fields: Fields, intact: boolean): Evolution | undefined {
  const evolution = optional(evolutionSchema, fields, 'evolution');
  if (evolution && (evolution.response ?? '') === (verbatim(fields, EVOLVE_RESPONSE) ?? ''))
    return intact ? evolution : undefined;
  if (!fields.has('newquestion') && !fields.has(EVOLVE_RESPONSE)) return undefined;
  const response = verbatim(fields, EVOLVE_RESPONSE);
  return toEvolution(sectionsOf(fields, response, EVOLVE_SECTIONS), 'imported', response ?? undefined);
}

export function toEvolution(
  sections: Record<string, string>,
  examiner: string,
  response: string | undefined,
): Evolution {
  const [faultsA = '', faultsB = '', weakA = '', weakB = '', question = ''] = EVOLVE_SECTIONS.map(
    (name) => sections[name],
  );
  return {
    status: question ? 'proposed' : 'unread',
    examiner,
    faults: { a: faultsA, b: faultsB },
    weaknesses: { a: weakA, b: weakB },
    question,
    response,
  };
}

export function toRecord(fields: Fields, origin: Origin): BattleRecord {
  const digest = fields.text('battledigest');
  const [a, b] = [fields.text('modela') ?? fields.text('left'), fields.text('modelb') ?? fields.text('right')].map(
    (name) => (!name || digest || origin.storedModels?.includes(name) ? name : withPlainSpaces(name)),
  );
  if (a === undefined || b === undefined) throw new RowFault(NO_MODELS);
  const question = verbatim(fields, 'question') ?? '';
  const intact = digest === undefined || digest === battleDigest(question, { a, b });
  const votes = votesOf(fields, { a, b }, origin, intact);
  const videoId = fields.text('videoid') ?? '';
  if (votes.length === 0 && (question.trim() === '' || videoId === ''))
    throw new RowFault('a battle with no verdict needs a video_id and a question');
  return {
    uid: intact ? fields.text('battleid') : undefined,
    parent: intact ? fields.text('evolvedfrom') : undefined,
    videoId,
    qid: fields.text('qid') ?? '',
    persona: verbatim(fields, 'persona') ?? '',
    question,
    round: roundIn(fields.raw('evolround'), fields.raw('evol')),
    models: { a, b },
    answers: { a: verbatim(fields, 'model a answer'), b: verbatim(fields, 'model b answer') },
    cutOff: intact ? optional(cutOffSchema, fields, 'answers_cut_off') : undefined,
    shown: intact ? optional(shownSchema, fields, 'names_shown') : undefined,
    length: Number(fields.raw('durationgroup')) || undefined,
    topic: fields.text('topiccategory'),
    votes,
    evolution: evolutionOf(fields, intact),
    extra: Object.fromEntries(fields.row.fields.filter(([name]) => !KNOWN.has(fieldName(name)))),
  };
}
