// What an edit may change in an item that came from a table.

import type { FieldName } from '../../../shared/curation/edit';
import type { Item } from '../../../shared/items';
import { isTargetKind } from '../../../shared/targets';
import type { EditFormat } from '../format';

/** Where the key is a box, that is the place of the answer. */
const timesOf = ({ media, kind }: Item): FieldName[] =>
  media.kind === 'video' ? ['start', 'end'] : kind === 'box' ? [] : ['target'];

const answerLists = (item: Item): FieldName[] =>
  (['alsoRight', 'alwaysWrong'] as const).filter((name) => item.kind === 'open' || item[name]);

export const tableEdits: EditFormat = {
  fields: (item) => [
    ...(isTargetKind(item.kind) ? [] : (['options'] as const)),
    ...timesOf(item),
    ...answerLists(item),
    // Where there are facets, the tags follow from them.
    ...(item.facets ? [] : (['tags'] as const)),
  ],
  kindFromKey: true,
};
