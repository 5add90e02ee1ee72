import { CircleCheck, X } from 'lucide-react';
import { useRef, useState } from 'react';
import type { CuratedDataset, ReviewFilter } from '../../../../shared/curation/api';
import { ruleTitle } from '../../../../shared/curation/findings';
import { DECISIONS, type Decision, REVIEW_STATES } from '../../../../shared/curation/review';
import { count } from '../../../../shared/text';
import { call } from '../../../api/transport';
import { type Params, setParams, useRoute } from '../../../app/route';
import { Button } from '../../../ui/Button';
import { Checkbox, SearchBox, Select } from '../../../ui/fields';
import { useShortcuts } from '../../../ui/keys';
import { Menu } from '../../../ui/Menu';
import { type ListHandle, PagedList } from '../../../ui/PagedList';
import { Empty } from '../../../ui/states';
import { announce, write } from '../actions';
import { AsCurator } from '../NamePrompt';
import { STATES, StateMark } from '../StateMark';
import { VERBS } from './DecisionBar';
import { ItemPanes, type Ruling } from './ItemPanes';
import { useBlindPass } from './useBlindPass';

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
        {!filter.undecidedBy && (
          <Select
            aria-label="State"
            none="Any state"
            value={filter.state}
            choices={states}
            onChange={(state) => onChange({ state })}
          />
        )}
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
  const { item, task, group, search, ...params } = useRoute((route) => route.params);
  const [blind, togglePass] = useBlindPass(dataset.name);
  const state = blind ? undefined : params.state;
  const rule = blind ? undefined : params.rule;
  const filter: ReviewFilter = { state, task, group, search, rule, undecidedBy: blind ? reviewer : undefined };
  const list = useRef<ListHandle>(null);
  const [ticked, setTicked] = useState(new Set<string>());
  const tick = (id: string) =>
    setTicked(new Set(ticked.has(id) ? [...ticked].filter((other) => other !== id) : [...ticked, id]));
  const narrow = (changes: Params) => {
    setTicked(new Set());
    setParams({ ...changes, item: undefined });
  };
  const toggleBlind = () => {
    setTicked(new Set());
    togglePass();
  };
  const decideMany = async (decision: Decision) => {
    const items = ticked.size ? [...ticked] : filter;
    announce(dataset.name, await write('curation.decide', { dataset: dataset.name, items, decision, blind }));
    setTicked(new Set());
  };
  const decideOne = async (id: string, ruling: Ruling) => {
    // Taken first, as the decision may take this item out of the list.
    const next = await list.current?.next();
    await write('curation.decide', { dataset: dataset.name, items: [id], ...ruling, blind });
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
                  hint: blind ? 'Only those that you have answered' : undefined,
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
          selection={{
            id: item,
            idOf: (row) => row.id,
            onSelect: (id) => setParams({ item: id }),
            indexOf: (id) => call('curation.index', { dataset: dataset.name, ...filter, item: id }),
          }}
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
          key={`${blind} ${reviewer}`}
          dataset={dataset.name}
          id={item}
          reviewer={reviewer}
          blind={blind}
          rule={rule}
          onDecide={decideOne}
        />
      )}
    </div>
  );
}

export function ReviewTab({ dataset }: { dataset: CuratedDataset }) {
  return (
    <AsCurator title="Who is reviewing?">{(reviewer) => <Review dataset={dataset} reviewer={reviewer} />}</AsCurator>
  );
}
