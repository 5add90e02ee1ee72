import { Combine, FileArchive, FolderPlus, X } from 'lucide-react';
import { useState } from 'react';
import type { PathRequest } from '../../../shared/bridge';
import { Button, IconButton } from '../../ui/Button';
import { FormDialog } from '../../ui/Form';
import { choosePath } from '../../ui/PathChooser';
import { Table } from '../../ui/Table';
import { mergeShards } from './actions';
import './sharing.css';

export function MergeDialog({ onClose }: { onClose(): void }) {
  const [paths, setPaths] = useState<string[]>([]);
  const add = async (request: PathRequest) => {
    const path = await choosePath(request);
    if (path) setPaths((earlier) => [...new Set([...earlier, path])]);
  };
  return (
    <FormDialog
      label="Merge shards"
      action="Merge"
      icon={Combine}
      ready
      onSubmit={() => mergeShards(paths)}
      onClose={onClose}
    >
      <p className="muted">
        Joins the shards of a run into one run here, with no call. The shards in this workspace count too, and no source
        is changed.
      </p>
      {paths.length > 0 && (
        <Table
          label="Sources"
          className="shard-sources"
          rows={paths}
          rowId={(path) => path}
          columns={[
            { className: 'mono', value: (path) => path },
            {
              is: 'number',
              cell: (path) => (
                <IconButton
                  icon={X}
                  label={`Leave out ${path}`}
                  onClick={() => setPaths(paths.filter((other) => other !== path))}
                />
              ),
            },
          ]}
        />
      )}
      <div className="row">
        <Button
          icon={FolderPlus}
          onClick={() => add({ title: 'Choose a workspace, or a folder of workspaces or backups', kind: 'folder' })}
        >
          Add a folder…
        </Button>
        <Button icon={FileArchive} onClick={() => add({ title: 'Choose a backup', kind: 'file' })}>
          Add a backup…
        </Button>
      </div>
    </FormDialog>
  );
}
