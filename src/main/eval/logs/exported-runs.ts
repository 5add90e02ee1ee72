// Finds the runs that FrameJudge itself exported among a source's files: log folders, and results with a run file.
import { basename, dirname, join, resolve, sep } from 'node:path';
import { attemptsOf } from '../../../shared/attempts';
import { AppError } from '../../../shared/errors';
import { allMedia, type Finding, fileWarning, type Item } from '../../../shared/items';
import type { ExportedRuns, ResultEntry, ResultSet } from '../../datasets/format';
import { answerOf } from '../../datasets/replies';
import { hashOf } from '../../formats/hash';
import { holds, isFile, type Source, type SourceFile } from '../../formats/source';
import { gradeItem } from '../grade';
import { verdictRequest } from '../steps';
import { FORMAT, LOG_MEMBER, RESULTS_FILE, readLog, sampleName } from './format';
import { benchmarkIn, recordIn } from './log-results';
import { settingsIn } from './older-logs';
import type { AttemptRecord, ResultRecord, RunRecord } from './record';
import { openRunFile, runFilesFor } from './run-file';

type Found = ExportedRuns['runs'][number];
type Head = { run: string; benchmark: string; model: string };

const warning = (message: string): Finding => fileWarning('run-file', message);

/** `pictures` are the copies that a log folder keeps, by the medium's name. */
function runOf(path: string, head: Head, record: RunRecord, results: ResultRecord[], pictures = new Map()): Found {
  const { settings, judge, reader, definition } = record;
  const benchmark = benchmarkIn(head.benchmark, definition);
  const entryOf = (item: Item, { reply, error, absent, verdict, recorded }: AttemptRecord): ResultEntry => {
    const entry = { item, reply: reply && (reply.text ?? ''), recorded: recorded ?? null, absent, whole: reply, error };
    if (!verdict || !judge) return entry;
    const rule = gradeItem(benchmark, item, answerOf(entry), reader, settings.search?.multipleChoice);
    if (rule.forJudge === undefined) return entry;
    if (!judge.prompts[benchmark.scorer.judge.question(item, rule.forJudge).prompt])
      throw new AppError('input', `${path} lacks one of its judge's prompts. Export the run again.`);
    const { inputHash } = verdictRequest(benchmark, item, rule.forJudge, judge);
    const usable = verdict.text !== null && benchmark.scorer.judge.score(item, rule, verdict.text) !== null;
    return { ...entry, verdict: { ...verdict, inputHash, usable } };
  };
  const entries = results.map(({ item, label, further = [], ...first }) => {
    const [, ...asked] = attemptsOf(item, settings);
    if (asked.length !== further.length)
      throw new AppError('input', `${path} lacks repeats or rotations of ${item.id}. Export the run again.`);
    const later = further.map((attempt, index) => entryOf(asked[index] as Item, attempt));
    return { ...entryOf(item, first), label, ...(later.length > 0 && { further: later }) };
  });
  const pathOf = (name: string) => {
    const paths = ['.', 'videos'].map((folder) => resolve(dirname(path), folder, name));
    return pictures.get(name) ?? paths.find(isFile) ?? paths[0];
  };
  const names = new Set(results.flatMap(({ item }) => allMedia(item).map(({ name }) => name)));
  const set: ResultSet = {
    model: head.model,
    // A folder may come to hold another run, whose questions must not replace this one's.
    path: `${dirname(path)}, run ${head.run}`,
    entries,
    isGiven: () => true,
    gaze: settings.gaze !== undefined,
    media: new Map([...names].map((name) => [name, pathOf(name)])),
    run: { name: head.run, settings, judge, reader },
    findings: [],
  };
  return { benchmark, set };
}

function loggedRun(file: SourceFile, byPath: Map<string, SourceFile>): Found | undefined {
  const folder = dirname(file.path);
  const log = readLog(file, (name) => byPath.get(join(folder, name)));
  if (!log) return undefined;
  const { head, samples } = log;
  if (samples.length === 0)
    throw new AppError('input', `${file.path} holds no result yet. Finish it with "framejudge run --retry-dir".`);
  const pictures = new Map(
    samples.flatMap(({ media, index, original_image: copy }) =>
      copy ? [[media, join(folder, sampleName(index), copy.file)] as const] : [],
    ),
  );
  const results = samples.map((sample) => recordIn(sample, head));
  if (head.record) return runOf(file.path, head, head.record, results, pictures);

  const settings = settingsIn(head) ?? { model: { type: 'imported', model: head.model }, selection: {}, prompts: {} };
  const found = runOf(file.path, head, { settings, judge: null, reader: 'recorded' }, results, pictures);
  const asked = ({ media, source }: Item) => JSON.stringify([media.name, source.question]);
  found.set.matchBy = [(item) => asked(item) + item.id, asked];
  if (!settings.search)
    found.set.lacks = `${folder} is an older log, which does not hold the questions' time windows, sets or grading questions`;
  return found;
}

/** A log folder's `earlier_*` folders hold other runs, which are read only when they are given themselves. */
const logFilesIn = ({ kind, files }: Source): SourceFile[] =>
  files
    .filter((file) => basename(file.name) === RESULTS_FILE || (kind === 'file' && file.extension === 'json'))
    .filter(
      (file) => !/(?:^|\/)earlier_\d/.test(file.name) && holds(file, new RegExp(`^\\W*format"\\s*:\\s*"${FORMAT}"`)),
    );

export function exportedRunsIn(source: Source): ExportedRuns {
  const byPath = new Map(source.files.map((file) => [file.path, file]));
  const runs: Found[] = [];
  const taken = new Set<SourceFile>();
  const findings: Finding[] = [];
  for (const file of logFilesIn(source)) {
    const run = loggedRun(file, byPath);
    if (!run) continue;
    runs.push(run);
    const prefix = dirname(file.path) + sep;
    for (const member of source.files)
      if (member === file || (member.path.startsWith(prefix) && LOG_MEMBER.test(member.path.slice(prefix.length))))
        taken.add(member);
  }

  const changed: SourceFile[] = [];
  const exported = new Map<string, { path: string; head: Head & RunRecord; results: Map<string, ResultRecord> }>();
  for (const file of runFilesFor(source)) {
    try {
      const { head, listed, ...opened } = openRunFile(file, source);
      changed.push(...opened.changed);
      if (listed.length === 0 || opened.changed.length > 0) continue;
      // One run may have been exported here in several formats.
      const key = hashOf([head.run, head.settings, head.judge]);
      const run = exported.get(key) ?? { path: file.path, head, results: new Map() };
      for (const result of opened.results()) run.results.set(result.item.id, result);
      if (run.results.size === 0) continue;
      exported.set(key, run);
      for (const member of listed) taken.add(member);
    } catch (error) {
      if (!(error instanceof AppError) || file.path === source.path) throw error;
      findings.push(warning(error.message));
    }
  }
  for (const { path, head, results } of exported.values()) runs.push(runOf(path, head, head, [...results.values()]));
  const edited = changed.find((file) => !taken.has(file));
  if (edited)
    findings.push(
      warning(`${edited.path} has changed since it was exported, so it is read as it is, without the run's settings.`),
    );
  return { runs, findings, rest: { ...source, files: source.files.filter((file) => !taken.has(file)) } };
}
