import { ListChecks } from 'lucide-react';
import type { CuratedDataset } from '../../../shared/curation/api';
import { REVIEW_STATES } from '../../../shared/curation/review';
import { href } from '../../app/route';
import { NumberHeads } from '../../ui/NumberHeads';
import { PageHeader } from '../../ui/Page';
import { scrolls } from '../../ui/scrolling';
import { Empty } from '../../ui/states';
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
            <table>
              <thead>
                <tr>
                  <th>Dataset</th>
                  <th>Format</th>
                  <NumberHeads titles={['Items', ...REVIEW_STATES.map((state) => STATES[state].title)]} />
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
