import { saveTable, scoreGrid } from '../../eval/paper/table';
import type { Handlers } from './types';

export const paperHandlers: Handlers<'paper.'> = {
  'paper.table': (input, open) => scoreGrid(open(), input),
  'paper.saveTable': (input, open) => saveTable(open(), input),
};
