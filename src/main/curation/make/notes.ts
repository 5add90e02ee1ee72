import type { Store } from '../../store/store';

/** One video or picture of one dataset. */
export interface MediumRef {
  store: Store;
  datasetId: number;
  media: string;
}

export function readNote<T>({ store, datasetId, media }: MediumRef, kind: string): T | undefined {
  return store.notes.get(datasetId, media, kind);
}

export function writeNote({ store, datasetId, media }: MediumRef, kind: string, data: unknown): void {
  store.notes.set(datasetId, media, kind, data);
}
