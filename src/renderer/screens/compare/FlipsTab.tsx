import { TrendingDown, TrendingUp } from 'lucide-react';
import { flipsTable } from '../../../shared/compare/tables';
import type { ComparedRun, RunsComparison } from '../../../shared/compare-api';
import type { ReaderName } from '../../../shared/outcomes';
import { clip } from '../../../shared/text';
import { call } from '../../api/transport';
import { type Params, setParams, useRoute } from '../../app/route';
import { SaveMenu } from '../../ui/Card';
import { SearchBox, Select } from '../../ui/fields';
import { PagedList } from '../../ui/PagedList';
import { Empty } from '../../ui/states';
import { useWhere, WhereChip } from '../runs/where';
import { FlipView } from './FlipView';

const DIRECTIONS = [
  { value: 'gained', label: 'Gained' },
  { value: 'lost', label: 'Lost' },
] as const;

export function FlipsTab({ comparison, reader }: { comparison: RunsComparison; reader?: ReaderName }) {
  const params = useRoute((route) => route.params);
  const { task, search, item, direction } = params;
  const { dataset, runs, pairs } = comparison;
  const named = (id: string | undefined, among: ComparedRun[]) =>
    (among.find((run) => String(run.id) === id) ?? among[0]) as ComparedRun;
  const a = named(params.a, runs);
  const others = runs.filter((run) => run !== a);
  const b = named(params.b, others);
  const input = { a: a.id, b: b.id, reader, direction, task, search, where: useWhere() };
  const filter = (changes: Params) => setParams({ ...changes, item: undefined });
  const tasks = [...new Set(pairs.flatMap((pair) => Object.keys(pair.tasks)))];
  const table = async () =>
    flipsTable((await call('compare.flips', { ...input, offset: 0, limit: Number.MAX_SAFE_INTEGER })).rows, [a, b]);
  return (
    <div className="split flips">
      <aside>
        <div className="filters">
          {others.length > 1 && (
            <Select
              aria-label="Run"
              value={String(b.id)}
              choices={others.map(({ id, label }) => ({ value: String(id), label: `${label} against ${a.label}` }))}
              onChange={(value) => filter({ b: value })}
            />
          )}
          <div className="fields">
            <Select
              aria-label="Direction"
              none="Gained and lost"
              value={direction}
              choices={DIRECTIONS}
              onChange={(value) => filter({ direction: value })}
            />
            {tasks.length > 1 && (
              <Select
                aria-label="Task"
                none="All tasks"
                value={task}
                choices={tasks}
                onChange={(value) => filter({ task: value })}
              />
            )}
          </div>
          <div className="row">
            <div className="grow">
              <SearchBox value={search} onChange={(value) => filter({ search: value })} />
            </div>
            <SaveMenu file={`${dataset}-flipped`} table={table} />
          </div>
          <WhereChip />
        </div>
        <PagedList
          label="Flipped items"
          method="compare.flips"
          input={input}
          rowHeight={54}
          selection={{ id: item, idOf: (row) => row.id, onSelect: (id) => setParams({ item: id }) }}
          empty={<Empty title="No item flipped">The two runs did equally on every item that passes the filters.</Empty>}
        >
          {(row) => (
            <>
              <span
                className={`outcome ${row.direction === 'gained' ? 'correct' : 'wrong'}`}
                role="img"
                aria-label={row.direction}
                title={row.direction}
              >
                {row.direction === 'gained' ? (
                  <TrendingUp size={12} strokeWidth={3} />
                ) : (
                  <TrendingDown size={12} strokeWidth={3} />
                )}
              </span>
              <span className="grow">
                <span className="truncate">{row.question}</span>
                <small className="truncate">{`${clip(row.a.answer, 20)} → ${clip(row.b.answer, 20)} · ${row.media}`}</small>
              </span>
            </>
          )}
        </PagedList>
      </aside>
      <article>{item && <FlipView item={item} runs={[a, b]} reader={reader} />}</article>
    </div>
  );
}
