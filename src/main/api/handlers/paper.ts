import { offeredItems } from '../../eval/paper/items';
import { saveTable, scoreGrid } from '../../eval/paper/table';
import type { Handlers } from './types';

/** Loaded on first use, with its font and PDF libraries. */
const figures = () => import('../../eval/paper/figure');

export const paperHandlers: Handlers<'paper.'> = {
  'paper.items': (input, open) => offeredItems(open(), input),
  'paper.figure': async (input, open) => {
    const { content, ...facts } = await (await figures()).drawFigure(open(), input, input.format);
    return { ...facts, base64: content.toString('base64') };
  },
  'paper.saveFigure': async (input, open) => (await figures()).saveFigure(open(), input),
  'paper.table': (input, open) => scoreGrid(open(), input),
  'paper.saveTable': (input, open) => saveTable(open(), input),
};
