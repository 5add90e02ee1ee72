import type { ApiEvent } from '../../shared/api';
import type { MediaService } from '../media/service';
import type { ModelCatalog } from '../models/catalog';
import type { Store } from '../store/store';

/** An open workspace. `eval/services.ts` adds the engine and the gradebook. */
export interface WorkspaceServices {
  store: Store;
  media: MediaService;
  models: ModelCatalog;
  emit(event: ApiEvent): void;
}
