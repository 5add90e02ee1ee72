import { Download, FolderSearch, RefreshCw } from 'lucide-react';
import type { DatasetSummary } from '../../../shared/datasets';
import { count } from '../../../shared/text';
import { href, setParams, useRoute } from '../../app/route';
import { Button } from '../../ui/Button';
import { SearchBox } from '../../ui/fields';
import { PagedList } from '../../ui/PagedList';
import { Empty } from '../../ui/states';
import { downloadMedia } from '../catalogue/actions';
import { importPath, relink } from './actions';

export function MediaTab({ dataset }: { dataset: DatasetSummary }) {
  const { name, missing, media, mediaSource, downloadable } = dataset;
  const search = useRoute((route) => route.params.search);
  const where = mediaSource
    ? `Get them from ${mediaSource}, then choose their folder.`
    : 'Choose the folder that holds them.';
  return (
    <div className="faults">
      <header className="row">
        <p className="grow">
          {missing > 0 && downloadable
            ? `${media - missing} of ${count(media, 'file')} downloaded. A run downloads those that it needs.`
            : `${missing ? `${missing} of ${count(media, 'file')} cannot be found. ${where}` : 'These are the files that models are shown.'} Nothing is copied or moved.`}
        </p>
        <SearchBox value={search} onChange={(value) => setParams({ search: value })} />
        {missing > 0 && downloadable && (
          <Button icon={Download} onClick={() => downloadMedia({ dataset: name })}>
            Download all…
          </Button>
        )}
        {missing > 0 && (
          <Button icon={FolderSearch} onClick={() => relink(name)}>
            Relink from a folder…
          </Button>
        )}
      </header>
      <PagedList
        label="Media files"
        method="datasets.media"
        input={{ dataset: name, search }}
        rowHeight={50}
        empty={<Empty title="No file matches" />}
      >
        {(file) => (
          <>
            <span className="grow">
              <span className="truncate">{file.name}</span>
              <small className="truncate" title={file.path}>
                {file.missing && 'Expected at '}
                {file.path}
              </small>
            </span>
            {file.missing &&
              (downloadable ? <span className="tag">not downloaded</span> : <span className="tag warns">missing</span>)}
            <small>{count(file.items, 'question')}</small>
            <Button onClick={() => relink(name, file.name)}>{file.missing ? 'Locate…' : 'Change…'}</Button>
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
        <Button icon={RefreshCw} onClick={() => importPath(source, name)}>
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
