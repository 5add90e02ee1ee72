import type { SentMedia } from './calls';
import { askedMedia, mediaLabels } from './items';
import type { ResultDetail } from './runs';

export interface Sent {
  record: SentMedia;
  /** Among the item's media. Undefined for a picture that only illustrates the question. */
  index?: number;
  mediaId: number;
  label?: string;
}

/** Which of the item's media each part of the call was. A model that reads videos itself has records of the pictures alone. */
export function sentByMedium({
  item,
  answer,
  mediaId,
  moreMediaIds,
}: Pick<ResultDetail, 'item' | 'answer' | 'mediaId' | 'moreMediaIds'>): Sent[] {
  const [media, labels, ids] = [askedMedia(item), mediaLabels(item), [mediaId, ...moreMediaIds]];
  const indices = [...media.keys()].filter(
    (index) => answer.media.length >= media.length || media[index]?.kind === 'image',
  );
  return answer.media.map((record, position) => {
    const index = indices[position];
    return { record, index, mediaId: ids[index ?? 0] ?? mediaId, label: labels[index ?? -1] };
  });
}
