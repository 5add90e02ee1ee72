import { Star, X } from 'lucide-react';
import { LABEL_FILTERS } from '../../../shared/labels';
import { OUTCOMES, type ReaderName } from '../../../shared/outcomes';
import { isActive, type RunDetail } from '../../../shared/runs';
import type { SearchFilter } from '../../../shared/stats/search';
import { useApi } from '../../api/queries';
import { type Params, setParams, useRoute } from '../../app/route';
import { Button } from '../../ui/Button';
import { SearchBox, Select } from '../../ui/fields';
import { OutcomeMark } from '../../ui/Outcome';
import { PagedList } from '../../ui/PagedList';
import { Empty, Loaded } from '../../ui/states';
import { ResultActions } from './ResultActions';
import { ResultView } from './ResultView';
import { SEARCHED } from './SearchScores';
import { useWhere, WhereChip } from './where';

const LABELLED = {
  starred: 'Starred',
  noted: 'With a note',
  'by-hand': 'Scored by hand',
  'no-type': 'Missed, with no failure type',
};

export function ResultsTab({ run, reader }: { run: RunDetail; reader: ReaderName }) {
  const {
    task,
    group,
    subgroup,
    search,
    item,
    outcome,
    labelled,
    searched: ending,
  } = useRoute((route) => route.params);
  const searched = (Object.keys(SEARCHED) as SearchFilter[]).find((name) => name === ending);
  const where = useWhere();
  const detail = useApi(
    'runs.result',
    { run: run.id, reader, item: item ?? '' },
    { keep: true, enabled: item !== undefined },
  );
  const filter = (changes: Params) => setParams({ ...changes, item: undefined });
  const narrowed = subgroup ?? group;
  return (
    <div className="split results">
      <aside>
        <div className="filters">
          <SearchBox value={search} onChange={(value) => filter({ search: value })} />
          <div className="fields">
            <Select
              aria-label="Outcome"
              none="All outcomes"
              value={outcome}
              choices={OUTCOMES}
              onChange={(value) => filter({ outcome: value })}
            />
            {run.tasks.length > 1 && (
              <Select
                aria-label="Task"
                none="All tasks"
                value={task}
                choices={run.tasks}
                onChange={(value) => filter({ task: value })}
              />
            )}
          </div>
          {run.searches && (run.condition === 'standard' || run.condition === 'crop-black') && (
            <Select
              aria-label="Search ending"
              none="However the search ended"
              value={searched}
              choices={Object.entries(SEARCHED).map(([value, label]) => ({ value, label }))}
              onChange={(value) => filter({ searched: value })}
            />
          )}
          <Select
            aria-label="Label"
            none="Labelled or not"
            value={labelled}
            choices={LABEL_FILTERS.map((value) => ({ value, label: LABELLED[value] }))}
            onChange={(value) => filter({ labelled: value })}
          />
          <WhereChip />
          {narrowed && (
            <Button
              icon={X}
              aria-pressed
              title="Remove this filter"
              onClick={() => filter({ group: undefined, subgroup: undefined })}
            >
              {narrowed}
            </Button>
          )}
        </div>
        <PagedList
          label="Results"
          method="runs.results"
          input={{ run: run.id, reader, task, group, subgroup, outcome, search, searched, labelled, where }}
          rowHeight={54}
          selection={{ id: item, idOf: (row) => row.id, onSelect: (id) => setParams({ item: id }) }}
          empty={
            <Empty title="No result matches">
              {isActive(run.status) ? 'Results appear here as they arrive.' : 'Clear the search or the filters.'}
            </Empty>
          }
        >
          {(row) => (
            <>
              <OutcomeMark outcome={row.outcome} />
              <span className="grow">
                <span className="truncate">{row.question}</span>
                <small className="truncate">
                  {[
                    row.label.type,
                    row.label.overrule && 'by hand',
                    row.read !== null && `read ${row.read}`,
                    row.key !== null && `key ${row.key}`,
                    row.media,
                  ]
                    .filter(Boolean)
                    .join(' · ')}
                </small>
              </span>
              {row.label.starred && <Star size={13} className="starred" role="img" aria-label="starred" />}
            </>
          )}
        </PagedList>
        <ResultActions run={run} item={item} reader={reader} />
      </aside>
      <article>{item && <Loaded query={detail}>{(result) => <ResultView result={result} />}</Loaded>}</article>
    </div>
  );
}
