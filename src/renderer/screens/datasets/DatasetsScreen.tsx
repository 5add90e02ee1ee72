import { FileSpreadsheet, Film, Trash2 } from 'lucide-react';
import type { DatasetSummary } from '../../../shared/datasets';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { desktop } from '../../api/transport';
import { href } from '../../app/route';
import { Button, IconButton } from '../../ui/Button';
import { CountLink } from '../../ui/CountLink';
import { PageHeader } from '../../ui/Page';
import { scrolls } from '../../ui/scrolling';
import { Loaded } from '../../ui/states';
import { Table } from '../../ui/Table';
import { NewDataset } from '../curate/make/NewDataset';
import { chooseAndImport, removeDataset } from './actions';
import { DemoCard } from './DemoCard';
import { ImportMenu } from './ImportMenu';
import './datasets.css';

function Starts() {
  return (
    <div className="starts">
      <DemoCard opens="datasets" />
      <section className="card">
        <Film size={20} />
        <h2>A benchmark</h2>
        <p>Video-MME, MVBench, TempCompass and more, by name. A run downloads only the videos of its own questions.</p>
        <div className="row">
          <a className="button" href={href('benchmarks')}>
            See the benchmarks
          </a>
          <Button onClick={() => chooseAndImport('folder')}>I have its folder…</Button>
        </div>
      </section>
      <section className="card">
        <FileSpreadsheet size={20} />
        <h2>Your own questions</h2>
        <p>
          A table or JSONL file with the columns <code>media</code>, <code>question</code> and <code>answer</code>, and
          options as <code>A</code>, <code>B</code>, and so on. Videos and pictures both work.
        </p>
        <Button onClick={() => chooseAndImport('file')}>Choose your file…</Button>
      </section>
    </div>
  );
}

function DatasetTable({ datasets }: { datasets: DatasetSummary[] }) {
  return (
    <div className="card">
      <Table
        label="Datasets"
        rows={datasets}
        rowId={({ name }) => name}
        sortable
        columns={[
          {
            title: 'Dataset',
            is: 'name',
            value: ({ name }) => name,
            cellHint: ({ source }) => source,
            cell: ({ name }) => <a href={href('datasets', name)}>{name}</a>,
          },
          { title: 'Format', className: 'truncate', value: ({ benchmarkTitle }) => benchmarkTitle },
          { title: 'Questions', is: 'number', value: ({ items }) => items },
          {
            title: 'Conflicting sets',
            is: 'number',
            value: ({ sets }) => sets,
            cell: ({ name, sets }) => <CountLink count={sets} href={href('datasets', name, { tab: 'sets' })} />,
          },
          { title: 'Media', is: 'number', value: ({ media }) => media },
          {
            cell: ({ name, missing, findings, downloadable }) => (
              <div className="row">
                {missing > 0 && (
                  <a className={`tag ${downloadable ? '' : 'warns'}`} href={href('datasets', name, { tab: 'media' })}>
                    {missing} {downloadable ? 'not downloaded' : 'missing'}
                  </a>
                )}
                {findings > 0 && (
                  <a className="tag warns" href={href('datasets', name, { tab: 'problems' })}>
                    {count(findings, 'problem')}
                  </a>
                )}
              </div>
            ),
          },
          {
            is: 'number',
            cell: ({ name }) => (
              <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => removeDataset(name)} />
            ),
          },
        ]}
      />
    </div>
  );
}

export function DatasetsScreen() {
  return (
    <>
      <PageHeader title="Datasets" about={desktop && 'Drop a folder or a file anywhere to import it'}>
        <NewDataset />
        <ImportMenu />
      </PageHeader>
      <Loaded query={useApi('datasets.list', {})}>
        {(datasets) => (
          <div className={`page ${datasets.length ? '' : 'welcome'}`} ref={scrolls}>
            {datasets.length ? (
              <DatasetTable datasets={datasets} />
            ) : (
              <hgroup>
                <h2>See what your model saw</h2>
                <p>
                  Evaluate video and image models, then open any result down to the frames, the prompt and the reply.
                </p>
              </hgroup>
            )}
            <Starts />
          </div>
        )}
      </Loaded>
    </>
  );
}
