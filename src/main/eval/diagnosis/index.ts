// A run's diagnosis: a few findings, the confusion tables and the weakest slices.
import { type Diagnosis, type Pattern, type WeakSlice, whereText } from '../../../shared/diagnosis';
import { isWithheld } from '../../../shared/items';
import type { ReaderName } from '../../../shared/outcomes';
import { tally } from '../../../shared/stats/scores';
import { holm, sliceTester } from '../../../shared/stats/slices';
import { hashOf } from '../../formats/hash';
import { inSlices, type Steps } from '../../formats/slices';
import type { Run } from '../../store/runs';
import type { Services } from '../services';
import { answerBiases, confusionOf } from './answers';
import { barOf, credit, ofTotal, soleTask, whole } from './bars';
import { type Dimensions, datasetDimensions } from './dimensions';
import { missedEvidence, oneAnswers, replyFaults } from './replies';
import type { DiagnosedResult } from './where';

const LEVEL = 0.05;
const SLICES_SHOWN = 10;
const SLICE_FINDINGS = 3;
/** A slice that has this share of its items in a weaker one says nothing new. */
const OVERLAP = 0.8;

/** Every slice that is large enough to test. Two with the same items are one. */
function* testedSlices(rows: DiagnosedResult[], dimensions: Dimensions) {
  const tester = (isByTask: boolean) =>
    sliceTester(
      rows.map((row) => ({
        value: credit(row),
        cluster: row.sampleScore.cluster,
        stratum: isByTask ? row.item.task : '',
      })),
    );
  const [withinTasks, acrossTasks] = [tester(true), tester(false)];
  const seen = new Set<string>();
  const tested = [];
  for (const [name, valuesOf] of dimensions) {
    const pairs = rows.flatMap(({ item }, index) => valuesOf(item).map((value) => ({ value, index })));
    for (const [value, inSlice] of Map.groupBy(pairs, ({ value }) => value)) {
      yield;
      const members = inSlice.map(({ index }) => index);
      const key = hashOf(members);
      const test = !seen.has(key) && (name === 'task' ? acrossTasks : withinTasks)(members);
      seen.add(key);
      if (test) tested.push({ ...test, where: { [name]: value }, members });
    }
  }
  return tested;
}

function* weakSlices(results: DiagnosedResult[], dimensions: Dimensions) {
  // A failed call, or a free answer that no judge has seen, says nothing of the model. Each has a finding of its own.
  const rows = results.filter(
    ({ item, score: { outcome } }) => outcome !== 'failed' && !(outcome === 'unread' && item.kind === 'open'),
  );
  const tested = yield* testedSlices(rows, dimensions);
  const corrected = holm(tested.map(({ p }) => p));
  const weakest = tested
    .map((slice, index) => ({ ...slice, p: corrected[index] as number }))
    .filter(({ z }) => z < 0)
    .sort((a, b) => a.p - b.p || a.z - b.z)
    .slice(0, SLICES_SHOWN);
  const told = new Set<number>();
  const findings: Pattern[] = [];
  const slices = weakest.map(({ where, members, others, p }): WeakSlice => {
    const inSlice = members.map((index) => rows[index] as DiagnosedResult);
    const { total, correct, accuracy, low, high } = tally(inSlice.map(({ sampleScore }) => sampleScore));
    const isNew = members.filter((index) => told.has(index)).length < OVERLAP * total;
    if (p <= LEVEL && isNew && findings.length < SLICE_FINDINGS) {
      if (!where.task) for (const index of members) told.add(index);
      const tasks = new Set(inSlice.map(({ item }) => item.task));
      const inside = new Set(inSlice);
      const rest = rows.filter((row) => !inside.has(row) && (where.task || tasks.has(row.item.task)));
      const bars = [barOf('This slice', inSlice, credit), barOf('The others', rest, credit, true)];
      const message = `It is weak on “${whereText(where)}”. It gets ${ofTotal(correct, total)} right (${whole(accuracy / 100)}), against ${whole((bars[1]?.value ?? 0) / 100)} of the others.`;
      findings.push({
        kind: 'slice',
        task: soleTask(inSlice),
        count: correct,
        total,
        where,
        message,
        measure: 'Accuracy',
        bars,
      });
    }
    return { where, total, correct, accuracy, low, high, others: 100 * others, p, clear: p <= LEVEL };
  });
  return { findings, slices, slices_tried: tested.length };
}

export function* diagnose(all: DiagnosedResult[], dimensions: Dimensions): Steps<Diagnosis> {
  const rows = all.filter(({ item }) => !isWithheld(item));
  const { findings: weak, ...slices } = yield* weakSlices(rows, dimensions);
  yield;
  const share = ({ count, total }: Pattern) => count / total;
  const counted = [replyFaults, answerBiases, oneAnswers, missedEvidence].flatMap((find) => find(rows));
  return {
    findings: [...counted.sort((a, b) => share(b) - share(a)), ...weak],
    confusion: confusionOf(rows),
    ...slices,
  };
}

export async function diagnoseRun(services: Services, run: Run, reader?: ReaderName): Promise<Diagnosis> {
  const dimensions = await datasetDimensions(services, run.datasetId);
  await services.gradebook.prepare(run, reader);
  return inSlices(diagnose(services.gradebook.of(run, reader).rows, dimensions));
}
