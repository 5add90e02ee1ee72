import { settingText } from '../../../shared/compare/measures';
import { settingsTable } from '../../../shared/compare/tables';
import type { RunsComparison } from '../../../shared/compare-api';
import { Card } from '../../ui/Card';
import { scrolls } from '../../ui/scrolling';
import { Empty } from '../../ui/states';
import { type Column, Table } from '../../ui/Table';

export function SettingsTab({ comparison }: { comparison: RunsComparison }) {
  const { dataset, runs, differing } = comparison;
  if (differing.length === 0)
    return <Empty title="No setting differs">These runs differ only in the replies that the model gave.</Empty>;
  return (
    <div className="page" ref={scrolls}>
      <Card
        title="Settings that differ"
        about="Any of these can move a score. Bold where a run departs from the baseline"
        saves={{ file: `${dataset}-settings`, table: () => settingsTable(comparison) }}
      >
        <div className="wide-table differing" ref={scrolls}>
          <Table
            label="Settings that differ"
            rows={differing}
            rowId={({ setting }) => setting}
            columns={[
              { title: 'Setting', is: 'name', value: ({ setting }) => setting },
              ...runs.map(
                ({ label }, index): Column<(typeof differing)[number]> => ({
                  title: (
                    <>
                      <span className="wrapped-name">{label}</span>{' '}
                      {index === 0 && <span className="tag">baseline</span>}
                    </>
                  ),
                  className: ({ values }) =>
                    settingText(values[index]) === settingText(values[0]) ? 'muted' : 'departs',
                  value: ({ values }) => settingText(values[index]) || 'not set',
                }),
              ),
            ]}
          />
        </div>
      </Card>
    </div>
  );
}
