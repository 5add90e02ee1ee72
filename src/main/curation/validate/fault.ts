import type { Fault } from '../../../shared/curation/findings';
import type { Item } from '../../../shared/items';
import { clip } from '../../../shared/text';

type Report = (item: Item | null, rule: string, message: string, more?: Pick<Fault, 'fix' | 'other'>) => Fault;

const reporter =
  (severity: Fault['severity']): Report =>
  (item, rule, message, more) => ({ item: item?.id ?? null, rule, severity, message, ...more });

export const error = reporter('error');
export const warning = reporter('warning');

/** Texts are compared without regard to case or spacing. Punctuation counts, or `-1` would repeat `1`. */
export const plain = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\s+/g, '');

/** For a message, which is one short line. */
export const quoted = (text: string): string => clip(text.replace(/\s+/g, ' '), 80);
