import type { ComparedRun, RunsComparison } from '../../../shared/compare-api';
import type { ReaderName } from '../../../shared/outcomes';
import { useApi } from '../../api/queries';
import { href } from '../../app/route';
import { Card } from '../../ui/Card';
import { scrolls } from '../../ui/scrolling';
import { Loaded } from '../../ui/states';
import { Findings } from '../runs/diagnosis/Findings';
import { TypeCounts, typeTable } from '../runs/diagnosis/TypeCounts';

function RunFindings({ run: { id, label }, reader }: { run: ComparedRun; reader?: ReaderName }) {
  const whole = (
    <a className="button quiet" href={href('runs', id, { tab: 'diagnosis', reader })}>
      Whole diagnosis
    </a>
  );
  return (
    <Card title={label} controls={whole}>
      <Loaded query={useApi('runs.diagnose', { run: id, reader })}>
        {({ findings }) => <Findings run={id} reader={reader} findings={findings} />}
      </Loaded>
    </Card>
  );
}

export function DiagnosisTab({
  comparison: { dataset, runs },
  reader,
}: {
  comparison: RunsComparison;
  reader?: ReaderName;
}) {
  const { data = [] } = useApi('labels.counts', { runs: runs.map(({ id }) => id) });
  const counts = data.map((run, index) => ({ ...run, label: runs[index]?.label }));
  const hasTypes = counts.some(({ types }) => types.some(({ person, model }) => person + model > 0));
  return (
    <div className="page" ref={scrolls}>
      {runs.map((run) => (
        <RunFindings key={run.id} run={run} reader={reader} />
      ))}
      {hasTypes && (
        <Card
          title="Failure types"
          about="The results of each run that have been given a type"
          saves={{ file: `${dataset}-failure-types`, table: () => typeTable(counts) }}
        >
          <TypeCounts runs={counts} />
        </Card>
      )}
    </div>
  );
}
