import { EyeOff } from 'lucide-react';
import type { CuratedDataset } from '../../../shared/curation/api';
import { useApi } from '../../api/queries';
import type { TabOf } from '../../app/addresses';
import { TABS } from '../../app/addresses';
import { href, useTab } from '../../app/route';
import { PersonBadge } from '../../ui/AsPerson';
import { Button } from '../../ui/Button';
import { Named } from '../../ui/Named';
import { PageHeader, Tabs } from '../../ui/Page';
import { Empty, Loaded } from '../../ui/states';
import { AgreementTab } from './AgreementTab';
import { DatasetPicker } from './DatasetPicker';
import { AuditTab } from './findings/AuditTab';
import { ValidateTab } from './findings/ValidateTab';
import { MakeTab } from './make/MakeTab';
import { NamePrompt } from './NamePrompt';
import { NoItems } from './NoItems';
import { Progress } from './Progress';
import { ReleaseTab } from './release/ReleaseTab';
import { ReviewTab } from './review/ReviewTab';
import { useBlindPass } from './review/useBlindPass';
import { UndoButtons } from './UndoButtons';

import './curate.css';

const LABELS: Record<TabOf<'curate'>, string> = {
  make: 'Make',
  review: 'Review',
  validate: 'Validate',
  audit: 'Audit',
  agreement: 'Agreement',
  release: 'Release',
};

function View({ tab, dataset }: { tab: TabOf<'curate'>; dataset: CuratedDataset }) {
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
  const { name, items, states } = dataset;
  // The counts of states tell of other people's decisions.
  const [blind, leave] = useBlindPass(name);
  const wanted = useTab('curate');
  const counts: Record<string, number> = { review: items, agreement: blind ? 0 : states.disputed };
  const tabs = TABS.curate.map((id) => ({
    ...{ id, label: LABELS[id], count: counts[id] || undefined, warns: id === 'agreement' },
    href: href('curate', name, { tab: id }),
  }));
  const current = wanted ?? (items ? 'review' : 'make');
  return (
    <>
      <PageHeader title={name} parent={{ label: 'Curate', href: href('curate') }} about={dataset.benchmarkTitle}>
        <PersonBadge />
        {current !== 'release' && <UndoButtons dataset={name} tab={current} />}
      </PageHeader>
      <Tabs tabs={tabs} current={current}>
        {current === 'review' && !blind && states.accepted + states.rejected === items && items > 0 && (
          <a className="onward" href={href('curate', name, { tab: 'release' })}>
            All decided. Release it
          </a>
        )}
        {items > 0 &&
          (blind ? <small>Blind pass: others’ decisions are hidden</small> : <Progress dataset={dataset} />)}
      </Tabs>
      {blind && current !== 'review' && current !== 'make' ? (
        <Empty
          icon={EyeOff}
          title="You are in a blind pass"
          action={<Button onClick={leave}>Leave the blind pass</Button>}
        >
          This tab can show keys, and other people’s decisions.
        </Empty>
      ) : (
        <View tab={current} dataset={dataset} />
      )}
      <NamePrompt />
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
