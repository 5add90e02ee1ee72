import { Check, Plus } from 'lucide-react';
import { measureTitle } from '../../../shared/compare/headline';
import { runLabel } from '../../../shared/compare/measures';
import type { RunsComparison } from '../../../shared/compare-api';
import type { ReaderName } from '../../../shared/outcomes';
import type { RunSummary } from '../../../shared/runs';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { setParams, useRoute, useTab } from '../../app/route';
import { Button } from '../../ui/Button';
import { Select } from '../../ui/fields';
import { Tabs } from '../../ui/Page';
import { Loaded } from '../../ui/states';
import { BattlesButton } from './BattlesButton';
import { CostTab } from './CostTab';
import { DiagnosisTab } from './DiagnosisTab';
import { DifferencesTab } from './DifferencesTab';
import { FlipsTab } from './FlipsTab';
import { useBreakdown, useLink } from './parts';
import { SettingsTab } from './SettingsTab';

const CHOSEN_AT_FIRST = 6;

function Views({ comparison, reader }: { comparison: RunsComparison; reader?: ReaderName }) {
  const tab = useTab('compare') ?? 'differences';
  const link = useLink();
  const tabs = [
    { id: 'differences', label: 'Differences' },
    { id: 'diagnosis', label: 'Diagnosis' },
    { id: 'flipped', label: 'Flipped items' },
    { id: 'cost', label: `${measureTitle(comparison.measure)} and cost` },
    { id: 'settings', label: 'Settings that differ', count: comparison.differing.length },
  ] as const;
  return (
    <>
      <Tabs tabs={tabs.map((tab) => ({ ...tab, href: link({ tab: tab.id }) }))} current={tab} />
      {tab === 'differences' && <DifferencesTab comparison={comparison} />}
      {tab === 'diagnosis' && <DiagnosisTab comparison={comparison} reader={reader} />}
      {tab === 'flipped' && <FlipsTab comparison={comparison} reader={reader} />}
      {tab === 'cost' && <CostTab comparison={comparison} />}
      {tab === 'settings' && <SettingsTab comparison={comparison} />}
    </>
  );
}

/** `runs` are two or more, oldest first. */
export function DatasetComparison({
  dataset,
  runs,
  reader,
}: {
  dataset: string;
  runs: RunSummary[];
  reader?: ReaderName;
}) {
  const params = useRoute((route) => route.params);
  const ids = runs.map(({ id }) => id);
  const asked = ids.filter((id) => [params.base, ...(params.runs ?? '').split(',')].includes(String(id)));
  const chosen = asked.length > 1 ? asked : [...new Set([...asked, ...ids.slice(-CHOSEN_AT_FIRST)])];
  const base = chosen.find((id) => String(id) === params.base) ?? (chosen[0] as number);
  const others = chosen.filter((id) => id !== base);
  const { by } = useBreakdown(dataset);
  const query = useApi('compare.runs', { runs: [base, ...others], reader, by }, { keep: true });
  const choose = (first: number, all: number[]) =>
    setParams({ base: String(first), runs: [...new Set(all)].join(), a: undefined, b: undefined, item: undefined });
  return (
    <>
      <div className="run-picks">
        <div className="row">
          <span className="muted">Baseline</span>
          <Select
            aria-label="Baseline"
            value={String(base)}
            choices={runs.map(({ id, name, variant, label }) => ({
              value: String(id),
              label: runLabel(name, dataset, variant, label),
            }))}
            onChange={(value) => choose(Number(value), chosen)}
          />
        </div>
        <fieldset aria-label="Runs to compare">
          {runs
            .filter(({ id }) => id !== base)
            .map(({ id, name, variant, label, overall }) => {
              const on = others.includes(id);
              return (
                <Button
                  key={id}
                  icon={on ? Check : Plus}
                  aria-pressed={on}
                  title={`Run ${id}, with ${count(overall.total, 'result')}`}
                  disabled={on && others.length === 1}
                  onClick={() => choose(base, on ? others.filter((other) => other !== id) : [...others, id])}
                >
                  {runLabel(name, dataset, variant, label)}
                </Button>
              );
            })}
        </fieldset>
        <BattlesButton dataset={dataset} runs={runs} first={[base, ...others]} />
      </div>
      <Loaded query={query}>{(comparison) => <Views comparison={comparison} reader={reader} />}</Loaded>
    </>
  );
}
