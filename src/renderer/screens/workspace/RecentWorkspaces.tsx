import { useQuery } from '@tanstack/react-query';
import { FolderOpen } from 'lucide-react';
import type { Shell } from '../../../shared/bridge';
import { fileName } from '../../../shared/text';
import { Button } from '../../ui/Button';
import { Card } from '../../ui/Card';
import { Table } from '../../ui/Table';

export function RecentWorkspaces({ shell }: { shell: Shell }) {
  const { data: recent = [], refetch } = useQuery({ queryKey: ['recent'], queryFn: () => shell.recentWorkspaces() });
  const open = async (path?: string) => {
    const opened = await shell.openWorkspace(path);
    await refetch();
    if (path && !opened) throw new Error(`${path} is no longer there. If it is on another drive, plug that in.`);
  };
  return (
    <Card
      title="Other workspaces"
      controls={
        <Button icon={FolderOpen} onClick={() => open()}>
          Open or make one…
        </Button>
      }
    >
      <p className="explains">
        A workspace is a folder with its own datasets, runs, votes and models. Each opens in its own window.
      </p>
      {recent.length > 0 && (
        <Table
          label="Recent workspaces"
          rows={recent}
          rowId={(path) => path}
          columns={[
            {
              is: 'name',
              cell: (path) => (
                <>
                  {fileName(path)}
                  <small className="under">{path}</small>
                </>
              ),
            },
            {
              is: 'number',
              cell: (path) => (
                <Button aria-label={`Open ${path}`} onClick={() => open(path)}>
                  Open
                </Button>
              ),
            },
          ]}
        />
      )}
    </Card>
  );
}
