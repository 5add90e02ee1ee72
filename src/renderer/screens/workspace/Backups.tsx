import { Archive, ArchiveRestore } from 'lucide-react';
import type { Backup } from '../../../shared/workspace-api';
import { useApi } from '../../api/queries';
import { Button } from '../../ui/Button';
import { Card } from '../../ui/Card';
import { Loaded } from '../../ui/states';
import { Table } from '../../ui/Table';
import { backUp, chooseAndBackUp, chooseAndRestore, restore, useBackupWork, whenMade } from './actions';

const REASONS: Record<Backup['reason'], string> = {
  manual: 'You asked for it',
  upgrade: 'Before an upgrade',
  restore: 'Before a restore',
  damaged: 'Damaged, and kept as it was',
};

const megabytes = (bytes: number) =>
  `${Math.max(0.1, bytes / 1e6).toLocaleString('en-US', { minimumFractionDigits: 1, maximumFractionDigits: 1 })} MB`;

export function Backups({ damaged = false }) {
  const { doing } = useBackupWork();
  const idle = doing === undefined;
  const controls = (
    <>
      <Button icon={ArchiveRestore} busy={doing === 'restore'} disabled={!idle} onClick={() => chooseAndRestore()}>
        Restore a file…
      </Button>
      <Button disabled={!idle || damaged} onClick={() => chooseAndBackUp()}>
        Back up to…
      </Button>
      <Button
        look="primary"
        icon={Archive}
        busy={doing === 'backup'}
        disabled={!idle || damaged}
        onClick={() => backUp()}
      >
        Back up now
      </Button>
    </>
  );
  return (
    <Card title="Backups" controls={controls}>
      <p className="explains">
        A backup holds every reply, vote, edit and setting, and the media that were made here. It holds no keys or other
        secrets, and no videos from outside the workspace. The backups listed here are inside the workspace, so keep one
        on another drive too.
      </p>
      <Loaded query={useApi('workspace.backups', {})}>
        {(backups) =>
          backups.length > 0 && (
            <Table
              label="Backups"
              rows={backups}
              rowId={({ path }) => path}
              columns={[
                { title: 'Made', is: 'name', cellHint: ({ path }) => path, cell: whenMade },
                { title: 'Why', value: ({ reason }) => REASONS[reason] },
                { title: 'Size', is: 'number', cell: ({ bytes }) => megabytes(bytes) },
                {
                  is: 'number',
                  cell: ({ reason, path }) =>
                    reason !== 'damaged' && (
                      <Button disabled={!idle} onClick={() => restore(path)}>
                        Restore
                      </Button>
                    ),
                },
              ]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}
