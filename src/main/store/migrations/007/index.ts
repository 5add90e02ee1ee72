// Format 7, a file for each subject. They run in this order, as one transaction.

import { arena } from './arena';
import { batches } from './batches';
import { core } from './core';
import { downloads } from './downloads';
import { items } from './items';
import { labels } from './labels';
import { releases } from './releases';
import { review } from './review';
import { runs } from './runs';
import { sources } from './sources';
import { workloads } from './workloads';

export const format7 = [
  sources,
  runs,
  arena,
  review,
  releases,
  core,
  items,
  workloads,
  downloads,
  batches,
  labels,
].join('');
