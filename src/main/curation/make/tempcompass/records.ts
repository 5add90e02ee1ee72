// What a video shows for each aspect, kept as its entry of TempCompass's meta_info.json.
import type { AspectRecord } from '../../../../shared/curation/make-api';
import { ASPECTS } from '../../../../shared/curation/making';
import { AppError } from '../../../../shared/errors';
import { fieldsOf, type JsonObject } from '../../../formats/json';
import type { MediaFile } from '../../../store/datasets';
import { type Place, readNote, writeNote } from '../notes';

const textOr = (value: unknown): string | undefined => (typeof value === 'string' && value.trim()) || undefined;

export const entryOf = (file: MediaFile | undefined): JsonObject => fieldsOf(JSON.parse(file?.info.record ?? '{}'));

export function recordsIn(entry: unknown): AspectRecord[] {
  return ASPECTS.flatMap((aspect) => {
    const own = fieldsOf(fieldsOf(fieldsOf(entry).eval_dim)[aspect]);
    const value = textOr(aspect === 'order' ? own.event1 : own[aspect]);
    const subject = textOr(own.subject) ?? 'entire video';
    return value === undefined ? [] : { aspect, type: textOr(own.type), subject, value, after: textOr(own.event2) };
  });
}

export const recordsOf = (file: MediaFile): AspectRecord[] => recordsIn(entryOf(file));
export const recordsBy = (place: Place): string | null => readNote<string | null>(place, 'records by') ?? null;

/** Replaces the video's records, keeping whatever else its entry holds. With no `model`, a person wrote them. */
export function saveRecords(place: Place, records: AspectRecord[], model: string | null = null): void {
  const { store, datasetId, media } = place;
  if (new Set(records.map(({ aspect }) => aspect)).size < records.length)
    throw new AppError('input', 'A video has one record for each aspect. Remove one of the two.');
  store.db.write(() => {
    const entry = entryOf(store.datasets.mediaNamed(datasetId, media));
    const before = fieldsOf(entry.eval_dim);
    const dimensions = ASPECTS.map((aspect) => {
      const record = records.find((record) => record.aspect === aspect);
      if (!record) return [aspect, null];
      const { subject, value, after, type } = record;
      const said = aspect === 'order' ? { event1: value, event2: after } : { [aspect]: value, type };
      return [aspect, { ...fieldsOf(before[aspect]), subject, ...said }];
    });
    const record = JSON.stringify({ ...entry, eval_dim: { ...before, ...Object.fromEntries(dimensions) } });
    store.datasets.describeMedia(datasetId, media, { record });
    writeNote(place, 'records by', model);
  });
}
