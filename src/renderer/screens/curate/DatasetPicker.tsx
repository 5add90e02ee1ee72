import { ListChecks } from 'lucide-react';
import type { CuratedDataset } from '../../../shared/curation/api';
import { REVIEW_STATES } from '../../../shared/curation/review';
import { href } from '../../app/route';
import { PageHeader } from '../../ui/Page';
import { Empty } from '../../ui/states';

export function DatasetPicker({ datasets }: { datasets: CuratedDataset[] }) {
  return (
    <>
      <PageHeader title="Curate" about="Make, check, fix and release a question set" />
      {datasets.length === 0 ? (
        <Empty icon={ListChecks} title="No question set yet">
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
                      {state}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {datasets.map(({ name, benchmarkTitle, items, states }) => (
                  <tr key={name}>
                    <th scope="row">
                      <a href={href('curate', name)}>{name}</a>
                    </th>
                    <td>{benchmarkTitle}</td>
                    <td className="number">{items.toLocaleString('en-US')}</td>
                    {REVIEW_STATES.map((state) => (
                      <td key={state} className="number">
                        {states[state] ? (
                          <a href={href('curate', name, { tab: 'review', state })}>
                            {states[state].toLocaleString('en-US')}
                          </a>
                        ) : (
                          <span className="muted">0</span>
                        )}
                      </td>
                    ))}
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
