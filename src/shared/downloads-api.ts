// The catalogue of benchmarks, and their downloads.
import { z } from 'zod';
import type { About } from './benchmark-source';
import type { DownloadPlan } from './downloads';
import type { Finding } from './items';
import { command, query } from './method';
import { runRequestSchema, selectionSchema } from './requests';

const text = z.string().min(1);
const { download, gaze } = runRequestSchema.shape;
/** Question files of up to this many bytes are fetched without asking. */
const upTo = z.number().nonnegative().optional();

export const downloadMethods = {
  'benchmarks.list': query(['datasets', 'arena'], z.object({})),
  'downloads.info': query(['datasets', 'models'], z.object({})),
  /** Fetches and imports a benchmark's questions, unless that has been done. */
  'downloads.questions': command(['datasets', 'arena'], z.object({ benchmark: text, download, upTo }), {
    task: 'download',
  }),
  /** Fetches the question files at a hub or web address, and gives the path to import. */
  'downloads.address': command(['datasets'], z.object({ address: text, table: text.optional(), download, upTo }), {
    task: 'download',
  }),
  /** Fetches the media that the chosen items lack, or that the one with the id `item` does. */
  'downloads.media': command(
    ['datasets', 'arena'],
    selectionSchema.extend({ dataset: text, item: text.optional(), gaze, download }),
    {
      task: 'download',
    },
  ),
  /** Deletes a download's files. Its dataset and runs stay. */
  'downloads.free': command(['datasets', 'arena'], z.object({ id: text })),
  'downloads.setToken': command(
    ['models'],
    z.object({ token: z.string().trim().min(1).nullable(), keep: z.boolean() }),
  ),
};

export interface BenchmarkRow extends About {
  id: string;
  title: string;
  /** The page of its first repository. Null where it cannot be downloaded. */
  source: string | null;
  /** Where its terms are accepted, if it is gated. */
  terms: string | null;
  /** The dataset or arena that was made of its download. */
  dataset: string | null;
  kind: 'dataset' | 'arena';
  /** It is no part of the catalogue, but came from an address or a benchmark file of the user's. */
  own?: boolean;
  /** On disk. */
  bytes: number;
  /** How many of that dataset's videos and pictures are on disk, and how many it has. */
  media: { here: number; total: number } | null;
  /** The commit in use, by repository. */
  revisions: Record<string, string>;
}

export interface DownloadOutputs {
  'benchmarks.list': BenchmarkRow[];
  'downloads.info': {
    folder: string;
    /** Null where the system does not say. */
    free: number | null;
    token: 'typed' | 'kept' | 'environment' | 'file' | null;
    /** Why a token cannot be kept between launches. */
    cannotKeepKeys: string | null;
  };
  'downloads.questions': { dataset: string; kind: BenchmarkRow['kind']; findings: Finding[] };
  'downloads.address': { path: string };
  /** What was fetched. */
  'downloads.media': Pick<DownloadPlan, 'files' | 'bytes' | 'warnings'> & { items: number; missing: number };
  'downloads.free': { bytes: number };
  'downloads.setToken': null;
}
