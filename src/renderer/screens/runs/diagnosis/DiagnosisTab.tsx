import { useCallback } from 'react';
import { type Confusion, type Diagnosis, type Where, whereText } from '../../../../shared/diagnosis';
import type { ReaderName } from '../../../../shared/outcomes';
import { type Canvas, type Palette, PERCENT_AXIS, rowPlot } from '../../../../shared/plot-style';
import type { RunDetail } from '../../../../shared/runs';
import { count, percent } from '../../../../shared/text';
import { useApi } from '../../../api/queries';
import { Card } from '../../../ui/Card';
import { CountLink } from '../../../ui/CountLink';
import { Figure } from '../../../ui/Figure';
import { scrolls } from '../../../ui/scrolling';
import { Loaded } from '../../../ui/states';
import { type Column, Table } from '../../../ui/Table';
import { resultsWhere } from '../where';
import { FailureTypes } from './FailureTypes';
import { Findings } from './Findings';

type Link = (where: Where) => string;

function ConfusionTable({
  table: { task, keys, answers, counts },
  isNamed,
  link,
}: {
  table: Confusion;
  isNamed: boolean;
  link: Link;
}) {
  const columns = answers.map(
    (answer, column): Column<number> => ({
      title: answer,
      is: 'number',
      className: (row) => keys[row] === answer && 'agreed',
      cell: (row) => (
        <CountLink
          count={counts[row]?.[column] ?? 0}
          href={link({ ...(isNamed && { task }), '@key': keys[row] as string, '@answer': answer })}
        />
      ),
    }),
  );
  return (
    <div className="stack">
      {isNamed && <h3 className="truncate">{task}</h3>}
      <Table
        label={`Answers against keys: ${task}`}
        rows={[...keys.keys()]}
        rowId={(row) => row}
        columns={[{ title: 'Answered', is: 'name', cell: (row) => `Key ${keys[row]}` }, ...columns]}
      />
    </div>
  );
}

function Slices({
  diagnosis: { slices, slices_tried: tried },
  name,
  link,
}: {
  diagnosis: Diagnosis;
  name: string;
  link: Link;
}) {
  const plot = useCallback(
    (canvas: Canvas) => {
      const rows = slices.map((slice) => ({
        ...slice,
        name: whereText(slice.where),
        value: slice.accuracy,
        faint: !slice.clear,
      }));
      return rowPlot(rows, canvas, { title: 'Accuracy on the weakest slices, with 95% intervals', x: PERCENT_AXIS });
    },
    [slices],
  );
  const draw = useCallback((width: number, palette: Palette) => plot({ width, palette }), [plot]);
  return (
    <Card
      title="Weakest slices"
      about={`Each against the other items of its tasks, corrected for the ${count(tried, 'slice')} tried`}
      saves={{ file: `${name}-slices`, plot }}
    >
      <div className="breakdown">
        <Table
          label="Weakest slices"
          besidePlot
          rows={slices}
          rowId={({ where }) => whereText(where)}
          columns={[
            {
              title: 'Slice',
              is: 'name',
              className: 'truncate',
              cellHint: ({ where }) => whereText(where),
              cell: ({ where }) => <a href={link(where)}>{whereText(where)}</a>,
            },
            { title: 'Items', is: 'number', value: ({ total }) => total },
            { title: 'Accuracy', is: 'number', cell: ({ accuracy }) => <b>{percent(accuracy)}</b> },
            { title: 'Others', is: 'number', className: 'muted', cell: ({ others }) => percent(others) },
            {
              title: 'Verdict',
              cell: ({ clear }) => (
                <span className={`tag ${clear ? 'bad' : ''}`}>{clear ? 'weaker' : 'within chance'}</span>
              ),
            },
          ]}
        />
        <Figure draw={draw} />
      </div>
    </Card>
  );
}

export function DiagnosisTab({ run, reader }: { run: RunDetail; reader: ReaderName }) {
  const link: Link = (where) => resultsWhere(run.id, reader, where);
  return (
    <Loaded query={useApi('runs.diagnose', { run: run.id, reader }, { keep: true })}>
      {(diagnosis) => (
        <div className="page" ref={scrolls}>
          <Card title="Findings">
            <Findings run={run.id} reader={reader} findings={diagnosis.findings} />
          </Card>
          {diagnosis.slices.length > 0 && <Slices diagnosis={diagnosis} name={run.name} link={link} />}
          {diagnosis.confusion.length > 0 && (
            <Card title="Answers against keys">
              <div className="confusions" ref={scrolls}>
                {diagnosis.confusion.map((table) => (
                  <ConfusionTable key={table.task} table={table} isNamed={run.tasks.length > 1} link={link} />
                ))}
              </div>
            </Card>
          )}
          <FailureTypes run={run} />
        </div>
      )}
    </Loaded>
  );
}
