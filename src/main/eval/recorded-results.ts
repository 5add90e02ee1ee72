// A run's results with their whole replies, as an export needs them.
import type { Item } from '../../shared/items';
import type { ReaderName } from '../../shared/outcomes';
import type { CallResult } from '../store/calls';
import type { Run } from '../store/runs';
import type { SampleDetail, SampleResult } from './gradebook';
import type { RecordedResult } from './logs/record';
import type { Services } from './services';
import { jobOf } from './steps';

const AT_ONCE = 500;

/** Where one call is all that a result rests on, its reply is not read again. */
export function recordedResults(
  { store, gradebook }: Services,
  run: Run,
  reader: ReaderName,
): (RecordedResult & { item: Item })[] {
  const [benchmark, labels] = [gradebook.benchmark(run), store.labels.of(run.id)];
  const isOneCall = ({ call, judged, score }: SampleResult) =>
    call && !judged && !score.attempts && !benchmark.solver.joinReplies;
  const resultsOf = (rows: SampleResult[]) => {
    const answers = store.calls.resultsOf(rows.filter(isOneCall).map(({ call }) => call?.id as number));
    const jobs = rows.filter((row) => !isOneCall(row)).map(({ item }) => jobOf(item, run));
    return store.calls.withJobs(run.id, jobs, () =>
      rows.map((row) => {
        const { item, score, call } = row;
        const label = labels.get(item.id) ?? {};
        if (!isOneCall(row))
          return { item, ...(gradebook.detail(run, item, reader, benchmark, label) as SampleDetail) };
        return { item, score, label, answer: answers.get(call?.id as number) as CallResult, verdict: null };
      }),
    );
  };
  const { rows } = gradebook.of(run, reader);
  const starts = Array.from({ length: Math.ceil(rows.length / AT_ONCE) }, (_, index) => index * AT_ONCE);
  return starts.flatMap((start) => resultsOf(rows.slice(start, start + AT_ONCE)));
}
