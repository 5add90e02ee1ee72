import { Library } from 'lucide-react';
import type { CuratedDataset } from '../../../shared/curation/api';
import { useApi } from '../../api/queries';
import { href, useRoute } from '../../app/route';
import { PageHeader, Tabs } from '../../ui/Page';
import { Empty, Loaded, Loading } from '../../ui/states';
import { DatasetPicker } from './DatasetPicker';
import { MakeTab } from './make/MakeTab';
import { ReleaseTab } from './release/ReleaseTab';

const TABS = { make: 'Make', release: 'Release' };

function Studio({ dataset }: { dataset: CuratedDataset }) {
  const wanted = useRoute((route) => route.params.tab);
  const tabs = Object.entries(TABS).map(([id, label]) => ({
    id,
    label,
    href: href('curate', dataset.name, { tab: id }),
  }));
  const current = tabs.find(({ id }) => id === wanted)?.id ?? 'make';
  return (
    <>
      <PageHeader
        title={dataset.name}
        parent={{ label: 'Curate', href: href('curate') }}
        about={dataset.benchmarkTitle}
      />
      <Tabs tabs={tabs} current={current} />
      {current === 'make' && <MakeTab dataset={dataset.name} />}
      {current === 'release' && <ReleaseTab dataset={dataset.name} />}
    </>
  );
}

export function CurateScreen({ name }: { name?: string }) {
  const query = useApi('curation.datasets', {});
  return (
    <Loaded query={query}>
      {(datasets) => {
        if (name === undefined) return <DatasetPicker datasets={datasets} />;
        const dataset = datasets.find((candidate) => candidate.name === name);
        if (dataset) return <Studio dataset={dataset} />;
        if (query.isFetching) return <Loading />;
        return (
          <Empty icon={Library} title={`There is no dataset "${name}"`}>
            Choose one on the <a href={href('curate')}>Curate</a> screen.
          </Empty>
        );
      }}
    </Loaded>
  );
}
