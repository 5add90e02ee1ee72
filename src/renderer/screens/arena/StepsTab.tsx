import { FolderSearch } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ArenaSummary } from '../../../shared/arena/api';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { href } from '../../app/route';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/states';
import { acceptAll, linkVideos, startStep } from './actions';
import { type Action, StepDialog } from './StepDialog';
import { WorkTable } from './WorkTable';

function StepCard({
  title,
  figure,
  about,
  children,
}: {
  title: string;
  figure: string;
  about: string;
  children: ReactNode;
}) {
  return (
    <section className="card step">
      <h3>{title}</h3>
      <strong>{figure}</strong>
      <p className="muted">{about}</p>
      {children}
    </section>
  );
}

export function StepsTab({ arena }: { arena: ArenaSummary }) {
  const { name, videos, missing, questions, battles, waiting, votes, modelVerdicts, unread, proposed } = arena;
  const models = useApi('models.list', {});
  const work = useApi('arena.work', { arena: name }).data ?? [];
  const [action, setAction] = useState<Action>();
  const ready = battles - waiting;
  const opener = (own: Action, label: string, enabled: boolean) => (
    <Button disabled={!enabled || !models.data} onClick={() => setAction(own)}>
      {label}
    </Button>
  );
  const link = (tab: string, label: string) => (
    <a className="button" href={href('arena', name, { tab })}>
      {label}
    </a>
  );
  return (
    <div className="page">
      {models.error && <Notice tone="error">{models.error.message}</Notice>}
      {missing > 0 && (
        <Notice
          tone="warning"
          action={
            <Button icon={FolderSearch} onClick={() => linkVideos(name)}>
              Find the videos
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
          about={`On ${count(videos, 'video')}. An examiner imagines three users for each, or you write your own.`}
        >
          {opener('simulate', 'Simulate users', videos > missing)}
          {videos > 0 && link('videos', 'Write by hand')}
        </StepCard>
        <StepCard
          title="2. Answer"
          figure={count(battles, 'battle')}
          about={waiting ? `${waiting} still lack an answer.` : 'Two models answer the same question.'}
        >
          {opener('answer', 'Collect answers', questions > 0)}
          {opener('sample', 'Sample a new model in', ready > 0 && questions > 0)}
          {waiting > 0 && (
            <Button onClick={() => startStep({ arena: name, step: 'answer' })}>Get the missing answers</Button>
          )}
        </StepCard>
        <StepCard
          title="3. Judge"
          figure={count(votes, 'vote')}
          about={`By people, with ${count(modelVerdicts, 'verdict')} by model judges${unread ? ` and ${unread} unread` : ''}.`}
        >
          {link('judge', 'Judge by hand')}
          {opener('judge', 'Judge with a model', ready > 0 && questions > 0)}
        </StepCard>
        <StepCard
          title="4. Evolve"
          figure={count(proposed, 'proposal')}
          about="Harder questions, written from the faults in the answers."
        >
          {link('evolve', 'Review or write by hand')}
          {opener('evolve', 'Evolve in batch', ready > 0 && questions > 0)}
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
