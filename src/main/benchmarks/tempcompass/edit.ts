import type { Item } from '../../../shared/items';
import { bareQuestion, splitOptions } from '../../../shared/items';
import { normalised } from '../../../shared/reading/words';
import type { EditFormat } from '../../datasets/format';

export const editFormat: EditFormat = {
  fields: (item) => (item.kind === 'choice' ? ['options'] : []),
  keyAsLine: true,
  follow(item, before) {
    if (item.kind === 'yes-no' && item.conflict)
      return { ...item, conflict: { ...item.conflict, match: `${item.groups[0]}/${normalised(item.question)}` } };
    if (item.check === undefined || item.key === null) return item;
    // A caption's answer is lettered as the candidate fact that holds it.
    const { key } = item;
    const fact = splitOptions(item.question).options.find(({ text }) => text.includes(`'${key}'`));
    const label = fact?.label ?? /^([A-Z])\./.exec(before.source.answer)?.[1];
    if (!label || (!fact && key === before.key)) return item;
    return { ...item, source: { ...item.source, answer: `${label}. ${key}` } };
  },
  link(other, edited, _reword, peers) {
    const sameAspect = (item: Item) => item.groups[0] === edited.groups[0];
    const first = peers.find((item) => item.task === 'multi-choice' && sameAspect(item));
    const isGradedByIt = first?.id === edited.id && other.check !== undefined && sameAspect(other);
    return isGradedByIt ? { ...other, check: bareQuestion(edited) } : other;
  },
};
