// Choosing a file or folder: the system's dialog on the desktop, and this browser of the host's folders on the web.

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ArrowUp, File, Folder } from 'lucide-react';
import { useState } from 'react';
import { create } from 'zustand';
import type { PathRequest } from '../../shared/bridge';
import { desktop, listFolder } from '../api/transport';
import { arrowsMove } from './arrows';
import { Button, IconButton } from './Button';
import { Dialog } from './Dialog';
import { Loaded } from './states';

const SHOWN = 500;
const useRequest = create<{ open?: PathRequest & { resolve(path: string | null): void }; lastFolder: string }>(() => ({
  lastFolder: '.',
}));

export function choosePath(request: PathRequest): Promise<string | null> {
  return (
    desktop?.choosePath(request) ?? new Promise((resolve) => useRequest.setState({ open: { ...request, resolve } }))
  );
}

function Browser({ title, kind, onDone }: PathRequest & { onDone(path: string | null): void }) {
  const folder = useRequest((state) => state.lastFolder);
  const [typed, setTyped] = useState<string>();
  const listing = useQuery({
    queryKey: ['folders', folder],
    queryFn: () => listFolder(folder),
    placeholderData: keepPreviousData,
  });
  const path = typed ?? listing.data?.path ?? '';
  const enter = (lastFolder: string) => {
    useRequest.setState({ lastFolder });
    setTyped(undefined);
  };
  const canChoose = (entry: { folder: boolean }) => entry.folder || kind === 'file';
  const choose = (
    <Button
      look="primary"
      disabled={path === '' || (kind === 'file' && typed === undefined)}
      onClick={() => onDone(path)}
    >
      Choose this {kind}
    </Button>
  );
  return (
    <Dialog title={title} onClose={() => onDone(null)} footer={choose}>
      <div className="row">
        <input
          className="grow"
          aria-label="Path"
          value={path}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return;
            event.preventDefault();
            enter(path);
          }}
        />
        <IconButton
          icon={ArrowUp}
          label="Up one folder"
          disabled={!listing.data?.parent}
          onClick={() => enter(listing.data?.parent ?? '.')}
        />
      </div>
      <fieldset className="folder-list" aria-label="In this folder" data-arrows onKeyDown={arrowsMove('down')}>
        <Loaded query={listing}>
          {({ entries }) => (
            <>
              {entries.slice(0, SHOWN).map((entry) => (
                <Button
                  key={entry.path}
                  look="quiet"
                  icon={entry.folder ? Folder : File}
                  disabled={!canChoose(entry)}
                  tabIndex={entry === entries.find(canChoose) ? 0 : -1}
                  onClick={() => (entry.folder ? enter(entry.path) : setTyped(entry.path))}
                >
                  {entry.name}
                </Button>
              ))}
              {entries.length > SHOWN && (
                <small className="padded">{entries.length - SHOWN} more are not listed. Type the path above.</small>
              )}
            </>
          )}
        </Loaded>
      </fieldset>
    </Dialog>
  );
}

export function PathChooser() {
  const { open } = useRequest();
  if (!open) return null;
  const done = (path: string | null) => {
    useRequest.setState({ open: undefined });
    open.resolve(path);
  };
  return <Browser title={open.title} kind={open.kind} onDone={done} />;
}
