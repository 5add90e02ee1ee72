// What the user says about a file that does not settle how it is to be read.

export const ANSWER_FORMS = ['letter', 'index0', 'index1', 'text', 'number', 'spans', 'box'] as const;
export type AnswerForm = (typeof ANSWER_FORMS)[number];

export const ANSWER_MEANINGS: Record<AnswerForm, string> = {
  letter: "an option's letter",
  index0: 'a position from 0',
  index1: 'a position from 1',
  text: "an option's text",
  number: 'a number',
  spans: 'a list of time spans',
  box: 'a box',
};

export const MAPPED_FIELDS = [
  'id',
  'media',
  'question',
  'options',
  'answer',
  'start',
  'end',
  'tags',
  'group',
  'subtitles',
  'evidence',
] as const;
export type MappedField = (typeof MAPPED_FIELDS)[number];

/** By the Encoding Standard's names and aliases, as in browsers. */
export function isEncoding(name: string): boolean {
  try {
    return Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

export const NAME_AN_ENCODING = 'Name an encoding such as windows-1252, windows-1250, shift_jis, gbk or utf-16le.';

/** The file that a refusal is about, and the choice that it asks for. A refusal may be an error, a finding or a warning. */
export function choiceAskedBy(message: string): { path: string; choice: 'encoding' | 'answerIs' } | undefined {
  const [, path, flag] = /^(.+?), (?:line|row) \d+: .* --(encoding|answer-is) /s.exec(message) ?? [];
  return path ? { path, choice: flag === 'encoding' ? 'encoding' : 'answerIs' } : undefined;
}
