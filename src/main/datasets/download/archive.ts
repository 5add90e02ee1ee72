// What zips, tars and loose files have in common.
import type { RemoteFile } from './remote-file';
import type { Staging } from './staging';

export interface Member {
  /** With `/` between folders. It is only ever compared with wanted names, or joined to a folder by `inside`. */
  name: string;
  size: number;
  /** The bytes that pass over the network for it. */
  transfer: number;
  /** The same for members whose content is known to be the same. */
  content?: string;
  save(path: string): Promise<void>;
}

/** Takes the wanted members of an archive as they are found. */
export interface Search {
  wants(name: string): boolean;
  isDone(): boolean;
  /** For a member that can be saved at any time. */
  queue(member: Member): void;
  /** For one that must be saved before the next can be read. Gives the paths that it was saved at. */
  saveNow(member: Member): Promise<string[]>;
}

export interface Archive {
  size: number;
  /**
   * The members that are known without reading through it. Where there may be others, `rest` says how they are reached,
   * and `names` lists them if it has been read to its end before.
   */
  list(): Promise<{ members: Member[]; rest?: 'by-range' | 'whole'; names?: string[] }>;
  search?(search: Search): Promise<void>;
}

export const isDebris = (name: string): boolean => /(?:^|\/)(?:__MACOSX\/|\._)|\/$/.test(name);

export const looseMember = (file: RemoteFile, staging: Staging): Member => ({
  name: file.listed.path,
  size: file.listed.size,
  transfer: file.local ? 0 : file.listed.size,
  content: file.listed.hash,
  save: (path) => staging.saveWhole(file, path),
});
