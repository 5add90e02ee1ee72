import type { ApiEvent } from '../../shared/api';
import type { Engine } from '../engine/engine';
import type { MediaService } from '../media/service';
import type { ModelCatalog } from '../models/catalog';
import type { Store } from '../store/store';
import type { Gradebook } from './gradebook';

/** An open workspace, as the features see it. */
export interface Services {
  store: Store;
  media: MediaService;
  models: ModelCatalog;
  engine: Engine;
  gradebook: Gradebook;
  emit(event: ApiEvent): void;
}
