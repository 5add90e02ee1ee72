// A benchmark's own options. Its one schema gives the flags, the form's controls and the run's settings.
import { z } from 'zod';
import type { BenchmarkTraits, OptionField } from '../../shared/datasets';
import { AppError } from '../../shared/errors';
import type { BenchmarkOptions } from '../../shared/requests';
import type { Benchmark } from './benchmark';

export function optionFieldsOf({ options }: Benchmark): OptionField[] {
  return Object.entries(options ? (z.toJSONSchema(options).properties ?? {}) : {}).map(([name, field]) => {
    const { enum: choices, ...rest } = field as Omit<OptionField, 'name'> & { enum?: string[] };
    return { name, choices, ...rest };
  });
}

export const traitsOf = (benchmark: Benchmark): BenchmarkTraits => ({
  options: optionFieldsOf(benchmark),
  searches: benchmark.solver.tools !== undefined,
  hasOfficialRule: benchmark.officialScorer !== undefined,
  groupTitle: benchmark.groupTitle,
});

/** Those that the benchmark has and that are not at their defaults, so that equal requests are one run. */
export function settleOptions(benchmark: Benchmark, given: BenchmarkOptions = {}): BenchmarkOptions | undefined {
  const { data = {}, error } = benchmark.options?.safeParse(given) ?? {};
  const [issue] = error?.issues ?? [];
  if (issue)
    throw new AppError(
      'input',
      `${benchmark.title} cannot take that value for "${issue.path.join('.')}". ${issue.message}.`,
    );
  const chosen = optionFieldsOf(benchmark).filter((field) => data[field.name] !== field.default);
  return chosen.length
    ? (Object.fromEntries(chosen.map(({ name }) => [name, data[name]])) as BenchmarkOptions)
    : undefined;
}
