import { Undo2 } from 'lucide-react';
import type { CuratedDataset } from '../../../shared/curation/api';
import { useApi } from '../../api/queries';
import { href, setParams, useRoute } from '../../app/route';
import { PersonBadge } from '../../ui/AsPerson';
import { Button } from '../../ui/Button';
import { useShortcuts } from '../../ui/keys';
import { Named } from '../../ui/Named';
import { PageHeader, Tabs } from '../../ui/Page';
import { Loaded } from '../../ui/states';
import { attempt, toast } from '../../ui/toasts';
import { AgreementTab } from './AgreementTab';
import { write } from './actions';
import { DatasetPicker } from './DatasetPicker';
import { AuditTab } from './findings/AuditTab';
import { ValidateTab } from './findings/ValidateTab';
import { MakeTab } from './make/MakeTab';
import { NoItems } from './NoItems';
import { Progress } from './Progress';
import { ReleaseTab } from './release/ReleaseTab';
import { ReviewTab } from './review/ReviewTab';

import './curate.css';

const TABS = {
  make: 'Make',
  review: 'Review',
  validate: 'Validate',
  audit: 'Audit',
  agreement: 'Agreement',
  release: 'Release',
};

function View({ tab, dataset }: { tab: string; dataset: CuratedDataset }) {
  const { name, items } = dataset;
  if (tab === 'make') return <MakeTab dataset={name} />;
  // Frozen versions, and the rows of a source that could not be read, are there even with no item.
  if (tab === 'release') return <ReleaseTab dataset={name} isEmpty={items === 0} />;
  if (tab === 'validate') return <ValidateTab dataset={name} />;
  if (items === 0) return <NoItems dataset={name} />;
  if (tab === 'audit') return <AuditTab dataset={dataset} />;
  return tab === 'agreement' ? <AgreementTab dataset={dataset} /> : <ReviewTab dataset={dataset} />;
}

function Studio({ dataset }: { dataset: CuratedDataset }) {
  const { name, items, states, lastChange } = dataset;
  const wanted = useRoute((route) => route.params.tab);
  const counts: Record<string, number> = { review: items, agreement: states.disputed };
  const tabs = Object.entries(TABS).map(([id, label]) => ({
    ...{ id, label, count: counts[id] || undefined, warns: id === 'agreement' },
    href: href('curate', name, { tab: id }),
  }));
  const current = tabs.find(({ id }) => id === wanted)?.id ?? (items ? 'review' : 'make');
  const undo = async () => {
    const { summary, item } = await write('curation.undo', { dataset: name });
    toast(`Undid: ${summary}.`);
    if (current === 'review') setParams({ item: item ?? undefined });
  };
  // The other two tabs keep work of their own, which this undo knows nothing of.
  const undoes = current !== 'make' && current !== 'release';
  useShortcuts(
    'Review',
    undoes ? [{ keys: ['Mod+z', 'u'], does: 'Undo the last change', run: () => attempt(undo) }] : [],
  );
  return (
    <>
      <PageHeader title={name} parent={{ label: 'Curate', href: href('curate') }} about={dataset.benchmarkTitle}>
        <PersonBadge />
        {undoes && (
          <Button
            icon={Undo2}
            disabled={!lastChange}
            title={lastChange ? `Undo: ${lastChange}` : undefined}
            onClick={undo}
          >
            Undo
          </Button>
        )}
      </PageHeader>
      <Tabs tabs={tabs} current={current}>
        {current === 'review' && states.accepted + states.rejected === items && items > 0 && (
          <a className="onward" href={href('curate', name, { tab: 'release' })}>
            All decided. Release it
          </a>
        )}
        {items > 0 && <Progress dataset={dataset} />}
      </Tabs>
      <View tab={current} dataset={dataset} />
    </>
  );
}

export function CurateScreen({ name }: { name?: string }) {
  const query = useApi('curation.datasets', {});
  return name === undefined ? (
    <Loaded query={query} header={<PageHeader title="Curate" />}>
      {(datasets) => <DatasetPicker datasets={datasets} />}
    </Loaded>
  ) : (
    <Named query={query} name={name} noun="dataset" screen="curate">
      {(dataset) => <Studio dataset={dataset} />}
    </Named>
  );
}
