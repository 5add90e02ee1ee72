// The user answers the questions, seeing no more of each video than a model does.

import { CircleCheck } from 'lucide-react';
import { useRef, useState } from 'react';
import type { Outputs } from '../../../shared/api';
import type { DatasetSummary } from '../../../shared/datasets';
import { isTargetKind } from '../../../shared/targets';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { href, setParams, useRoute } from '../../app/route';
import { ItemPlayer } from '../../player/ItemPlayer';
import type { PlayerHandle } from '../../player/Player';
import { TargetAnswer } from '../../player/TargetAnswer';
import { AsPerson, PersonBadge } from '../../ui/AsPerson';
import { Button } from '../../ui/Button';
import { useDraft } from '../../ui/drafts';
import { Select } from '../../ui/fields';
import { itemCaption } from '../../ui/itemCaption';
import { useOnceSeen, useShortcuts } from '../../ui/keys';
import { scrolls } from '../../ui/scrolling';
import { Empty, Loaded } from '../../ui/states';
import { attempt } from '../../ui/toasts';

type Next = NonNullable<Outputs['quiz.next']['next']>;

const YES_NO = [
  { key: 'y', reply: 'Yes', text: 'Yes' },
  { key: 'n', reply: 'No', text: 'No' },
];

function Question({
  dataset,
  next,
  onAnswer,
}: {
  dataset: string;
  next: Next;
  onAnswer(reply: string, seconds: number): Promise<unknown>;
}) {
  const { item } = next;
  const player = useRef<PlayerHandle>(null);
  const [typed, setTyped, discard] = useDraft(`quiz/${item.id}`, '', dataset);
  const [shownAt] = useState(() => performance.now());
  const onceSeen = useOnceSeen(item.id);
  const answer = (reply: string) =>
    onceSeen(() => attempt(() => onAnswer(reply, (performance.now() - shownAt) / 1000).then(discard)));
  const choices =
    item.kind === 'yes-no'
      ? YES_NO
      : item.options.map(({ label, text }, index) => ({
          key: String(index + 1),
          reply: label,
          text: `${label}. ${text}`,
        }));
  const isOpen = choices.length === 0 && !isTargetKind(item.kind);
  useShortcuts(
    'Answer',
    choices.map(({ key, reply, text }) => ({ keys: [key], does: text, run: () => answer(reply) })),
  );
  return (
    <div className="result">
      <div className="result-media">
        <ItemPlayer
          ref={player}
          shown={next}
          answers={[{ name: 'Your answer', read: typed }]}
          adjust={(index) =>
            item.kind === 'box' && index === 0
              ? { targetName: 'answer', onDraw: (box) => setTyped(box.join(', ')) }
              : {}
          }
        />
      </div>
      <div className="result-text" ref={scrolls}>
        <h3>
          {[
            itemCaption({ task: item.task, groups: [] }),
            item.media.end !== undefined && `asked at ${item.media.end} s`,
          ]
            .filter(Boolean)
            .join(' · ')}
        </h3>
        <div className="question">
          <p>{item.question}</p>
        </div>
        <div className="stack choices">
          {choices.map(({ key, reply, text }) => (
            <Button key={key} onClick={() => answer(reply)}>
              <span className="grow">{text}</span> <kbd>{key.toUpperCase()}</kbd>
            </Button>
          ))}
          {isTargetKind(item.kind) && (
            <TargetAnswer
              kind={item.kind}
              value={typed}
              onChange={setTyped}
              onAnswer={answer}
              playhead={() => player.current?.time()}
            />
          )}
          {isOpen && (
            <textarea
              aria-label="Your answer"
              rows={3}
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
            />
          )}
          {isOpen && (
            <Button look="primary" disabled={typed.trim() === ''} onClick={() => answer(typed)}>
              Answer
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}

function Quiz({ dataset: { name: dataset, tasks }, person }: { dataset: DatasetSummary; person: string }) {
  const task = useRoute((route) => route.params.task);
  return (
    <Loaded query={useApi('quiz.next', { dataset, person, task }, { keep: true })}>
      {({ next, answered, left, known, run }) => (
        <>
          {next ? (
            <Question
              key={`${person} ${next.item.id}`}
              dataset={dataset}
              next={next}
              onAnswer={(reply, seconds) =>
                call('quiz.answer', { dataset, person, item: next.item.id, reply, seconds })
              }
            />
          ) : (
            <Empty icon={CircleCheck} title="No question is left">
              Those whose media are missing, or whose keys you have been shown, are not asked.
            </Empty>
          )}
          <footer className="action-bar">
            {tasks.length > 1 && (
              <Select
                aria-label="Task"
                none="All tasks"
                value={task}
                choices={tasks.map((task) => task.task)}
                onChange={(value) => setParams({ task: value })}
              />
            )}
            <small className="grow">
              {answered} answered · {left.toLocaleString('en-US')} left
              {known > 0 && ` · ${known.toLocaleString('en-US')} not asked, as you have seen the key`}
            </small>
            <PersonBadge />
            {run !== null && (
              <a className="button" href={href('runs', run)}>
                See my score
              </a>
            )}
          </footer>
        </>
      )}
    </Loaded>
  );
}

export function AnswerTab({ dataset }: { dataset: DatasetSummary }) {
  return (
    <AsPerson
      title="Who is answering?"
      about="Your answers become a run under your name, beside the models’. You see each video only up to its question."
    >
      {(person) => <Quiz dataset={dataset} person={person} />}
    </AsPerson>
  );
}
