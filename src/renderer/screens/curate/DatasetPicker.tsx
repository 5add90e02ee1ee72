import { ListChecks } from 'lucide-react';
import type { CuratedDataset } from '../../../shared/curation/api';
import { REVIEW_STATES } from '../../../shared/curation/review';
import { href } from '../../app/route';
import { CountLink } from '../../ui/CountLink';
import { PageHeader } from '../../ui/Page';
import { scrolls } from '../../ui/scrolling';
import { Empty } from '../../ui/states';
import { type Column, Table } from '../../ui/Table';
import { NewDataset } from './make/NewDataset';
import { Progress } from './Progress';
import { STATES } from './StateMark';

export function DatasetPicker({ datasets }: { datasets: CuratedDataset[] }) {
  return (
    <>
      <PageHeader title="Curate" about="Make, check, fix and release a question set">
        {datasets.length > 0 && <NewDataset look="primary" />}
      </PageHeader>
      {datasets.length === 0 ? (
        <Empty icon={ListChecks} title="No dataset yet" action={<NewDataset look="primary" />}>
          Start a new one, or import one on the <a href={href('datasets')}>Datasets</a> screen.
        </Empty>
      ) : (
        <div className="page" ref={scrolls}>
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
                  cell: ({ name }) => <a href={href('curate', name)}>{name}</a>,
                },
                { title: 'Format', value: ({ benchmarkTitle }) => benchmarkTitle },
                { title: 'Items', is: 'number', value: ({ items }) => items },
                ...REVIEW_STATES.map(
                  (state): Column<CuratedDataset> => ({
                    title: STATES[state].title,
                    is: 'number',
                    value: ({ states }) => states[state],
                    cell: ({ name, states }) => (
                      <CountLink count={states[state]} href={href('curate', name, { tab: 'review', state })} />
                    ),
                  }),
                ),
                { cell: (dataset) => <Progress dataset={dataset} /> },
              ]}
            />
          </div>
        </div>
      )}
    </>
  );
}
