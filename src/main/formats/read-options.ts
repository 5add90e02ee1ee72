// The user's choices for reading files. They hold for all that a call goes on to do, so no reader passes them along.
import { AsyncLocalStorage } from 'node:async_hooks';
import { resolve, sep } from 'node:path';
import type { TableChoices } from '../../shared/files-api';
import type { AnswerForm } from '../../shared/read-options';
import { decodeText } from './text';

/** What a workspace remembers of earlier choices. */
export interface ChoiceMemory {
  encodingOf(path: string, bytes: Uint8Array): string | undefined;
  saveEncoding(bytes: Uint8Array, encoding: string): void;
}

export interface ReadOptions extends TableChoices {
  encoding?: string;
  /** What the user said that the answers are, when the table was last imported. */
  earlierAnswerIs?: AnswerForm;
  /** The files, folders and zips that `encoding` is for. It never reaches the config, prompts or logs. */
  dataPaths?: string[];
  /** By absolute path. These come before `encoding`. */
  fileEncodings?: Map<string, string>;
  /** Undefined for a call that has opened no workspace. */
  memory?: () => ChoiceMemory | undefined;
}

const current = new AsyncLocalStorage<ReadOptions>();

export const readOptions = (): ReadOptions => current.getStore() ?? {};

/** `options` are added to those already in force. */
export const withReadOptions = <T>(options: ReadOptions, work: () => T): T =>
  current.run({ ...readOptions(), ...options }, work);

/** Whether these bytes are refused unless an encoding is named. */
export function needsEncoding(bytes: Uint8Array, path: string): boolean {
  try {
    decodeText(bytes, path);
    return false;
  } catch {
    return true;
  }
}

/** A file's text, in the encoding that the user names now, or named earlier for the same bytes. */
export function readText(bytes: Uint8Array, path: string): string {
  const { encoding, dataPaths = [], fileEncodings, memory } = readOptions();
  const file = resolve(path);
  const isData = dataPaths.some((path) => (file + sep).startsWith(resolve(path) + sep));
  const named = fileEncodings?.get(file) ?? (isData ? encoding : undefined);
  const flag = isData ? '--encoding NAME, or --encoding FILE=NAME for this file alone' : '--encoding FILE=NAME';
  const text = decodeText(bytes, path, named ?? memory?.()?.encodingOf(file, bytes), flag);
  if (named && needsEncoding(bytes, path)) memory?.()?.saveEncoding(bytes, named);
  return text;
}

/** The choices that a call's input makes. One that it leaves out stays as it is. */
export const choicesOf = ({ map, answerIs }: TableChoices): TableChoices => ({
  ...(map && { map }),
  ...(answerIs && { answerIs }),
});
