// The overview of all models, or with a dataset's name, its runs side by side.
import { GitCompareArrows } from 'lucide-react';
import { READERS } from '../../../shared/outcomes';
import { useApi } from '../../api/queries';
import { go, href, setParams, useRoute } from '../../app/route';
import { Select } from '../../ui/fields';
import { PageHeader } from '../../ui/Page';
import { Empty, Loaded } from '../../ui/states';
import { ComparePaperButtons } from '../paper/PaperButtons';
import { DatasetComparison } from './DatasetComparison';
import { OverviewPage } from './OverviewPage';
import './compare.css';

export function CompareScreen({ name }: { name?: string }) {
  const reader = useRoute((route) => route.params.reader);
  const query = useApi('runs.list', {});
  const scored = query.data?.filter((run) => run.overall.total > 0) ?? [];
  const runs = scored.filter((run) => run.dataset === name).toReversed();
  return (
    <>
      <PageHeader
        title={name ?? 'Compare'}
        parent={name ? { label: 'Compare', href: href('compare', undefined, { reader }) } : undefined}
        about={name ? undefined : 'Every model on every dataset, with 95% intervals'}
      >
        <Select
          disabled={scored.length === 0}
          aria-label="Dataset"
          none="All datasets"
          value={name}
          choices={[...new Set([...scored.map((run) => run.dataset), ...(name ? [name] : [])])].sort()}
          onChange={(dataset) => go('compare', dataset, { reader })}
        />
        <Select
          disabled={scored.length === 0}
          aria-label="Reader"
          none="Each run’s own reader"
          value={reader}
          choices={READERS.map((value) => ({ value, label: `The ${value} reader` }))}
          onChange={(value) => setParams({ reader: value, item: undefined })}
        />
        <ComparePaperButtons runs={scored} dataset={name} />
      </PageHeader>
      <Loaded query={query}>
        {() => {
          if (name === undefined) return <OverviewPage reader={reader} />;
          if (runs.length > 1) return <DatasetComparison dataset={name} runs={runs} reader={reader} />;
          return (
            <Empty icon={GitCompareArrows} title="A comparison takes two runs">
              {runs.length ? 'Only one' : 'No'} run on “{name}” has results. <a href={href('runs')}>Start a run</a> with
              another model or other settings, or import results.
            </Empty>
          );
        }}
      </Loaded>
    </>
  );
}
