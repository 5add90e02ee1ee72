import { FolderSearch, RefreshCw } from 'lucide-react';
import type { DatasetSummary } from '../../../shared/datasets';
import { count } from '../../../shared/text';
import { href } from '../../app/route';
import { Button } from '../../ui/Button';
import { PagedList } from '../../ui/PagedList';
import { Empty } from '../../ui/states';
import { importPath, relink } from './actions';

export function MissingTab({ dataset: { name, missing, media, mediaSource } }: { dataset: DatasetSummary }) {
  return (
    <div className="faults">
      <header className="row">
        <p className="grow">
          {missing} of {count(media, 'file')} cannot be found.{' '}
          {mediaSource
            ? `Get them from ${mediaSource}, then choose their folder.`
            : 'Choose the folder that holds them.'}{' '}
          Nothing is copied or moved.
        </p>
        <Button icon={FolderSearch} onClick={() => relink(name)}>
          Relink from a folder…
        </Button>
      </header>
      <PagedList
        label="Missing files"
        method="datasets.missing"
        input={{ dataset: name }}
        rowHeight={50}
        empty={<Empty title="Nothing is missing" />}
      >
        {(file) => (
          <>
            <span className="grow">
              <span className="truncate">{file.name}</span>
              <small className="truncate">Expected at {file.path}</small>
            </span>
            <small>{count(file.items, 'question')}</small>
            <Button onClick={() => relink(name, file.name)}>Locate…</Button>
          </>
        )}
      </PagedList>
    </div>
  );
}

export function ProblemsTab({ dataset: { name, source } }: { dataset: DatasetSummary }) {
  return (
    <div className="faults">
      <header className="row">
        <p className="grow">
          Everything else was imported. Correct these in the source and import it again, or edit them here; edits, and
          replies to unchanged questions, are kept.
        </p>
        <Button icon={RefreshCw} onClick={() => importPath(source)}>
          Import again
        </Button>
      </header>
      <PagedList
        label="Problems"
        method="datasets.findings"
        input={{ dataset: name }}
        rowHeight={60}
        empty={<Empty title="No problems" />}
      >
        {({ severity, message, item }) => (
          <>
            <span className={`tag ${severity === 'error' ? 'bad' : 'warns'}`}>{severity}</span>
            <span className="grow finding" title={message}>
              {message}
            </span>
            {item !== null && (
              <a className="button" href={href('datasets', name, { item, show: 'all' })}>
                Show
              </a>
            )}
            {item !== null && (
              <a className="button" href={href('curate', name, { tab: 'review', item })}>
                Edit
              </a>
            )}
          </>
        )}
      </PagedList>
    </div>
  );
}
