// What is said of a download before it starts and while it goes on.
import { count, fileSize } from './text';

export interface DownloadPlan {
  files: number;
  /** The room that they take on disk. */
  bytes: number;
  /** `bytes` is an average, as the files lie in an archive whose contents are not known yet. */
  isEstimate: boolean;
  /** The most that passes over the network. */
  transfer: number;
  /** Null where the system does not say. */
  free: number | null;
  /** About files that the source does not have. */
  warnings: string[];
}

export interface DownloadProgress {
  files: number;
  totalFiles: number;
  bytes: number;
  /** Seconds left of a wait that the server has asked for. */
  waiting: number;
}

export function downloadText({ files, bytes, isEstimate, transfer, free }: DownloadPlan): string {
  const room = free === null ? '' : `; ${fileSize(free)} of disk is free`;
  const through =
    transfer > 1.5 * bytes + 1e6
      ? ` Their archive cannot be read in parts, so up to ${fileSize(transfer)} will be transferred.`
      : '';
  return `${count(files, 'file')} to download, ${isEstimate ? 'about ' : ''}${fileSize(bytes)}${room}.${through}`;
}

export const downloadProgressText = ({ files, totalFiles, bytes, waiting }: DownloadProgress): string =>
  `${files} of ${count(totalFiles, 'file')} downloaded (${fileSize(bytes)})${waiting ? `, waiting ${waiting} s for the server's rate limit` : ''}`;

/** A hub data set or a web address, as opposed to a path. */
export const isAddress = (given: string): boolean => /^(?:hf:|https?:\/\/)/i.test(given);
