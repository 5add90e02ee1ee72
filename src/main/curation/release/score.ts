// Scores a submission on a version's hidden split.
import type { ParsedInput, ScoreReport } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import { count, some } from '../../../shared/text';
import type { Predictions } from '../../datasets/format';
import { withQuestions } from '../../datasets/predictions';
import { recognise } from '../../datasets/recognise';
import { answerOf } from '../../datasets/replies';
import { benchmarkOf } from '../../eval/benchmark';
import { gradeItem, toSampleScore } from '../../eval/grade';
import { scoreReport } from '../../eval/score-report';
import type { Services } from '../../eval/services';
import { sidesOf } from './split';
import { releasesOf } from './versions';
import { withKeys } from './withhold';

/** Replies alone. A verdict or a score by hand that comes with them is the submitter's, and is not read. */
async function readSubmission(given: string): Promise<Predictions> {
  const { predictions = [], results, path } = await recognise(given, 'both');
  const exported = results.map(({ model, entries, findings }) => {
    const rows = entries.map(({ item, reply }) => ({ id: item.id, prediction: reply, place: `"${item.id}"` }));
    return { model, path, rows, findings, areReplies: true };
  });
  const [only, other] = [...predictions, ...exported];
  if (only && !other) return only;
  throw new AppError('input', `${path} holds ${only ? 'several submissions' : 'no replies'}. Give the file of one.`);
}

export async function scoreSubmission(services: Services, input: ParsedInput<'release.score'>): Promise<ScoreReport> {
  const { dataset, version, paths } = input;
  const releases = releasesOf(services, dataset);
  const release = releases.get(version);
  const { hidden, open } = sidesOf(release);
  const name = `the hidden split of "${dataset}" ${version}`;
  if (hidden.length === 0)
    throw new AppError('input', `"${dataset}" ${version} has no hidden split. Score the file with "framejudge score".`);
  const { items } = withKeys(release, 'private', releases.secret());
  const benchmark = benchmarkOf(release.card);
  const parts = await Promise.all(paths.map(readSubmission));
  const isPublic = new Set(open.map(({ id }) => id));
  const given: Predictions = {
    ...(parts[0] as Predictions),
    path: parts.map(({ path }) => path).join(', '),
    rows: parts.flatMap(({ rows }) => rows).filter(({ id }) => !isPublic.has(id)),
    findings: parts.flatMap(({ findings }) => findings),
  };
  if (given.rows.length === 0)
    throw new AppError('input', `${given.path} answers no question of ${name}. Ask for the run's submission file.`);
  const set = withQuestions(given, new Map(items.map((item) => [item.id, item])), name, benchmark.predictionsAre);
  const replies = new Map(set.entries.map(({ item, reply }) => [item.sharedReply ?? item.id, reply]));
  const rowsBy: Parameters<typeof scoreReport>[3] = (reader) =>
    items.map((item) => {
      const reply = replies.get(item.sharedReply ?? item.id) ?? null;
      const score = gradeItem(benchmark, item, answerOf({ item, reply, recorded: null }), reader);
      return { item, score, sampleScore: toSampleScore(item, score) };
    });
  const missing = items.flatMap(({ id, sharedReply }) => (replies.has(sharedReply ?? id) ? [] : id));
  const forJudge = rowsBy('robust').filter(({ score }) => 'forJudge' in score).length;
  const warnings = [
    ...set.findings.map(({ message }) => message),
    missing.length > 0 &&
      `No row for ${count(missing.length, 'hidden item')} (${some(missing, 3)}): counted as failed.`,
    forJudge > 0 &&
      `Only a judge can settle ${count(forJudge, 'reply', 'replies')}, counted as unread. To use one, export the private keys, import them and then the submission, and resume that run with a judge.`,
  ].filter((warning) => warning !== false);
  return { ...scoreReport(benchmark, set.model, 'robust', rowsBy, warnings), missing: missing.length };
}
