// What a video shows for each aspect, kept as its entry of TempCompass's meta_info.json.

import type { Outputs } from '../../../../shared/api';
import { ASPECTS } from '../../../../shared/benchmarks/tempcompass';
import type { AspectRecord } from '../../../../shared/benchmarks/tempcompass-schemas';
import { AppError } from '../../../../shared/errors';
import { videosOf } from '../../../curation/make/media';
import { type MediumRef, readNote, writeNote } from '../../../curation/make/notes';
import type { Services } from '../../../eval/services';
import { fieldsOf, isObject, type JsonObject } from '../../../formats/json';
import type { SourceFile } from '../../../formats/source';
import type { Dataset, MediaFile } from '../../../store/datasets';

const textOr = (value: unknown): string | undefined => (typeof value === 'string' && value.trim()) || undefined;

export const videoId = ({ name }: MediaFile): string => name.replace(/\.mp4$/i, '');
export const entryOf = (file: MediaFile | undefined): JsonObject => fieldsOf(JSON.parse(file?.info.record ?? '{}'));

export function recordsIn(entry: unknown): AspectRecord[] {
  return ASPECTS.flatMap((aspect) => {
    const dimension = fieldsOf(fieldsOf(fieldsOf(entry).eval_dim)[aspect]);
    const value = textOr(aspect === 'order' ? dimension.event1 : dimension[aspect]);
    const subject = textOr(dimension.subject) ?? 'entire video';
    return value === undefined
      ? []
      : { aspect, type: textOr(dimension.type), subject, value, after: textOr(dimension.event2) };
  });
}

export const recordsOf = (file: MediaFile): AspectRecord[] => recordsIn(entryOf(file));

export const recordNotes = (medium: MediumRef) => ({
  records: recordsIn(entryOf(medium.store.datasets.mediaNamed(medium.datasetId, medium.media))),
  recordsBy: readNote<string | null>(medium, 'records by') ?? null,
});

/** Replaces the video's records, keeping whatever else its entry holds. With no `model`, a person wrote them. */
export function saveRecords(medium: MediumRef, records: AspectRecord[], model: string | null = null): void {
  const { store, datasetId, media } = medium;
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
    writeNote(medium, 'records by', model);
  });
}

export async function importRecords(
  { store }: Services,
  dataset: Dataset,
  file: SourceFile,
): Promise<Outputs['make.import']> {
  const content = file.json();
  const found = videosOf(store, dataset, undefined)
    .map((video) => ({ video, records: recordsIn(isObject(content) && content[videoId(video)]) }))
    .filter(({ records }) => records.length > 0);
  if (found.length === 0)
    throw new AppError(
      'input',
      `${file.path} has no <id>.eval_dim record for any video of "${dataset.name}". Give TempCompass's meta_info.json, and add the videos first.`,
    );
  store.db.write(() => {
    for (const { video, records } of found) {
      const otherAspects = recordsOf(video).filter(({ aspect }) => !records.some((record) => record.aspect === aspect));
      saveRecords({ store, datasetId: dataset.id, media: video.name }, [...otherAspects, ...records]);
    }
  });
  return {
    kind: 'records',
    rows: found.flatMap(({ records }) => records).length,
    videos: found.length,
    faults: [...file.doubts],
  };
}
