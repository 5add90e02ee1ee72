import { settingText } from '../../../shared/compare/measures';
import { settingsTable } from '../../../shared/compare/tables';
import type { RunsComparison } from '../../../shared/compare-api';
import { Card } from '../../ui/Card';
import { scrolls } from '../../ui/scrolling';
import { Empty } from '../../ui/states';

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
          <table aria-label="Settings that differ">
            <thead>
              <tr>
                <th>Setting</th>
                {runs.map(({ id, label }, index) => (
                  <th key={id}>
                    <span className="wrapped-name">{label}</span> {index === 0 && <span className="tag">baseline</span>}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {differing.map(({ setting, values }) => (
                <tr key={setting}>
                  <th scope="row">{setting}</th>
                  {runs.map(({ id }, index) => {
                    const text = settingText(values[index]);
                    return (
                      <td key={id} className={text === settingText(values[0]) ? 'muted' : 'departs'}>
                        {text || 'not set'}
                      </td>
                    );
                  })}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </Card>
    </div>
  );
}
