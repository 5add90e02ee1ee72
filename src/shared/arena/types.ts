export const CRITERIA = ['Instruction Following', 'Accuracy', 'Relevance', 'Helpfulness'] as const;
export type Criterion = (typeof CRITERIA)[number];

/** As the authors' files name a judge's whole reply, and its last section. */
export const JUDGE_RESPONSE = 'GPT4o Judge response';
export const OVERALL = 'Overall Judge';

/** `tie` is both good, or a tie of no stated kind. */
export type Winner = 'a' | 'b' | 'tie' | 'bad';
export type Side = 'a' | 'b';
export const SIDES: readonly Side[] = ['a', 'b'];
export type JudgeKind = 'person' | 'model';

/** A span of an answer that a person marked as wrong. */
export interface Fault {
  side: Side;
  text: string;
}

/** Sides are always the battle's own, whichever way round it was shown. */
export interface Vote {
  /** The same in every file that the vote is copied to. */
  uid: string;
  judge: string;
  kind: JudgeKind;
  /** Null where a judge's reply could not be read. */
  winner: Winner | null;
  /** B was shown first. */
  swapped: boolean;
  blind: boolean;
  undone: boolean;
  /** Milliseconds since 1970; 0 where a file does not say. */
  time: number;
  detail: VoteDetail;
}

export interface VoteDetail {
  seconds?: number;
  /** By the name of the study's criterion or scale. */
  criteria?: Record<string, Winner>;
  scales?: Record<string, Partial<Record<Side, number>> & { points: number }>;
  note?: string;
  faults?: Fault[];
  /** The vote did not itself show the names. Without this, a person is taken to have seen them on voting. */
  namesHeld?: boolean;
  /** A model judge's whole reply, and its sections as written. */
  response?: string;
  sections?: Record<string, string>;
}

/** From 1 to 5 on each criterion, and `Overall`. */
export type Difficulty = Partial<Record<Criterion | 'Overall', number>>;

/**
 * `draft` was begun by a person, or sent back to the examiner. `not-harder` was rated no higher than the old question.
 * `unread` is an examiner's reply that held no question or no rating.
 */
export const EVOLUTION_STATUSES = ['draft', 'proposed', 'not-harder', 'unread', 'accepted', 'rejected'] as const;
export type EvolutionStatus = (typeof EVOLUTION_STATUSES)[number];

export const isDecided = (status?: EvolutionStatus | null): boolean => status === 'accepted' || status === 'rejected';

/** Each answer's faults and weaknesses, one to a line. */
export type Critique = Record<'faults' | 'weaknesses', Record<Side, string>>;

export interface Evolution extends Critique {
  status: EvolutionStatus;
  /** The examiner model; null for work done by hand. */
  examiner: string | null;
  question: string;
  /** The examiner's wording, where a person has changed it. */
  proposed?: string;
  difficulty?: { old: Difficulty; new: Difficulty };
  response?: string;
  /** The lines that people wrote or marked. The examiner is given them, and they stay beside its own. */
  given?: Critique;
  /** Questions that a later proposal replaced. */
  earlier?: string[];
  /** Questions whose acceptance was undone. A merge does not bring their battles back. */
  withdrawn?: string[];
  /** Who accepted or rejected it, and the status that an undo restores. */
  decision?: { by?: string; from: EvolutionStatus };
}

/** A person was shown that this model wrote its answer to a question. */
export interface ShownAuthor {
  person: string;
  model: string;
  time: number;
}

export interface ArenaQuestion {
  videoId: string;
  qid: string;
  persona: string;
  question: string;
  /** How many times it has been evolved. */
  round: number;
}

/** A battle with all that belongs to it, as files hold it. */
export interface BattleRecord extends ArenaQuestion {
  uid?: string;
  /** The battle that this one was evolved from. */
  parent?: string;
  models: Record<Side, string>;
  answers: Record<Side, string | null>;
  /** The sides whose answers ended at the token limit. */
  cutOff?: Side[];
  shown?: ShownAuthor[];
  length?: number;
  topic?: string;
  votes: Vote[];
  evolution?: Evolution;
  /** The source's unknown fields, which survive export. */
  extra: Record<string, unknown>;
}

/** Asks which answer is better in one respect. */
export interface StudyCriterion {
  name: string;
  about?: string;
}

/** Asks for a rating of each answer, from 1 to `points`. */
export interface Scale extends StudyCriterion {
  points: number;
}

export interface Study {
  /** Markdown, shown before the first battle. */
  instructions: string;
  criteria: StudyCriterion[];
  scales: Scale[];
  /** A vote needs every criterion and scale. */
  required: boolean;
  /** About one attention check in this many battles; 0 for none. */
  checkEvery: number;
}

/** What an arena holds apart from its battles. */
export interface ArenaContents {
  videos: { name: string; length?: number; topic?: string }[];
  questions: (ArenaQuestion & { author: string | null })[];
  study?: Study;
}

export interface Cue {
  start: number;
  /** Null runs to the end of the video. */
  end: number | null;
  text: string;
}

export const otherSide = (side: Side): Side => (side === 'a' ? 'b' : 'a');

/** Between the sides as shown and the battle's own, in either direction. */
export function turned<W extends Winner | null>(winner: W, swapped: boolean): W {
  return swapped && (winner === 'a' || winner === 'b') ? (otherSide(winner) as W) : winner;
}
