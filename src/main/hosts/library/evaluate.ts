// What `evaluate()` does, in the process that it starts.

import type * as Library from '../../../../library';
import { AppError } from '../../../shared/errors';
import { mappingSchema } from '../../../shared/files-api';
import { MAPPED_FIELDS } from '../../../shared/read-options';
import { type RunRequest, runRequestSchema, templatesSchema } from '../../../shared/requests';
import { reportSheet, toSheet } from '../../../shared/stats/sheet';
import { templatesOf } from '../../../shared/templates';
import { Core } from '../../api/core';
import { benchmarkOptionFields, datasetFor, givenOptions, logUntil, templateIn } from '../../api/evaluation';
import { withReadOptions } from '../../formats/read-options';

const OWN_OPTIONS = [
  'workspace',
  'config',
  'judgeModel',
  'videos',
  'benchmark',
  'encoding',
  'answerIs',
  'map',
  'force',
  'logDir',
  'prompt',
  'signal',
  'onSample',
];

/** A misspelt option must not start a run that was not meant. */
function checkOptions(options: Library.EvaluateOptions): void {
  const known = [
    ...Object.keys(runRequestSchema.shape),
    ...OWN_OPTIONS,
    ...benchmarkOptionFields().map(({ name }) => name),
  ].sort();
  const [unknown] = Object.entries(options).find(([name, value]) => value !== undefined && !known.includes(name)) ?? [];
  if (unknown !== undefined)
    throw new AppError('input', `evaluate() has no option "${unknown}". Its options are: ${known.join(', ')}.`);
}

function templateOf({ prompt, template }: Library.EvaluateOptions): RunRequest['template'] {
  if (prompt === undefined) return template;
  if (template !== undefined) throw new AppError('input', 'Give evaluate() prompt or template, not both.');
  const { data, error } = templatesSchema.safeParse(prompt);
  if (error) throw new AppError('input', "prompt is a file's path, or a path for each task or kind of question.");
  return Object.fromEntries(Object.entries(templatesOf(data)).map(([scope, path]) => [scope, templateIn(path)]));
}

async function evaluateIn({ call }: Core, options: Library.EvaluateOptions): Promise<Library.Evaluation> {
  const { logDir, signal, onSample, judgeModel, judge = judgeModel } = options;
  const dataset = await datasetFor(call, options.dataset, options);
  const request = {
    ...options,
    options: givenOptions(options),
    template: templateOf(options),
    judge,
    dataset: dataset.name,
  };
  const plan = await call('runs.plan', request);
  const warnings = [...[...dataset.findings, ...plan.findings].map(({ message }) => message), ...plan.warnings];
  if (options.dryRun || (options.limit === 0 && !options.indices)) {
    const sheet = toSheet(dataset.benchmark, options.reader ?? 'robust', []);
    return { ...sheet, run: null, items: [], estimate: plan.estimate, warnings };
  }

  signal?.throwIfAborted();
  const { id: run, after } = await call('runs.start', request);
  const folder =
    logDir === undefined ? undefined : (await call('logs.open', { run, out: logDir, force: options.force })).folder;
  const pause = () => void call('runs.pause', { run });
  if (signal?.aborted) pause();
  signal?.addEventListener('abort', pause);
  const ended = call('runs.wait', { run }).finally(() => signal?.removeEventListener('abort', pause));
  if (folder || onSample)
    await logUntil(call, run, ended, { folder, onSample, onWarning: (message) => warnings.push(message) });
  const { name, status, error } = await ended;
  if (status !== 'done') {
    signal?.throwIfAborted();
    throw new AppError('model', `The run "${name}" is ${status}. ${error ?? 'The same call again continues it.'}`);
  }
  const report = await call('runs.report', { run, after });
  return {
    ...reportSheet(report),
    run: name,
    items: report.items,
    warnings: [...warnings, ...report.warnings],
  };
}

export const evaluate: typeof Library.evaluate = async (options) => {
  checkOptions(options);
  const core = new Core(options);
  try {
    const { encoding, answerIs } = options;
    const { data: map, error } = mappingSchema.optional().safeParse(options.map);
    if (error) throw new AppError('input', `Each key of map must be one of: ${MAPPED_FIELDS.join(', ')}.`);
    return await withReadOptions({ encoding, answerIs, map }, () => evaluateIn(core, options));
  } finally {
    await core.close();
  }
};
