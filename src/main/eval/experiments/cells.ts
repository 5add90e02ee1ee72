// From an experiment to its cells, each with the run that it stands for.
import { AppError, toResult } from '../../../shared/errors';
import type { Axis, CellSettings, Experiment } from '../../../shared/experiments/api';
import { cellName, valueText } from '../../../shared/experiments/text';
import type { Cell } from '../../../shared/experiments/types';
import type { RunRequest } from '../../../shared/requests';
import { count } from '../../../shared/text';
import { checkBudget } from '../../engine/budget';
import { refreshModels } from '../resolve';
import { evaluation } from '../runner';
import type { Services } from '../services';
import { checkDecidable } from './decide';

/** More than any paper's table, and few enough that a slip such as a long list of seeds is caught before it is planned. */
const MOST_CELLS = 500;

export type Answers = Pick<RunRequest, 'sameModel' | 'download' | 'dryRun'>;
export type ResolvedCell = ReturnType<typeof evaluation> & { cell: Cell };

const defined = (settings: object) => Object.entries(settings).filter(([, value]) => value !== undefined);

function merged(layers: CellSettings[]): CellSettings {
  const options = layers.flatMap((layer) => defined(layer.options ?? {}));
  return { ...Object.fromEntries(layers.flatMap(defined)), options: Object.fromEntries(options) };
}

function combinations([axis, ...others]: Axis[]): { values: Cell['values']; layers: CellSettings[] }[] {
  if (!axis) return [{ values: {}, layers: [] }];
  const inner = combinations(others);
  return axis.values.flatMap(({ value, settings }) =>
    inner.map(({ values, layers }) => ({ values: { [axis.name]: value, ...values }, layers: [settings, ...layers] })),
  );
}

/** By model, then by setting, then by dataset: the order of the table's rows and columns. */
export function cellsOf({
  name,
  datasets,
  models,
  settings = {},
  axes = [],
  budget,
  untilDecided,
}: Experiment): Cell[] {
  const twice = axes.find((axis, index) => axes.findIndex((other) => other.name === axis.name) < index);
  if (twice) throw new AppError('input', `"${twice.name}" is varied twice. Give all of its values at once.`);
  const size = axes.reduce((product, { values }) => product * values.length, datasets.length * models.length);
  if (size > MOST_CELLS)
    throw new AppError(
      'input',
      `That makes ${count(size, 'run')}, and an experiment can have ${MOST_CELLS}. Split it.`,
    );
  return models.flatMap(({ model, ...ofModel }) => {
    const shared = settings.label && (models.length > 1 ? `${settings.label}: ${model}` : settings.label);
    return combinations(axes).flatMap(({ values, layers }) =>
      datasets.map(({ dataset, ...ofDataset }) => ({
        ...{ dataset, values, untilDecided },
        title: ofModel.label || shared || model,
        isNamed: name !== undefined,
        request: { ...merged([settings, ofDataset, ofModel, ...layers]), model, budget },
      })),
    );
  });
}

/** Says which cell a fault is in, unless they all have it. */
function evaluations(services: Services, cells: Cell[], answers: Answers): ResolvedCell[] {
  const faults: { cell: Cell; error: AppError }[] = [];
  const resolved = cells.flatMap((cell) => {
    try {
      return { ...evaluation(services, { ...cell.request, ...answers, dataset: cell.dataset }), cell };
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      faults.push({ cell, error });
      return [];
    }
  });
  const [first] = faults;
  if (!first) return resolved;
  if (resolved.length > 0) first.error.message = `${cellName(first.cell)}: ${first.error.message}`;
  throw first.error;
}

function checkDistinct(all: Cell[], kept: Cell[]): void {
  const valuesIn = (cells: Cell[]) =>
    cells.flatMap(({ values }) => Object.entries(values).map(([name, value]) => valueText(name, value)));
  const used = new Set(valuesIn(kept));
  const idle = valuesIn(all).find((value) => !used.has(value));
  if (idle !== undefined)
    throw new AppError(
      'input',
      `With "${idle}", the models are asked just what they are asked with another value, so it has no runs of its own. Leave it out.`,
    );
  const [name] = [...Map.groupBy(kept, cellName)].find(([, namesakes]) => namesakes.length > 1) ?? [];
  if (name !== undefined)
    throw new AppError(
      'input',
      `Two runs would both be "${name}" in the table. List each dataset once, and give each model and each value a name of its own.`,
    );
}

/** Refuses a faulty experiment before anything is bought. Cells that are one run become one cell. */
export async function resolveCells(services: Services, cells: Cell[], answers: Answers): Promise<ResolvedCell[]> {
  const { models } = services;
  // A model that cannot be reached fails its own cells, when they are opened.
  for (const [, [cell]] of Map.groupBy(cells, ({ request }) => JSON.stringify([request.model, request.judge])))
    if (cell) await toResult(() => refreshModels(services, { ...cell.request, ...answers, dataset: cell.dataset }));
  const named = cells.map(({ request }) => request.model).filter((name) => name && models.has(name));
  checkBudget(models, cells[0]?.request.budget, named);
  const byRun = Map.groupBy(evaluations(services, cells, answers), ({ resolved }) => resolved.identity);
  const kept = [...byRun.values()].map(([first]) => first as ResolvedCell);
  checkDistinct(
    cells,
    kept.map(({ cell }) => cell),
  );
  if (cells[0]?.untilDecided) checkDecidable(kept);
  return kept;
}
