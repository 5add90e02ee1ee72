import { ChevronLeft, ChevronRight, VideoOff } from 'lucide-react';
import { useState } from 'react';
import type { DatasetSummary, SetDetail } from '../../../shared/datasets';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { type Params, setParams, useRoute } from '../../app/route';
import { Player } from '../../player/Player';
import { IconButton } from '../../ui/Button';
import { Checkbox, Select } from '../../ui/fields';
import { itemCaption } from '../../ui/itemCaption';
import { useShortcuts } from '../../ui/keys';
import { Name } from '../../ui/Name';
import { PagedList } from '../../ui/PagedList';
import { QuestionView } from '../../ui/QuestionView';
import { scrolls } from '../../ui/scrolling';
import { Empty, Loaded } from '../../ui/states';
import { useKeyShown } from '../../ui/useKeyShown';
import { Answers } from './Answers';

type Matching = SetDetail['questions'][number];

/** `prefer` picks the question to open on, such as the first that caught a model out. */
function SetView({ set, prefer }: { set: SetDetail; prefer(question: Matching): boolean }) {
  const { clips, questions } = set;
  const [chosen, setChosen] = useState<number>();
  const index = chosen ?? Math.max(0, questions.findIndex(prefer));
  const move = (by: number) => setChosen((index + by + questions.length) % questions.length);
  useShortcuts('Set', [
    { keys: ['p', 'n'], does: 'Previous or next question', run: ({ key }) => move(key.toLowerCase() === 'p' ? -1 : 1) },
  ]);
  const current = questions[index];
  useKeyShown(...(current?.members ?? []));
  const label = ({ task, group, members }: Matching, at: number) => {
    const first = members.find((member) => member !== null)?.item;
    return `${at + 1} of ${questions.length} · ${[itemCaption({ task, groups: group ? [group] : [] }), first?.check?.question ?? first?.question].filter(Boolean).join(' · ')}`;
  };
  return (
    <>
      <Player clips={clips} />
      <div className="question-bar">
        <IconButton icon={ChevronLeft} label="Previous question" onClick={() => move(-1)} />
        <IconButton icon={ChevronRight} label="Next question" onClick={() => move(1)} />
        <Select
          className="grow"
          aria-label="Question"
          value={String(index)}
          choices={questions.map((question, at) => ({ value: String(at), label: label(question, at) }))}
          onChange={(value) => setChosen(Number(value))}
        />
        <span
          className={`tag ${current?.counts ? 'live' : ''}`}
          title="A question counts where its keys differ between the videos, in meaning and in place"
        >
          {current?.counts ? 'Counts in set accuracy' : 'Not in set accuracy'}
        </span>
      </div>
      <div className="inspector" ref={scrolls}>
        {clips.map((clip, at) => {
          const member = current?.members[at];
          return (
            <section key={clip.name} aria-label={`Question on ${clip.name}`}>
              {member ? (
                <QuestionView question={member.item.check ?? member.item} />
              ) : (
                <small>This question is not asked of {clip.name}.</small>
              )}
              {member && <Answers detail={member} />}
            </section>
          );
        })}
      </div>
    </>
  );
}

export function SetsTab({ dataset }: { dataset: DatasetSummary }) {
  const { set, same, run: runParam, task } = useRoute((route) => route.params);
  const run = runParam ? Number(runParam) : undefined;
  const runs = useApi('runs.list', { dataset: dataset.name }).data ?? [];
  const detail = useApi(
    'datasets.set',
    { dataset: dataset.name, set: set ?? '' },
    { keep: true, enabled: set !== undefined },
  );
  const filter = (changes: Params) => setParams({ ...changes, set: undefined, task: undefined });
  const caught = ({ members }: Matching) =>
    members.some((member) => member?.answers.some((answer) => answer.oneAnswer && (run ?? answer.run) === answer.run));
  const prefer = (question: Matching) =>
    (!task || question.task === task) && (same ? caught(question) : question.counts);
  return (
    <div className="split sets">
      <aside>
        <div className="filters">
          <Checkbox checked={Boolean(same)} onChange={(checked) => filter({ same: checked ? '1' : undefined })}>
            Only where a model gave one answer to opposite videos
          </Checkbox>
          <Select
            aria-label="Model"
            none="Any model"
            value={runParam}
            choices={runs.map(({ id, model }) => ({ value: String(id), label: `${model} (run ${id})` }))}
            onChange={(value) => filter({ run: value, same: value ? '1' : same })}
          />
        </div>
        <PagedList
          label="Sets"
          method="datasets.sets"
          input={{ dataset: dataset.name, oneAnswer: Boolean(same), run }}
          rowHeight={54}
          selection={{ id: set, idOf: (row) => row.id, onSelect: (id) => setParams({ set: id }) }}
          empty={
            <Empty title="No such set">
              {runs.length ? 'No answer was repeated across opposite videos.' : 'Run a model on this dataset first.'}
            </Empty>
          }
        >
          {(row) => (
            <>
              <span className="grow">
                <span>
                  <Name>{row.id}</Name>
                </span>
                <small className="truncate">{[count(row.clips, 'video'), ...row.groups].join(' · ')}</small>
              </span>
              {row.missing > 0 && <VideoOff size={14} className="muted" role="img" aria-label="Media missing" />}
              {row.oneAnswer.length > 0 && (
                <span className="tag warns" title={`One answer to opposite videos: ${row.oneAnswer.join(', ')}`}>
                  {row.oneAnswer.length} same
                </span>
              )}
            </>
          )}
        </PagedList>
      </aside>
      <article>
        {set && <Loaded query={detail}>{(data) => <SetView key={data.id} set={data} prefer={prefer} />}</Loaded>}
      </article>
    </div>
  );
}
