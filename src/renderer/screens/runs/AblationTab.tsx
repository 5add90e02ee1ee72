// One model's search with tools, without them, with black crops and with no picture.

import { Play } from 'lucide-react';
import { useCallback, useMemo } from 'react';
import type { Palette } from '../../../shared/plot-style';
import { PERCENT_AXIS, rowPlot } from '../../../shared/plot-style';
import { estimateText, isActive, type RunDetail, totalEstimate } from '../../../shared/runs';
import { CONDITIONS, type Condition } from '../../../shared/search';
import type { Ablation } from '../../../shared/search-api';
import type { Tally } from '../../../shared/stats/scores';
import { count, intervalText, percent } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { href } from '../../app/route';
import { Button } from '../../ui/Button';
import { Card } from '../../ui/Card';
import { Figure } from '../../ui/Figure';
import { OutcomeMark } from '../../ui/Outcome';
import { scrolls } from '../../ui/scrolling';
import { Loaded, Notice } from '../../ui/states';
import { type Column, Table } from '../../ui/Table';
import { Tip } from '../../ui/Tip';
import { ErrorSplit } from './SearchScores';
import { usePlans } from './usePlans';

const ALL = 'All';
const UNSEEN_SHOWN = 500;

function Missing({ ablation: { left, conditions } }: { ablation: Ablation }) {
  const { plans } = usePlans(left);
  const going = conditions.flatMap(({ condition, run }) =>
    run && isActive(run.status) ? `${condition} ${run.done} of ${run.total}` : [],
  );
  if (left.length === 0) return going.length > 0 && <Notice tone="info">Running: {going.join(' · ')}</Notice>;
  const start = (
    <Button look="primary" icon={Play} onClick={() => call('runs.startAll', { requests: left })}>
      Run {left.length === 1 ? 'it' : `all ${left.length}`}
    </Button>
  );
  return (
    <Notice tone="info" action={start}>
      {count(left.length, 'condition is', 'conditions are')} still to run
      {plans && `: ${estimateText(totalEstimate(plans.map((plan) => plan.estimate)))}`}.
    </Notice>
  );
}

function ByCategory({ name, ablation: { conditions } }: { name: string; ablation: Ablation }) {
  const categories = [
    ...new Set(conditions.flatMap(({ scores }) => scores?.groups.map((group) => group.name) ?? [])),
  ].sort();
  const rows = [undefined, ...categories].map((group) => ({
    group,
    cells: conditions.map(({ condition, run, scores }) => {
      const tally: Tally | null | undefined =
        group === undefined ? scores : scores?.groups.find((other) => other.name === group);
      return { condition, run, tally };
    }),
  }));
  const overall = useMemo(
    () =>
      conditions.flatMap(({ condition, scores }) =>
        scores ? { ...scores, name: condition, value: scores.accuracy } : [],
      ),
    [conditions],
  );
  const draw = useCallback(
    (width: number, palette: Palette) =>
      rowPlot(
        overall,
        { width, palette },
        { title: 'Accuracy in each condition, with 95% intervals', x: PERCENT_AXIS, named: true },
      ),
    [overall],
  );
  const table = () => [
    ['category', ...CONDITIONS],
    ...rows.map(({ group = ALL, cells }) => [group, ...cells.map(({ tally }) => tally?.accuracy ?? '')]),
  ];
  return (
    <Card
      title="Accuracy by category"
      about="A model that really looks does well only in the first column"
      saves={{ file: name, table, plot: ({ width, palette }) => draw(width, palette) }}
    >
      <div className="breakdown ablation">
        <Table
          label="Accuracy by category"
          besidePlot
          rows={rows}
          rowId={({ group }) => group ?? ''}
          rowClass={({ group }) => (group === undefined ? undefined : 'subgroup')}
          columns={[
            { title: 'Category', is: 'name', className: 'truncate', value: ({ group }) => group ?? ALL },
            ...CONDITIONS.map(
              (title, index): Column<(typeof rows)[number]> => ({
                title,
                is: 'number',
                cell: ({ group, cells }) => {
                  const { run, tally } = cells[index] ?? {};
                  if (!run || !tally) return <span className="muted">–</span>;
                  return (
                    <Tip text={`95% interval ${intervalText(tally)} · ${tally.unread} unread · ${tally.failed} failed`}>
                      <a href={href('runs', run.id, { tab: 'results', group })}>
                        <b>{percent(tally.accuracy)}</b> <small>{`${tally.correct}/${tally.total}`}</small>
                      </a>
                    </Tip>
                  );
                },
              }),
            ),
          ]}
        />
        <Figure draw={draw} />
      </div>
    </Card>
  );
}

function Unseen({ ablation: { unseen, conditions } }: { ablation: Ablation }) {
  const link = (condition: Condition | undefined, item: string) =>
    href('runs', conditions.find((other) => other.condition === condition)?.run?.id, { tab: 'results', item });
  return (
    <Card
      title="Answered without seeing the evidence"
      about={`${count(unseen.length, 'item')} right with no picture, with black crops, or with no crop on the target${unseen.length > UNSEEN_SHOWN ? `; the first ${UNSEEN_SHOWN} are listed` : ''}`}
    >
      {unseen.length > 0 && (
        <Table
          label="Answered without seeing the evidence"
          rows={unseen.slice(0, UNSEEN_SHOWN)}
          rowId={({ id }) => id}
          columns={[
            {
              title: 'Question',
              is: 'name',
              cell: ({ id, question, without }) => <a href={link(without[0], id)}>{question}</a>,
            },
            { title: 'Key', value: ({ key }) => key },
            ...CONDITIONS.map(
              (condition): Column<(typeof unseen)[number]> => ({
                title: condition,
                is: 'number',
                cell: ({ id, outcomes: { [condition]: outcome } }) =>
                  outcome && (
                    <a href={link(condition, id)}>
                      <OutcomeMark outcome={outcome} />
                    </a>
                  ),
              }),
            ),
          ]}
        />
      )}
    </Card>
  );
}

export function AblationTab({ run }: { run: RunDetail }) {
  return (
    <Loaded query={useApi('runs.ablation', { run: run.id }, { keep: true })}>
      {(ablation) => {
        const standard = ablation.conditions[0];
        const target = standard?.scores?.search?.target;
        return (
          <div className="page scores" ref={scrolls}>
            <Missing ablation={ablation} />
            <ByCategory name={`${run.name}-ablation`} ablation={ablation} />
            {standard?.run && target && (
              <ErrorSplit run={standard.run.id} target={target} about="The standard run · " />
            )}
            <Unseen ablation={ablation} />
          </div>
        );
      }}
    </Loaded>
  );
}
