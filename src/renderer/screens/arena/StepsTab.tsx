import { FolderSearch } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ArenaSummary } from '../../../shared/arena/api';
import { nextStep } from '../../../shared/arena/next';
import { isActive } from '../../../shared/runs';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { href, type Params } from '../../app/route';
import { Button } from '../../ui/Button';
import { scrolls } from '../../ui/scrolling';
import { Notice } from '../../ui/states';
import { WorkTable } from '../work/WorkTable';
import { acceptAll, linkVideos, startStep } from './actions';
import { type Action, StepDialog } from './StepDialog';

interface CardProps {
  title: string;
  figure: string;
  about: string;
  /** The arena needs this one most. */
  isNext: boolean;
  children: ReactNode;
}

function StepCard({ title, figure, about, isNext, children }: CardProps) {
  return (
    <section className="card step" aria-label={title} aria-current={isNext ? 'step' : undefined}>
      <div className="row">
        <h2 className="grow">{title}</h2>
        {isNext && <span className="tag live">next</span>}
      </div>
      <strong>{figure}</strong>
      <p className="muted">{about}</p>
      <div className="stack">{children}</div>
    </section>
  );
}

export function StepsTab({ arena }: { arena: ArenaSummary }) {
  const { name, videos, missing, questions, battles, waiting, votes, modelVerdicts, unread, proposed } = arena;
  const models = useApi('models.list', {});
  const work = useApi('arena.work', { arena: name }).data ?? [];
  const [action, setAction] = useState<Action>();
  const ready = battles - waiting;
  const answering = work.some(({ step, status }) => step === 'answer' && isActive(status));
  const next = nextStep(arena);
  const canCompare = ready > 0 && questions > 0;
  const opener = (own: Action, label: string, enabled: boolean, primary = false) => (
    <Button look={primary ? 'primary' : undefined} disabled={!enabled || !models.data} onClick={() => setAction(own)}>
      {label}
    </Button>
  );
  const link = (params: Params, label: string, enabled: boolean, primary = false) =>
    enabled ? (
      <a className={`button ${primary ? 'primary' : ''}`} href={href('arena', name, params)}>
        {label}
      </a>
    ) : (
      <Button disabled>{label}</Button>
    );
  return (
    <div className="page" ref={scrolls}>
      {models.error && <Notice tone="error">{models.error.message}</Notice>}
      {missing > 0 && (
        <Notice
          tone="warning"
          action={
            <Button icon={FolderSearch} onClick={() => linkVideos(name)}>
              Find the videos…
            </Button>
          }
        >
          {missing} of {count(videos, 'video')} cannot be found. Ratings work without them; watching and asking models
          do not.
        </Notice>
      )}
      <div className="steps">
        <StepCard
          title="1. Ask"
          figure={count(questions, 'question')}
          about={`On ${count(videos, 'video')}. An examiner imagines three users for each.`}
          isNext={next === 'ask'}
        >
          {opener('simulate', 'Simulate users', videos > missing, next === 'ask')}
          {link({ tab: 'videos' }, 'Write by hand', videos > 0)}
        </StepCard>
        <StepCard
          title="2. Answer"
          figure={count(battles, 'battle')}
          about={
            waiting
              ? `${count(waiting, 'battle')} still waiting for an answer.`
              : 'Two models answer the same question.'
          }
          isNext={next === 'answer' || next === 'finish'}
        >
          {opener('answer', 'Collect answers', questions > 0, next === 'answer')}
          {opener('sample', 'Sample a new model in', canCompare)}
          {waiting > 0 && !answering && (
            <Button
              look={next === 'finish' ? 'primary' : undefined}
              onClick={() => startStep({ arena: name, step: 'answer' })}
            >
              Get the missing answers
            </Button>
          )}
        </StepCard>
        <StepCard
          title="3. Judge"
          figure={count(votes, 'vote')}
          about={`By people, with ${count(modelVerdicts, 'verdict')} by model judges${unread ? ` and ${unread} unread` : ''}.`}
          isNext={next === 'judge'}
        >
          {link({ tab: 'judge' }, 'Judge by hand', canCompare, next === 'judge')}
          {opener('judge', 'Judge with a model', canCompare)}
          {votes + modelVerdicts > 0 && (
            <a className={`button ${next === 'rate' ? 'primary' : ''}`} href={href('leaderboard', name)}>
              See the ratings
            </a>
          )}
        </StepCard>
        <StepCard
          title="4. Evolve"
          figure={count(proposed, 'proposal')}
          about="Harder questions, written from the faults in the answers."
          isNext={next === 'decide'}
        >
          {proposed > 0
            ? link({ tab: 'evolve', show: 'proposed' }, 'Review the proposals', true, next === 'decide')
            : link({ tab: 'evolve' }, 'Evolve one at a time', canCompare)}
          {opener('evolve', 'Evolve in batch', canCompare)}
          {proposed > 0 && <Button onClick={() => acceptAll(name)}>Accept all proposals</Button>}
        </StepCard>
      </div>
      <WorkTable work={work} onControl={(run, action) => call('arena.control', { run, action })} />
      {action && models.data && (
        <StepDialog arena={name} action={action} models={models.data} onClose={() => setAction(undefined)} />
      )}
    </div>
  );
}
