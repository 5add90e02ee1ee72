import { furtherMedia, type Item, type ItemMedia, type MediaIds } from '../../shared/items';
import type { Store } from '../store/store';

export function mediaIdsOf({ datasets }: Store, datasetId: number, item: Item): MediaIds {
  const idOf = ({ name }: ItemMedia) => datasets.mediaNamed(datasetId, name)?.id ?? 0;
  return { mediaId: idOf(item.media), moreMediaIds: furtherMedia(item).map(idOf) };
}
