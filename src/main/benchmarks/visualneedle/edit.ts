import { splitOptions } from '../../../shared/items';
import { normalised } from '../../../shared/reading/words';
import type { EditFormat } from '../../datasets/format';
import { keyLetterOf, metaOf } from './row';

export const editFormat: EditFormat = {
  fields: () => ['target', 'alsoRight', 'alwaysWrong', 'tags'],
  follow(item, before) {
    const letter = keyLetterOf(before);
    if (!letter || (item.key === before.key && item.question === before.question)) return item;
    // A letter that is left pointing at the old answer would still be accepted.
    const right = splitOptions(item.question).options.find(
      ({ text }) => normalised(text) === normalised(item.key ?? ''),
    );
    return { ...item, meta: metaOf(right?.label ?? (item.key === before.key ? letter : undefined)) };
  },
};
