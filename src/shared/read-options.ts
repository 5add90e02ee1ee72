// What the user says about a file that does not settle how it is to be read.
import { z } from 'zod';

export const ANSWER_FORMS = ['letter', 'index0', 'index1', 'text'] as const;
export type AnswerForm = (typeof ANSWER_FORMS)[number];

/** By the Encoding Standard's names and aliases, as in browsers. */
export function isEncoding(name: string): boolean {
  try {
    return Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

export const NAME_AN_ENCODING = 'Name an encoding such as windows-1252, windows-1250, shift_jis, gbk or utf-16le.';

const choices = z.object({
  encoding: z.string().refine(isEncoding, NAME_AN_ENCODING).optional(),
  answerIs: z.enum(ANSWER_FORMS).optional(),
});
export type ReadChoices = z.infer<typeof choices>;

const file = z.object({ path: z.string().min(1) });

export const fileInputs = {
  'files.choices': file,
  'files.sample': file,
  'files.choose': file.extend(choices.shape),
};

export interface FileOutputs {
  /** What the workspace remembers about the file. */
  'files.choices': ReadChoices;
  /** Bytes from around the first one that is not ASCII, to preview in each encoding. */
  'files.sample': number[];
  'files.choose': null;
}

/** The file that a refusal is about, and the choice that it asks for. A refusal may be an error, a finding or a warning. */
export function choiceAskedBy(message: string): { path: string; choice: keyof ReadChoices } | undefined {
  const [, path, flag] = /^(.+?), (?:line|row) \d+: .* --(encoding|answer-is) /s.exec(message) ?? [];
  return path ? { path, choice: flag === 'encoding' ? 'encoding' : 'answerIs' } : undefined;
}
