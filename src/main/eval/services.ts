import type { Downloads } from '../datasets/download/downloads';
import type { BatchWatch } from '../engine/batch/watch';
import type { Engine } from '../engine/engine';
import type { WorkspaceServices } from '../workspace/services';
import type { Gradebook } from './gradebook';

/** An open workspace, as the features see it. */
export interface Services extends WorkspaceServices {
  engine: Engine;
  batches: BatchWatch;
  gradebook: Gradebook;
  downloads: Downloads;
}
