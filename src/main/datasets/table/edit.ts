// What an edit may change in an item that came from a table.

import type { FieldName } from '../../../shared/curation/edit';
import type { Item } from '../../../shared/items';
import { isTargetKind } from '../../../shared/targets';
import type { EditFormat } from '../format';

const timesOf = ({ media }: Item): FieldName[] => (media.kind === 'video' ? ['start', 'end'] : ['target']);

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
