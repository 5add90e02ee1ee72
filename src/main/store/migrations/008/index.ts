// Format 8, a file for each subject. They run in this order, as one transaction.

import { contestants } from './contestants';
import { experiments } from './experiments';
import { hiddenSplits } from './hidden-splits';
import { packs } from './packs';
import { transfer } from './transfer';

export const format8 = [transfer, packs, contestants, experiments, hiddenSplits].join('');
