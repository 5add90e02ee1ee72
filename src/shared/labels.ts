// What a person says of one run's results: stars, notes, failure types and scores set by hand.
export interface FailureType {
  name: string;
  description: string;
}

export const STARTING_TYPES: FailureType[] = [
  { name: 'Perception', description: 'It missed or misread something in the frames.' },
  { name: 'Timing', description: 'It got an order, a direction, a speed or a moment wrong.' },
  { name: 'Counting', description: 'It miscounted objects or events.' },
  { name: 'Reasoning', description: 'It saw the right things and drew the wrong conclusion.' },
  { name: 'Not in the frames', description: 'The frames that it was sent do not show the answer.' },
  { name: 'Answer format', description: 'It refused, was cut off, or gave no clear answer.' },
  { name: 'Bad question', description: 'The key is wrong, or the question has no single answer.' },
];

export const LABEL_FILTERS = ['starred', 'noted', 'by-hand', 'no-type'] as const;

export interface LabelCounts {
  run: number;
  name: string;
  /** Its wrong and unread results. */
  misses: number;
  types: { type: string; person: number; model: number }[];
  /** The models that proposed types. */
  models: string[];
  /** Over the results that have both a person's type and a model's. */
  agreement: { items: number; percent: number; kappa: number | null } | null;
}

/** A label as it stands for the present reply. */
export interface ShownLabel {
  starred: boolean;
  note: string | null;
  type: string | null;
  overrule: 'correct' | 'wrong' | null;
  proposed: { type: string; why: string; model: string } | null;
}
