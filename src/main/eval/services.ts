import type { Downloads } from '../datasets/download/downloads';
import type { Engine } from '../engine/engine';
import type { WorkspaceServices } from '../workspace/services';
import type { Gradebook } from './gradebook';

/** An open workspace, as the features see it. */
export interface Services extends WorkspaceServices {
  engine: Engine;
  gradebook: Gradebook;
  downloads: Downloads;
}
