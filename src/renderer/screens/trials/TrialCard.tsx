// One reply to an item, with what was sent for it.
import { LoaderCircle, Play, Square, Trash2 } from 'lucide-react';
import { isActive } from '../../../shared/runs';
import { sentByMedium } from '../../../shared/sent';
import { dollars } from '../../../shared/text';
import type { Trial } from '../../../shared/trials';
import { call } from '../../api/transport';
import { Button, IconButton } from '../../ui/Button';
import { OutcomeMark } from '../../ui/Outcome';
import { Notice } from '../../ui/states';
import { toast } from '../../ui/toasts';
import { callFacts, Text } from '../runs/ResultText';
import { SentFrames } from '../runs/SentFrames';

function Reply({ result }: { result: NonNullable<Trial['result']> }) {
  const { score, answer } = result;
  return (
    <>
      <Text title="Reply" about={callFacts(answer)}>
        {answer.reply && (answer.reply.text ?? '')}
      </Text>
      <small>{score.why}</small>
      {answer.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      <SentFrames callId={answer.id} sent={sentByMedium(result)} onChoose={() => undefined} />
      {answer.prompt === '' && <small>No prompt or frames are on record for this reply.</small>}
      <Text title="Prompt sent">{answer.prompt || undefined}</Text>
    </>
  );
}

export function TrialCard({ trial, onStartRun }: { trial: Trial; onStartRun?(): void }) {
  const { id, model, about, status, error, cost, result, record } = trial;
  const isGoing = record && isActive(status);
  const remove = async () => {
    await call('runs.remove', { run: id });
    toast(`Removed the reply of ${model}.`, { undo: () => call('runs.restore', { id }) });
  };
  const whyNone =
    status === 'done' ? 'The question has changed since this was asked.' : 'It ended before a reply came. Ask again.';
  return (
    <section className="trial stack" aria-label={record ? `Trial ${id}: ${model}` : 'The run’s reply'}>
      <header>
        <div className="row">
          <b className="grow truncate" title={model}>
            {model}
          </b>
          {!record && <span className="tag">This run</span>}
          {isGoing ? (
            <LoaderCircle size={15} className="spin" aria-label="Asking" />
          ) : (
            result && <OutcomeMark outcome={result.score.outcome} named />
          )}
        </div>
        <small>{[about, cost && dollars(cost)].filter(Boolean).join(' · ')}</small>
      </header>
      {error && record && <Notice tone="error">{error}</Notice>}
      {result ? <Reply key={result.answer.id} result={result} /> : !isGoing && !error && <small>{whyNone}</small>}
      {record && (
        <footer className="row">
          {isGoing ? (
            <Button icon={Square} onClick={() => call('runs.cancel', { run: id })}>
              Cancel
            </Button>
          ) : (
            <>
              <Button
                icon={Play}
                title={record.window && 'A run asks each item about its own window.'}
                onClick={onStartRun}
              >
                Start a run like this…
              </Button>
              <IconButton icon={Trash2} label="Remove this reply" onClick={remove} />
            </>
          )}
        </footer>
      )}
    </section>
  );
}
