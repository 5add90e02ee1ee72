// How a run's searches went, beside its accuracy.

import type { SearchFilter, SearchScores } from '../../../shared/stats/search';
import { count, percent } from '../../../shared/text';
import { href, type Params } from '../../app/route';
import { Card } from '../../ui/Card';
import './trace.css';

export const SEARCHED: Record<SearchFilter, string> = {
  'never-found': 'Never found the target',
  misread: 'Found it and misread it',
  'right-unseen': 'Right without finding it',
  found: 'Found the target',
};

export const toolName = (tool: string): string => /^image_(zoom|crop|flip|rotate|sharpen)/.exec(tool)?.[1] ?? tool;

export function ErrorSplit({
  run,
  target,
  about = '',
}: {
  run: number;
  target: NonNullable<SearchScores['target']>;
  about?: string;
}) {
  const parts: { label: string; items: number; colour: string; filter: Params<'runs'> }[] = [
    {
      label: 'Found it and read it',
      items: target.found - target.found_but_misread,
      colour: 'var(--good)',
      filter: { searched: 'found', outcome: 'correct' },
    },
    {
      label: SEARCHED.misread,
      items: target.found_but_misread,
      colour: '#e0a028',
      filter: { searched: 'misread' },
    },
    {
      label: SEARCHED['never-found'],
      items: target.never_found,
      colour: 'var(--bad)',
      filter: { searched: 'never-found' },
    },
    {
      label: SEARCHED['right-unseen'],
      items: target.right_without_finding,
      colour: 'var(--muted)',
      filter: { searched: 'right-unseen' },
    },
  ];
  return (
    <Card title="Where the searches ended" about={`${about}${count(target.items, 'item')} with a known target`}>
      <div className="error-split">
        <div className="bar">
          {parts.map(
            ({ label, items, colour }) => items > 0 && <i key={label} style={{ flex: items, background: colour }} />,
          )}
        </div>
        <div className="legend">
          {parts.map(({ label, items, colour, filter }) => (
            <a key={label} href={href('runs', run, { tab: 'results', ...filter })}>
              <i style={{ background: colour }} />
              <b>{items}</b> {label}
            </a>
          ))}
        </div>
      </div>
    </Card>
  );
}

export function SearchCards({ search: { match_only, judge, tools, model_calls, tokens } }: { search: SearchScores }) {
  const byName = Object.entries(tools.by_name).map(([name, calls]) => `${calls} ${toolName(name)}`);
  const cards = [
    [
      'By match alone',
      `${percent(match_only.accuracy)}%`,
      judge.ruled ? `The judge accepted ${judge.correct} of ${judge.ruled} more` : 'No judge has ruled',
    ],
    [
      'Tool calls',
      tools.calls.toLocaleString('en-US'),
      `on ${count(tools.items, 'item')} · ${tools.refused} refused`,
      byName.join(' · '),
    ],
    [
      'Model calls',
      model_calls.toLocaleString('en-US'),
      tokens.input
        ? `${count(tokens.input, 'token')} in · ${tokens.output.toLocaleString('en-US')} out`
        : 'No tokens reported',
    ],
  ];
  return cards.map(([name, figure, note, more]) => (
    <div key={name} className="card task-card">
      <span>{name}</span>
      <strong>{figure}</strong>
      <small>{note}</small>
      {more && <small>{more}</small>}
    </div>
  ));
}
