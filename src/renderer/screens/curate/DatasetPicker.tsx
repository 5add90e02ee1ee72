import { ListChecks } from 'lucide-react';
import type { CuratedDataset } from '../../../shared/curation/api';
import { REVIEW_STATES } from '../../../shared/curation/review';
import { href } from '../../app/route';
import { PageHeader } from '../../ui/Page';
import { Empty } from '../../ui/states';
import { NewDataset } from './make/NewDataset';
import { Progress } from './Progress';
import { STATES } from './StateMark';

export function DatasetPicker({ datasets }: { datasets: CuratedDataset[] }) {
  return (
    <>
      <PageHeader title="Curate" about="Make, check, fix and release a question set">
        <NewDataset />
      </PageHeader>
      {datasets.length === 0 ? (
        <Empty icon={ListChecks} title="No question set yet" action={<NewDataset look="primary" />}>
          Start a new one, or import one on the <a href={href('datasets')}>Datasets</a> screen.
        </Empty>
      ) : (
        <div className="page">
          <div className="card">
            <table>
              <thead>
                <tr>
                  <th>Dataset</th>
                  <th>Format</th>
                  <th className="number">Items</th>
                  {REVIEW_STATES.map((state) => (
                    <th key={state} className="number">
                      {STATES[state].title}
                    </th>
                  ))}
                  <td />
                </tr>
              </thead>
              <tbody>
                {datasets.map((dataset) => (
                  <tr key={dataset.name}>
                    <th scope="row">
                      <a href={href('curate', dataset.name)}>{dataset.name}</a>
                    </th>
                    <td>{dataset.benchmarkTitle}</td>
                    <td className="number">{dataset.items.toLocaleString('en-US')}</td>
                    {REVIEW_STATES.map((state) => (
                      <td key={state} className="number">
                        {dataset.states[state] ? (
                          <a href={href('curate', dataset.name, { tab: 'review', state })}>
                            {dataset.states[state].toLocaleString('en-US')}
                          </a>
                        ) : (
                          <span className="muted">0</span>
                        )}
                      </td>
                    ))}
                    <td>
                      <Progress dataset={dataset} />
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        </div>
      )}
    </>
  );
}
