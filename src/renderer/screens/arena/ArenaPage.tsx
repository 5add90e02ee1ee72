import { Download, FolderInput, Trophy } from 'lucide-react';
import { useState } from 'react';
import type { ArenaSummary } from '../../../shared/arena/api';
import { useApi } from '../../api/queries';
import { href, useTab } from '../../app/route';
import { AsPerson, PersonBadge } from '../../ui/AsPerson';
import { Menu } from '../../ui/Menu';
import { Named } from '../../ui/Named';
import { PageHeader, Tabs } from '../../ui/Page';
import { chooseForArena, exportArena } from './actions';
import { BattlesTab } from './BattlesTab';
import { EvolveTab } from './EvolveTab';
import { JudgeTab } from './JudgeTab';
import { NoBattle } from './NoBattle';
import { ReliabilityTab } from './ReliabilityTab';
import { StepDialogs } from './StepDialog';
import { StepsTab } from './StepsTab';
import { StudyTab } from './StudyTab';
import { VideosTab } from './VideosTab';

const OPEN_VIEWS = { steps: StepsTab, videos: VideosTab, study: StudyTab, reliability: ReliabilityTab };
const PERSONAL_VIEWS = { judge: JudgeTab, evolve: EvolveTab, battles: BattlesTab };

const EXPORTS = [
  ['battles', 'Everything', 'questions, battles, votes'],
  ['votes', 'People’s votes', 'to merge elsewhere'],
  ['history', 'History', 'judged battles'],
  ['leaderboard', 'Leaderboard zip', 'model verdicts'],
  ['judge', 'Judge folder', 'a file a battle'],
  ['evolve', 'Evolve folder', 'a file a question'],
] as const;

function View({ tab, arena }: { tab: string; arena: ArenaSummary }) {
  if (Object.hasOwn(PERSONAL_VIEWS, tab)) {
    const Personal = PERSONAL_VIEWS[tab as keyof typeof PERSONAL_VIEWS];
    if (arena.battles === (tab === 'battles' ? 0 : arena.waiting)) return <NoBattle arena={arena} />;
    return (
      <AsPerson
        title="Who is judging?"
        about="Your name is saved with each vote, so that several people’s votes can be merged and compared."
      >
        {(judge) => <Personal key={judge} arena={arena} judge={judge} />}
      </AsPerson>
    );
  }
  const Open = Object.hasOwn(OPEN_VIEWS, tab) ? OPEN_VIEWS[tab as keyof typeof OPEN_VIEWS] : StepsTab;
  return <Open arena={arena} />;
}

function Arena({ arena }: { arena: ArenaSummary }) {
  const { name, battles, waiting, videos, missing, proposed } = arena;
  // Settled on arrival, so that the screen does not change under the user when the first answers come in.
  const [opening] = useState(battles > waiting && videos > missing ? 'judge' : 'steps');
  const tab = useTab('arena') ?? opening;
  const tabs = [
    { id: 'steps', label: 'Steps' },
    { id: 'videos', label: 'Videos', count: videos, warns: missing > 0 },
    { id: 'judge', label: 'Judge' },
    { id: 'evolve', label: 'Evolve', count: proposed || undefined },
    { id: 'battles', label: 'Battles', count: battles },
    { id: 'study', label: 'Study' },
    { id: 'reliability', label: 'Agreement' },
  ] as const;
  const imports = [
    { label: 'A file…', hint: 'battles, votes, zip', run: () => chooseForArena('file', name) },
    { label: 'A folder…', hint: 'videos, verdicts', run: () => chooseForArena('folder', name) },
  ];
  return (
    <>
      <PageHeader title={name} parent={{ label: 'Arena', href: href('arena') }}>
        <PersonBadge />
        <Menu label="Merge in" icon={FolderInput} choices={imports} />
        <Menu
          label="Export"
          icon={Download}
          choices={EXPORTS.map(([format, label, hint]) => ({
            label: `${label}…`,
            hint,
            run: () => exportArena(name, format),
          }))}
        />
        <a className="button" href={href('leaderboard', name)}>
          <Trophy size={15} />
          Leaderboard
        </a>
      </PageHeader>
      <Tabs tabs={tabs.map((tab) => ({ ...tab, href: href('arena', name, { tab: tab.id }) }))} current={tab} />
      <View key={tab} tab={tab} arena={arena} />
      <StepDialogs arena={name} />
    </>
  );
}

export function ArenaPage({ name }: { name: string }) {
  return (
    <Named query={useApi('arena.list', {})} name={name} noun="arena" screen="arena">
      {(arena) => <Arena key={arena.name} arena={arena} />}
    </Named>
  );
}
