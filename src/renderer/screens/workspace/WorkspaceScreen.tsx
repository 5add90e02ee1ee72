import { FolderSearch } from 'lucide-react';
import { useApi } from '../../api/queries';
import { desktop } from '../../api/transport';
import { href, useTab } from '../../app/route';
import { Button } from '../../ui/Button';
import { Card } from '../../ui/Card';
import { Markdown } from '../../ui/Markdown';
import { PageHeader, Tabs } from '../../ui/Page';
import { scrolls } from '../../ui/scrolling';
import { Loaded, Notice } from '../../ui/states';
import { Table } from '../../ui/Table';
import { startEmpty } from './actions';
import { Backups } from './Backups';
import { RecentWorkspaces } from './RecentWorkspaces';
import { RemovedThings } from './RemovedThings';
import './workspace.css';

const TABS = [
  { id: 'overview', label: 'Overview' },
  { id: 'removed', label: 'Removed' },
  { id: 'checks', label: 'Checks' },
  { id: 'about', label: 'About' },
] as const;
const CHECKS: Record<string, string> = {
  node: 'Node',
  pictures: 'Pictures',
  workspace: 'Workspace',
  config: 'Model config',
};

function Checks() {
  const query = useApi('workspace.check', {});
  return (
    <Card
      title="This installation"
      about="The same checks as framejudge doctor"
      controls={<Button onClick={() => query.refetch()}>Check again</Button>}
    >
      <Loaded query={query}>
        {(checks) => (
          <Table
            label="Checks"
            rows={checks}
            rowId={({ name }) => name}
            columns={[
              { is: 'name', value: ({ name }) => CHECKS[name] ?? name },
              { cell: ({ ok }) => <span className={`tag ${ok ? 'good' : 'bad'}`}>{ok ? 'ok' : 'fault'}</span> },
              { className: 'detail', value: ({ detail }) => detail },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

function About() {
  return (
    <Loaded query={useApi('app.about', {})}>
      {({ version, notices }) => (
        <Card title={`FrameJudge ${version}`}>
          <div className="notices">
            <Markdown>{notices.replace(/^# .*/, '').replaceAll(/^## /gm, '### ')}</Markdown>
          </div>
        </Card>
      )}
    </Loaded>
  );
}

export function WorkspaceScreen() {
  const tab = useTab('workspace') ?? 'overview';
  const info = useApi('workspace.info', {}).data;
  return (
    <>
      <PageHeader title="Workspace" about={info?.path}>
        {desktop && (
          <Button icon={FolderSearch} onClick={() => desktop?.revealWorkspace()}>
            Show the folder
          </Button>
        )}
      </PageHeader>
      <Tabs current={tab} tabs={TABS.map((tab) => ({ ...tab, href: href('workspace', undefined, { tab: tab.id }) }))} />
      <div className="page workspace-page" ref={scrolls}>
        {tab === 'overview' && info?.damaged && (
          <Notice tone="error" action={<Button onClick={startEmpty}>Start empty</Button>}>
            This workspace’s database is damaged or missing. Restore a backup, or start with an empty database. The
            damaged files are kept either way.
          </Notice>
        )}
        {tab === 'overview' && <Backups damaged={info?.damaged} />}
        {tab === 'overview' && desktop && <RecentWorkspaces shell={desktop} />}
        {tab === 'removed' && <RemovedThings />}
        {tab === 'checks' && <Checks />}
        {tab === 'about' && <About />}
      </div>
    </>
  );
}
