// What the user says about a file that does not settle how it is to be read.

export const ANSWER_FORMS = ['letter', 'index0', 'index1', 'text', 'number', 'spans', 'box'] as const;
export type AnswerForm = (typeof ANSWER_FORMS)[number];

/** `auto` takes back an earlier choice. */
export const ANSWER_CHOICES = [...ANSWER_FORMS, 'auto'] as const;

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

/** A column's name in braces, as in `{video}.mp4`. */
export const PLACEHOLDER = /\{([^{}]+)\}/g;

export const isTemplate = (source: string): boolean => /\{[^{}]+\}/.test(source);

/** The columns that a mapping's entries read. */
export const columnsIn = (...entries: (string | string[] | null | undefined)[]): string[] =>
  entries
    .flatMap((entry) => entry ?? [])
    .flatMap((source) =>
      isTemplate(source) ? [...source.matchAll(PLACEHOLDER)].map(([, name]) => name as string) : source,
    );

/** By the Encoding Standard's names and aliases, as in browsers. */
export function isEncoding(name: string): boolean {
  try {
    return Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

export const NAME_AN_ENCODING = 'Name an encoding such as windows-1252, windows-1250, shift_jis, gbk or utf-16le.';
