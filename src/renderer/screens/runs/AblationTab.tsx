// One model's search with tools, without them, with black crops and with no picture.

import { Play } from 'lucide-react';
import { useCallback, useMemo } from 'react';
import type { Palette } from '../../../shared/plot-style';
import { HEAD_HEIGHT, PERCENT_AXIS, ROW_HEIGHT, rowPlot } from '../../../shared/plot-style';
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
import { NumberHeads } from '../../ui/NumberHeads';
import { OutcomeMark } from '../../ui/Outcome';
import { scrolls } from '../../ui/scrolling';
import { Loaded, Notice } from '../../ui/states';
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
        <table aria-label="Accuracy by category">
          <thead>
            <tr style={{ height: HEAD_HEIGHT }}>
              <th>Category</th>
              <NumberHeads titles={CONDITIONS} />
            </tr>
          </thead>
          <tbody>
            {rows.map(({ group, cells }) => (
              <tr
                key={group ?? ''}
                className={group === undefined ? undefined : 'subgroup'}
                style={{ height: ROW_HEIGHT }}
              >
                <th scope="row" className="truncate">
                  {group ?? ALL}
                </th>
                {cells.map(({ condition, run, tally }) => (
                  <td key={condition} className="number">
                    {run && tally ? (
                      <a
                        href={href('runs', run.id, { tab: 'results', group })}
                        title={`95% interval ${intervalText(tally)} · ${tally.unread} unread · ${tally.failed} failed`}
                      >
                        <b>{percent(tally.accuracy)}</b> <small>{`${tally.correct}/${tally.total}`}</small>
                      </a>
                    ) : (
                      <span className="muted">–</span>
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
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
        <table aria-label="Answered without seeing the evidence">
          <thead>
            <tr>
              <th>Question</th>
              <th>Key</th>
              <NumberHeads titles={CONDITIONS} />
            </tr>
          </thead>
          <tbody>
            {unseen.slice(0, UNSEEN_SHOWN).map(({ id, question, key, without, outcomes }) => (
              <tr key={id}>
                <th scope="row">
                  <a href={link(without[0], id)}>{question}</a>
                </th>
                <td>{key}</td>
                {CONDITIONS.map((condition) => {
                  const outcome = outcomes[condition];
                  return (
                    <td key={condition} className="number">
                      {outcome && (
                        <a href={link(condition, id)}>
                          <OutcomeMark outcome={outcome} />
                        </a>
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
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
