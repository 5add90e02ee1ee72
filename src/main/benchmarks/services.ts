import type { ApiEvent } from '../../shared/api';
import type { MediaService } from '../media/service';
import type { ModelCatalog } from '../models/catalog';
import type { Engine } from '../runs/engine';
import type { Store } from '../store/store';
import type { Gradebook } from './evaluation/gradebook';

/** An open workspace, as the features see it. */
export interface Services {
  store: Store;
  media: MediaService;
  models: ModelCatalog;
  engine: Engine;
  gradebook: Gradebook;
  emit(event: ApiEvent): void;
}
