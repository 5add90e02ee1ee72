import { ClipboardCheck, Play } from 'lucide-react';
import { useState } from 'react';
import type { DatasetSummary } from '../../../shared/datasets';
import { useApi } from '../../api/queries';
import { href, useTab } from '../../app/route';
import { Button } from '../../ui/Button';
import { Named } from '../../ui/Named';
import { PageHeader, type Tab, Tabs } from '../../ui/Page';
import { NewRunDialog } from '../runs/NewRunDialog';
import { AnswerTab } from './AnswerTab';
import { MediaTab, ProblemsTab } from './FaultTabs';
import { GazeTab } from './GazeTab';
import { QuestionsTab } from './QuestionsTab';
import { SetsTab } from './SetsTab';

const VIEWS = {
  questions: QuestionsTab,
  sets: SetsTab,
  gaze: GazeTab,
  answer: AnswerTab,
  media: MediaTab,
  problems: ProblemsTab,
};

function Dataset({ dataset }: { dataset: DatasetSummary }) {
  const wanted = useTab('datasets');
  const [starting, setStarting] = useState(false);
  const tab = (id: keyof typeof VIEWS, label: string, count: number | undefined, warns = false): Tab => ({
    id,
    label,
    count,
    warns,
    href: href('datasets', dataset.name, { tab: id }),
  });
  const tabs = [
    tab('questions', 'Questions', dataset.items),
    tab('sets', 'Conflicting sets', dataset.sets),
    ...(dataset.gaze > 0 || dataset.hasWindows || (dataset.benchmark === 'custom' && dataset.hasVideo)
      ? [tab('gaze', 'Gaze and timeline', dataset.gaze || undefined)]
      : []),
    tab('answer', 'Answer them yourself', undefined),
    dataset.missing && !dataset.downloadable
      ? tab('media', 'Missing media', dataset.missing, true)
      : tab('media', 'Media', dataset.media),
    tab('problems', 'Problems', dataset.findings, true),
  ].filter(({ count }) => count !== 0);
  const current = (tabs.find(({ id }) => id === wanted)?.id ?? 'questions') as keyof typeof VIEWS;
  const View = VIEWS[current];
  return (
    <>
      <PageHeader
        title={dataset.name}
        parent={{ label: 'Datasets', href: href('datasets') }}
        about={<span title={dataset.source}>{dataset.benchmarkTitle}</span>}
      >
        <a className="button" href={href('curate', dataset.name)}>
          <ClipboardCheck size={15} />
          Curate
        </a>
        <Button look="primary" icon={Play} onClick={() => setStarting(true)}>
          New run
        </Button>
      </PageHeader>
      <Tabs tabs={tabs} current={current} />
      <View dataset={dataset} />
      {starting && <NewRunDialog dataset={dataset.name} onClose={() => setStarting(false)} />}
    </>
  );
}

export function DatasetPage({ name }: { name: string }) {
  return (
    <Named query={useApi('datasets.list', {})} name={name} noun="dataset" screen="datasets">
      {(dataset) => <Dataset dataset={dataset} />}
    </Named>
  );
}
