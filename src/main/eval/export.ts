import { basename, join, resolve } from 'node:path';
import type { Input, Outputs } from '../../shared/api';
import { AppError } from '../../shared/errors';
import { sampleText } from '../../shared/runs';
import { shownFigures } from '../../shared/stats/metrics';
import { reportSheet } from '../../shared/stats/sheet';
import { formatTable, scoreTable, TABLE_EXTENSIONS, TABLE_FORMATS, tableFormatNamed } from '../../shared/tables';
import { count } from '../../shared/text';
import { hashOf } from '../formats/hash';
import { writeOutputs } from '../formats/outputs';
import { fieldName } from '../formats/records';
import { statOf } from '../formats/source';
import { inside, safeName } from '../formats/write';
import type { ScoredItem } from './benchmark';
import { changeWarnings } from './changed-media';
import { writeBaseline } from './compare/baseline';
import { RESULTS_FILE, SUMMARY_FILE } from './logs/format';
import { resultRecord, runRecord } from './logs/record';
import { RUN_FILE_EXTENSION, runFileText } from './logs/run-file';
import { openLog, updateLog } from './logs/run-log';
import { recordedResults } from './recorded-results';
import { runScores } from './run-views';
import type { Services } from './services';
import { exportsFor } from './submission';

const [LOG, BASELINE] = ['log', 'baseline'];

/** Writes a run as its benchmark's own files (all of them, unless one format is named), or as a score table. */
export async function exportRun(services: Services, input: Input<'runs.export'>): Promise<Outputs['runs.export']> {
  const { store, gradebook } = services;
  const run = store.runs.get(input.run);
  const reader = input.reader ?? run.reader;
  const benchmark = gradebook.benchmark(run);
  await gradebook.prepare(run, reader);
  const { items, rows } = gradebook.of(run, reader);
  const out = resolve(input.out);
  const warnings =
    rows.length < items.length
      ? [`The run is unfinished: ${count(items.length - rows.length, 'item')} not yet asked are left out.`]
      : [];
  warnings.push(...(await changeWarnings(services, run)));
  const wanted = fieldName(input.format?.replace(/\.json$/, '') ?? 'all');

  const intent = { purpose: ['run', store.folder, run.identity, reader], force: input.force };

  if (wanted === BASELINE) return { files: await writeBaseline(services, run, reader, out, input.force), warnings };

  const table = tableFormatNamed(wanted);
  if (table) {
    const report = runScores(services, run, reader);
    const file = statOf(out)?.isDirectory() ? join(out, `${safeName(run.name)}.${TABLE_EXTENSIONS[table]}`) : out;
    const content = formatTable(
      scoreTable(
        report.tasks,
        shownFigures(report.headline, report.metrics, report.tasks),
        sampleText({ ...report.sample, shard: report.shard }, report.partial),
      ),
      table,
    );
    return {
      files: await writeOutputs([{ path: file, content }], { ...intent, purpose: [intent.purpose, table] }),
      warnings,
    };
  }

  // A visual search's own result files are its log folder.
  if (wanted === LOG || (benchmark.solver.tools && [benchmark.id, 'all'].includes(wanted))) {
    const { folder } = openLog(services, { run: run.id, out, force: input.force });
    const logged = await updateLog(services, { run: run.id, folder, after: 0, last: true });
    return {
      files: [SUMMARY_FILE, RESULTS_FILE].map((name) => join(folder, name)),
      warnings: [...warnings, ...new Set(logged.warnings)],
    };
  }

  const formats = exportsFor(benchmark, items);
  const writers = Object.entries(formats).filter(([name]) => [fieldName(name), benchmark.id, 'all'].includes(wanted));
  if (writers.length === 0) {
    throw new AppError(
      'input',
      `There is no format "${input.format}". Choose one of: ${['all', ...Object.keys(formats), LOG, BASELINE, ...TABLE_FORMATS].join(', ')}.`,
    );
  }
  const details = recordedResults(services, run, reader);
  if (details.some(({ attempts }) => attempts))
    warnings.push(
      `${benchmark.title}'s own files hold one reply an item: the first, to the options in their own order. The run file beside them holds every repeat and rotation.`,
    );
  const graded = details.map(({ item, score: combined, answer, verdict }): ScoredItem => {
    const score = combined.attempts?.[0] ?? combined;
    const recorded = reader === 'recorded' || benchmark.scorer.judge.decidesAll ? answer.recorded : undefined;
    return {
      item,
      score,
      seconds: answer.seconds,
      modelSeconds: answer.reply?.seconds ?? answer.seconds,
      reply: answer.reply ? (answer.reply.text ?? '') : null,
      judge: verdict?.reply?.text ?? recorded?.reasoning ?? recorded?.judge ?? null,
    };
  });
  const gaze = run.settings.gaze !== undefined;
  const sheet = () => reportSheet(runScores(services, run, reader));
  const written = writers.map(([, write]) => ({ write, outputs: write(run.model, graded, { gaze, sheet }) }));
  const outputs = written.flatMap(({ outputs }) => outputs);
  const isFile = outputs.length === 1 && /\.jsonl?$/i.test(out);
  const files = outputs.map(({ name, content }) =>
    isFile ? { name: basename(out), path: out, content } : { name, path: inside(out, name), content },
  );

  const positions = new Map(outputs.map(({ name }, index) => [name, index]));
  // Where a format has several files, a result that is written alone shows which of them holds it.
  const filesOf = (result: ScoredItem) =>
    written.flatMap(({ write, outputs }) => {
      const [file] = outputs.length === 1 ? outputs : write(run.model, [result], { gaze, sheet: () => ({}) });
      return positions.get(file?.name ?? '') ?? [];
    });
  // Named after its files, so that it clashes with another export's only where those do.
  const stem = isFile ? out : join(out, `${safeName(run.model)}-${hashOf([...positions.keys()]).slice(0, 6)}`);
  const runFile = {
    path: `${stem}.${RUN_FILE_EXTENSION}`,
    content: runFileText(
      { run: run.name, benchmark: benchmark.id, model: run.model, ...runRecord(benchmark, run, reader) },
      files,
      details.map((detail, index) => ({
        ...resultRecord(detail.item, detail),
        files: filesOf(graded[index] as ScoredItem),
      })),
    ),
  };
  await writeOutputs([...files, runFile], isFile ? { ...intent, purpose: [intent.purpose, writers[0]?.[0]] } : intent);
  return { files: files.map(({ path }) => path), run_file: runFile.path, warnings };
}
