import { FolderSearch } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ArenaSummary } from '../../../shared/arena/api';
import { nextStep } from '../../../shared/arena/next';
import { isActive } from '../../../shared/runs';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { href, type Params } from '../../app/route';
import { Button } from '../../ui/Button';
import { scrolls } from '../../ui/scrolling';
import { Notice } from '../../ui/states';
import { WorkTable } from '../work/WorkTable';
import { type Action, acceptAll, linkVideos, openStep } from './actions';
import { Merges } from './Merges';

const DONE_SHOWN = 6;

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
  const {
    name,
    videos,
    missing,
    questions,
    unpaired,
    battles,
    waiting,
    cutOff,
    votes,
    modelVerdicts,
    unread,
    proposed,
  } = arena;
  const models = useApi('models.list', {});
  const work = useApi('work.list', { kind: 'arena', name }).data ?? [];
  const [showsAll, setShowsAll] = useState(false);
  const shown = work.filter(
    ({ status, done, total }, index) => showsAll || index < DONE_SHOWN || status !== 'done' || done < total,
  );
  const ready = battles - waiting;
  const answering = work.some(({ step, status }) => step === 'answer' && isActive(status));
  const failed = work.some(
    ({ step, done, total, error, failures }) => step === 'answer' && done < total && (error ?? failures.length),
  );
  const lacking = [
    waiting > 0 &&
      `${count(waiting, 'battle lacks', 'battles lack')} an answer${failed && !answering ? ': a call failed, as listed below' : ''}.`,
    battles > 0 && unpaired > 0 && `${count(unpaired, 'question has', 'questions have')} no battle.`,
  ];
  const next = nextStep(arena);
  const canCompare = ready > 0 && questions > 0;
  const opener = (action: Action, label: string, enabled: boolean, primary = false) => (
    <Button look={primary ? 'primary' : undefined} disabled={!enabled || !models.data} onClick={() => openStep(action)}>
      {label}
    </Button>
  );
  const link = (params: Params<'arena'>, label: string, enabled: boolean, primary = false) =>
    enabled ? (
      <a className={`button ${primary ? 'primary' : ''}`} href={href('arena', name, params)}>
        {label}
      </a>
    ) : (
      <Button disabled>{label}</Button>
    );
  return (
    <div className="page" ref={scrolls}>
      {models.error && <Notice tone="error" problem={models.error} />}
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
      {cutOff > 0 && (
        <Notice tone="warning" action={link({ tab: 'battles', show: 'cut-off' }, 'See the battles', true)}>
          {`${count(cutOff, 'answer was', 'answers were')} cut off at the token limit. Raise max_tokens before you collect more.`}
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
          about={lacking.filter(Boolean).join(' ') || 'Two models answer the same question.'}
          isNext={next === 'answer' || next === 'finish'}
        >
          {opener('answer', 'Collect answers', questions > 0, next === 'answer')}
          {opener('sample', 'Sample a new model in', canCompare)}
          {waiting > 0 && !answering && opener('finish', 'Get the missing answers', true, next === 'finish')}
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
          {opener('evolve', 'Evolve many', canCompare)}
          {proposed > 0 && <Button onClick={() => acceptAll(name)}>Accept all proposals</Button>}
        </StepCard>
      </div>
      <WorkTable work={shown} />
      {shown.length < work.length && (
        <div className="row">
          <Button look="quiet" onClick={() => setShowsAll(true)}>
            Show {count(work.length - shown.length, 'earlier step')}
          </Button>
        </div>
      )}
      <Merges arena={name} />
    </div>
  );
}
