import { CircleCheck, X } from 'lucide-react';
import { useRef, useState } from 'react';
import type { CuratedDataset, ReviewFilter } from '../../../../shared/curation/api';
import { ruleTitle } from '../../../../shared/curation/findings';
import { DECISIONS, type Decision, REVIEW_STATES } from '../../../../shared/curation/review';
import { count } from '../../../../shared/text';
import { type Params, setParams, useRoute } from '../../../app/route';
import { AsPerson } from '../../../ui/AsPerson';
import { Button } from '../../../ui/Button';
import { Checkbox, SearchBox, Select } from '../../../ui/fields';
import { useShortcuts } from '../../../ui/keys';
import { Menu } from '../../../ui/Menu';
import { type ListHandle, PagedList } from '../../../ui/PagedList';
import { Empty } from '../../../ui/states';
import { announce, write } from '../actions';
import { STATES, StateMark } from '../StateMark';
import { VERBS } from './DecisionBar';
import { ItemPanes } from './ItemPanes';

function Filters({
  dataset,
  filter,
  onChange,
}: {
  dataset: CuratedDataset;
  filter: ReviewFilter;
  onChange(changes: Params): void;
}) {
  const states = REVIEW_STATES.map((value) => ({
    value,
    label: `${STATES[value].title} (${dataset.states[value].toLocaleString('en-US')})`,
  }));
  return (
    <>
      <div className="fields">
        <SearchBox value={filter.search} onChange={(search) => onChange({ search })} />
        <Select
          aria-label="State"
          none="Any state"
          value={filter.state}
          choices={states}
          onChange={(state) => onChange({ state })}
        />
      </div>
      {(dataset.tasks.length > 1 || dataset.groups.length > 0) && (
        <div className="fields">
          {dataset.tasks.length > 1 && (
            <Select
              aria-label="Task"
              none="All tasks"
              value={filter.task}
              choices={dataset.tasks}
              onChange={(task) => onChange({ task })}
            />
          )}
          {dataset.groups.length > 0 && (
            <Select
              aria-label="Tag"
              none="All tags"
              value={filter.group}
              choices={dataset.groups}
              onChange={(group) => onChange({ group })}
            />
          )}
        </div>
      )}
      {filter.rule && (
        <Button
          aria-pressed
          className="rule-filter"
          title="Clear this filter"
          onClick={() => onChange({ rule: undefined })}
        >
          <span className="grow truncate">{ruleTitle(filter.rule)}</span>
          <X size={14} />
        </Button>
      )}
    </>
  );
}

function Review({ dataset, reviewer }: { dataset: CuratedDataset; reviewer: string }) {
  const { item, task, group, search, rule, ...params } = useRoute((route) => route.params);
  const blind = params.blind !== undefined;
  const state = REVIEW_STATES.find((own) => own === params.state);
  const filter: ReviewFilter = { state, task, group, search, rule, undecidedBy: blind ? reviewer : undefined };
  const list = useRef<ListHandle>(null);
  const [ticked, setTicked] = useState(new Set<string>());
  const tick = (id: string) =>
    setTicked(new Set(ticked.has(id) ? [...ticked].filter((own) => own !== id) : [...ticked, id]));
  const narrow = (changes: Params) => {
    setTicked(new Set());
    setParams({ ...changes, item: undefined });
  };
  const toggleBlind = () => narrow({ blind: blind ? undefined : 'on' });
  const decideMany = async (decision: Decision) => {
    const items = ticked.size ? [...ticked] : filter;
    announce(dataset.name, await write('curation.decide', { dataset: dataset.name, items, decision, blind }));
    setTicked(new Set());
  };
  const decideOne = async (id: string, decision: Decision, note: string) => {
    // Taken first, as the decision may take this item out of the list.
    const next = list.current?.next();
    await write('curation.decide', { dataset: dataset.name, items: [id], decision, note, blind });
    if (next && useRoute.getState().params.item === id) setParams({ item: next });
  };
  useShortcuts('List', [
    { keys: ['x'], does: 'Tick for a bulk action', run: () => item && tick(item) },
    { keys: ['b'], does: 'Start or leave a blind pass', run: toggleBlind },
  ]);
  const isQueue = (blind || state || rule) && !search;
  return (
    <div className="split review">
      <aside>
        <div className="filters">
          <Filters dataset={dataset} filter={filter} onChange={narrow} />
          <div className="row spread">
            <Checkbox checked={blind} onChange={toggleBlind}>
              Blind pass
            </Checkbox>
            <Menu
              look={ticked.size ? 'primary' : 'quiet'}
              label={ticked.size ? `${ticked.size} ticked` : 'All in the list'}
              choices={[
                ...DECISIONS.map((decision) => ({
                  label: `${VERBS[decision]} ${ticked.size ? count(ticked.size, 'item') : 'all'}`,
                  run: () => decideMany(decision),
                })),
                ...(ticked.size ? [{ label: 'Clear the ticks', run: () => setTicked(new Set()) }] : []),
              ]}
            />
          </div>
        </div>
        <PagedList
          label="Items"
          method="curation.items"
          input={{ dataset: dataset.name, ...filter }}
          rowHeight={54}
          handle={list}
          selection={{ id: item, idOf: (row) => row.id, onSelect: (id) => setParams({ item: id }) }}
          before={({ id }, tabIndex) => (
            <input
              type="checkbox"
              tabIndex={tabIndex}
              aria-label={`Tick ${id}`}
              checked={ticked.has(id)}
              onChange={() => tick(id)}
            />
          )}
          empty={
            <Empty
              icon={isQueue ? CircleCheck : undefined}
              title={isQueue ? 'Nothing is waiting here' : 'No item matches'}
            >
              Clear the search or the filters to see the rest.
            </Empty>
          }
        >
          {(row) => (
            <>
              <span className="grow">
                <span className="truncate">{row.question}</span>
                <small className="truncate">
                  {[row.media, dataset.tasks.length > 1 && row.task, ...row.groups].filter(Boolean).join(' · ')}
                </small>
              </span>
              {!blind && row.state !== 'unreviewed' && <StateMark state={row.state} />}
            </>
          )}
        </PagedList>
      </aside>
      {item && (
        <ItemPanes
          key={String(blind)}
          dataset={dataset.name}
          id={item}
          blindFor={blind ? reviewer : undefined}
          rule={rule}
          onDecide={decideOne}
        />
      )}
    </div>
  );
}

export function ReviewTab({ dataset }: { dataset: CuratedDataset }) {
  return (
    <AsPerson
      title="Who is reviewing?"
      about="Your name is saved with each edit and decision, so that several people’s reviews can be merged and compared."
    >
      {(reviewer) => <Review dataset={dataset} reviewer={reviewer} />}
    </AsPerson>
  );
}
