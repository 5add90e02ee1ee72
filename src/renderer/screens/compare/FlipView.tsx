// One item: its video, its question, and what each of two runs replied.

import { decidingAttempt } from '../../../shared/attempts';
import type { ComparedRun } from '../../../shared/compare-api';
import type { ReaderName } from '../../../shared/outcomes';
import type { ResultDetail } from '../../../shared/runs';
import { useApi } from '../../api/queries';
import { href } from '../../app/route';
import { gazeAsSent, ItemPlayer } from '../../player/ItemPlayer';
import { itemCaption } from '../../ui/itemCaption';
import { Name } from '../../ui/Name';
import { OutcomeMark } from '../../ui/Outcome';
import { QuestionView } from '../../ui/QuestionView';
import { scrolls } from '../../ui/scrolling';
import { Loaded } from '../../ui/states';
import { useKeyShown } from '../../ui/useKeyShown';

function Reply({ run, result, reader }: { run: ComparedRun; result: ResultDetail; reader?: ReaderName }) {
  const { item, score } = result;
  const { answer } = result.attempts?.[decidingAttempt(score)] ?? result;
  return (
    <section aria-label={`Reply of ${run.label}`}>
      <div className="row">
        <b className="grow">
          <Name>{run.label}</Name>
        </b>
        <OutcomeMark outcome={score.outcome} named />
      </div>
      {answer.reply && <pre ref={scrolls}>{answer.reply.text || ' '}</pre>}
      <small>{score.why}</small>
      <p>
        <a href={href('runs', run.id, { tab: 'results', reader, search: item.id, item: item.id })}>What it was sent</a>
      </p>
    </section>
  );
}

export function FlipView({
  item,
  runs: [a, b],
  reader,
}: {
  item: string;
  runs: [ComparedRun, ComparedRun];
  reader?: ReaderName;
}) {
  const first = useApi('runs.result', { run: a.id, item, reader }, { keep: true });
  const second = useApi('runs.result', { run: b.id, item, reader }, { keep: true });
  const data = first.data && second.data && ([first.data, second.data] as const);
  useKeyShown(data?.[0]);
  const refetch = () => Promise.all([first.refetch(), second.refetch()]);
  return (
    <Loaded query={{ data, error: first.error ?? second.error, refetch }}>
      {([before, after]) => {
        const gazeOf = (index: number) =>
          gazeAsSent(after.answer.media[index]?.overlay ?? before.answer.media[index]?.overlay);
        const answers = [
          { name: a.label, ...before.score },
          { name: b.label, ...after.score },
        ];
        return (
          <>
            <ItemPlayer shown={before} answers={answers} adjust={gazeOf} />
            <div className="inspector" ref={scrolls} key={before.item.id}>
              <section aria-label="Question">
                <small className="truncate" title={before.item.id}>
                  {itemCaption(before.item)}
                </small>
                <QuestionView question={before.item.check ?? before.item} />
              </section>
              <Reply run={a} result={before} reader={reader} />
              <Reply run={b} result={after} reader={reader} />
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
