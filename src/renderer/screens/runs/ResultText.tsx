// The words of a result: its outcome, and what was said to and by the model and the judge.

import type { ReactNode } from 'react';
import type { CallRecord } from '../../../shared/calls';
import type { ResultDetail } from '../../../shared/runs';
import { count } from '../../../shared/text';
import { itemCaption } from '../../ui/itemCaption';
import { OutcomeMark } from '../../ui/Outcome';
import { QuestionView } from '../../ui/QuestionView';
import { scrolls } from '../../ui/scrolling';
import { Notice } from '../../ui/states';
import { useKeyShown } from '../../ui/useKeyShown';
import { LabelBar } from './LabelBar';
import { Probabilities } from './Likelihoods';

export function callFacts({ cached, attempts, seconds, reply }: CallRecord): string {
  const usage = reply?.usage;
  return [
    cached ? 'from the reply cache' : attempts > 0 && `${seconds.toFixed(2)} s`,
    attempts > 1 && count(attempts, 'attempt'),
    usage && `${count(usage.input, 'token')} in, ${usage.output.toLocaleString('en-US')} out`,
    reply?.finishReason && reply.finishReason !== 'stop' && `ended by ${reply.finishReason}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export function Text({
  title,
  about,
  children,
}: {
  title: string;
  about?: string;
  children: string | null | undefined;
}) {
  if (children === null || children === undefined) return null;
  return (
    <section className="stack text-block" aria-label={title}>
      <div className="row">
        <h3>{title}</h3>
        <small className="grow truncate end">{about}</small>
      </div>
      <pre ref={scrolls}>{children || ' '}</pre>
    </section>
  );
}

/** `shown` is the repeat or rotation on screen, which `children` choose. */
export function OutcomeText({
  result,
  shown,
  children,
}: {
  result: ResultDetail;
  shown: ResultDetail;
  children: ReactNode;
}) {
  const { item, score, answer, mediaChanged, mediaId } = shown;
  useKeyShown({ item: result.item, mediaId });
  return (
    <>
      <section className="stack" aria-label="Outcome and why">
        <div className="row">
          <OutcomeMark outcome={result.score.outcome} named />
          <small className="grow truncate end" title={item.id}>
            {itemCaption(item)}
          </small>
        </div>
        <p>{result.score.why}</p>
      </section>
      <LabelBar result={result} />
      {children}
      {mediaChanged && (
        <Notice tone="warning">
          {item.moreMedia ? 'One of its media' : item.media.name}, or its gaze, has changed since the model saw it. The
          player shows it as it is now, and the frames are those that were sent.
        </Notice>
      )}
      {answer.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      <QuestionView question={item.check ?? item} chosen={score.chosen} />
      {score.probabilities && <Probabilities question={item} probabilities={score.probabilities} />}
    </>
  );
}

export function ExchangeText({ result: { answer, verdict, recorded } }: { result: ResultDetail }) {
  return (
    <>
      <Text title="Raw reply" about={callFacts(answer)}>
        {answer.reply && (answer.reply.text ?? '')}
      </Text>
      <Text title="Subtitles sent among the frames">{answer.media[0]?.subtitles?.join('\n')}</Text>
      {answer.media[0]?.timestamps && <small>Each frame was sent after a line with its time.</small>}
      <Text title="Reasoning">{answer.reply?.reasoning}</Text>
      <Text title="Prompt sent">{answer.prompt || undefined}</Text>
      {answer.prompt === '' && <small>No prompt or frames are on record for this reply.</small>}
      <Text title="Recorded verdict">
        {[recorded?.reasoning, recorded?.judge].filter(Boolean).join('\n') || undefined}
      </Text>
      {verdict && (
        <>
          <Text title={`Verdict of ${verdict.model}`} about={callFacts(verdict)}>
            {verdict.reply?.text ?? verdict.error}
          </Text>
          <Text title="Prompt to the judge">{verdict.prompt}</Text>
        </>
      )}
    </>
  );
}
