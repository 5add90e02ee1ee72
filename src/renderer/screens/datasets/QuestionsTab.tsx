import { Download, VideoOff } from 'lucide-react';
import type { DatasetSummary } from '../../../shared/datasets';
import { useApi } from '../../api/queries';
import { href, type Params, setParams, useRoute } from '../../app/route';
import { ItemPlayer } from '../../player/ItemPlayer';
import { Button } from '../../ui/Button';
import { Checkbox, SearchBox, Select } from '../../ui/fields';
import { itemCaption } from '../../ui/itemCaption';
import { PagedList } from '../../ui/PagedList';
import { QuestionView } from '../../ui/QuestionView';
import { scrolls } from '../../ui/scrolling';
import { Empty, Loaded } from '../../ui/states';
import { useKeyShown } from '../../ui/useKeyShown';
import { downloadMedia } from '../catalogue/actions';
import { Answers } from './Answers';

function ItemView({ dataset, id, downloadable }: { dataset: string; id: string; downloadable: boolean }) {
  const query = useApi('datasets.item', { dataset, item: id }, { keep: true });
  useKeyShown(query.data);
  return (
    <Loaded query={query}>
      {(detail) => {
        const { item, answers } = detail;
        return (
          <>
            {downloadable && detail.missing ? (
              <Empty
                icon={Download}
                title="Not downloaded yet"
                action={
                  <Button onClick={() => downloadMedia({ dataset, item: item.id })}>
                    Download this question’s media…
                  </Button>
                }
              >
                A run downloads the media of its own questions.
              </Empty>
            ) : (
              <ItemPlayer shown={detail} answers={answers.map((answer) => ({ ...answer, name: answer.model }))} />
            )}
            <div className="inspector" ref={scrolls}>
              <section>
                <div className="row">
                  <h3 className="grow truncate" title={item.id}>
                    {itemCaption({ ...item, groups: [...item.groups, ...(item.subgroup ? [item.subgroup] : [])] }) ||
                      'Question'}
                  </h3>
                  <a className="tag" href={href('curate', dataset, { tab: 'review', item: item.id })}>
                    Edit
                  </a>
                  {item.conflict && (
                    <a className="tag live" href={href('datasets', dataset, { tab: 'sets', set: item.conflict.set })}>
                      Play its set
                    </a>
                  )}
                </div>
                <QuestionView question={item} />
                {item.check && (
                  <>
                    <h3>A judge answers this from the caption</h3>
                    <QuestionView question={item.check} />
                  </>
                )}
              </section>
              <section>
                <h3>Answers</h3>
                <Answers detail={detail} />
              </section>
            </div>
          </>
        );
      }}
    </Loaded>
  );
}

export function QuestionsTab({ dataset }: { dataset: DatasetSummary }) {
  const { task, group, search, show, item } = useRoute((route) => route.params);
  // Where some media are missing, those that can be played are what one came to see.
  const someMissing = dataset.missing > 0 && dataset.missing < dataset.media;
  const usually = dataset.downloadable ? 'all' : 'present';
  const available = someMissing && (show ?? usually) !== 'all';
  const { groupTitle } = dataset.traits;
  const filter = (changes: Params) => setParams({ ...changes, item: undefined });
  return (
    <div className="split questions">
      <aside>
        <div className="filters">
          <SearchBox value={search} onChange={(value) => filter({ search: value })} />
          {(dataset.tasks.length > 1 || dataset.groups.length > 0) && (
            <div className="fields">
              {dataset.tasks.length > 1 && (
                <Select
                  aria-label="Task"
                  none="All tasks"
                  value={task}
                  choices={dataset.tasks.map((task) => task.task)}
                  onChange={(value) => filter({ task: value })}
                />
              )}
              {dataset.groups.length > 0 && (
                <Select
                  aria-label={groupTitle}
                  none={`Any ${groupTitle.toLowerCase()}`}
                  value={group}
                  choices={dataset.groups}
                  onChange={(value) => filter({ group: value })}
                />
              )}
            </div>
          )}
          {someMissing && (
            <Checkbox checked={available} onChange={(checked) => filter({ show: checked ? 'present' : 'all' })}>
              Hide those whose media are missing
            </Checkbox>
          )}
        </div>
        <PagedList
          label="Questions"
          method="datasets.items"
          input={{ dataset: dataset.name, task, group, search, available }}
          rowHeight={54}
          selection={{ id: item, idOf: (row) => row.id, onSelect: (id) => setParams({ item: id }) }}
          empty={<Empty title="No question matches">Clear the search or the filters.</Empty>}
        >
          {(row) => (
            <>
              <span className="grow">
                <span className="truncate">{row.question}</span>
                <small className="truncate">{itemCaption(row, row.media)}</small>
              </span>
              {row.missing && <VideoOff size={14} className="muted" role="img" aria-label="Media missing" />}
            </>
          )}
        </PagedList>
      </aside>
      <article>{item && <ItemView dataset={dataset.name} id={item} downloadable={dataset.downloadable} />}</article>
    </div>
  );
}
