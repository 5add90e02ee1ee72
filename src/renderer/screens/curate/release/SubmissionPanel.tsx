import { FileCheck } from 'lucide-react';
import { useState } from 'react';
import type { ScoreReport } from '../../../../shared/api';
import { shownFigures } from '../../../../shared/stats/metrics';
import { count, intervalText, percent } from '../../../../shared/text';
import { call } from '../../../api/transport';
import { Button } from '../../../ui/Button';
import { choosePath } from '../../../ui/PathChooser';
import { Notice } from '../../../ui/states';
import { Table } from '../../../ui/Table';

function Scores({ report: { model, tasks, headline, metrics, items, warnings } }: { report: ScoreReport }) {
  const rows = [
    headline,
    ...shownFigures(headline, metrics, tasks).filter((figure) => figure !== headline),
    ...(tasks.length > 1
      ? tasks.map(({ task, accuracy, ...rest }) => ({ ...rest, title: task, value: accuracy }))
      : []),
  ];
  const having = (outcome: string) => items.filter((item) => item.outcome === outcome).length;
  return (
    <>
      <Table
        label="Scores on the hidden split"
        rows={rows}
        rowId={(_, index) => index}
        columns={[
          { title: model, is: 'name', value: ({ title }) => title },
          { title: 'Score', is: 'number', cell: ({ value }) => `${percent(value)}%` },
          { title: '95% interval', is: 'number', cell: intervalText },
        ]}
      />
      <small>
        {count(items.length, 'item')}: {having('correct')} correct, {having('unread')} unread, {having('failed')}{' '}
        failed.
      </small>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
    </>
  );
}

export function SubmissionPanel({ dataset, version }: { dataset: string; version: string }) {
  const [paths, setPaths] = useState<string[]>([]);
  const [report, setReport] = useState<ScoreReport>();
  const score = async (earlier: string[]) => {
    const path = await choosePath({ title: 'Choose a submission', kind: 'file' });
    if (!path) return;
    if (earlier.length === 0) setReport(undefined);
    setReport(await call('release.score', { dataset, version, paths: [...earlier, path] }));
    setPaths([...earlier, path]);
  };
  return (
    <section className="stack" aria-label="Hidden split">
      <h2>Hidden split</h2>
      <Button icon={FileCheck} title="Against the private keys" onClick={() => score([])}>
        Score a submission…
      </Button>
      {report && <Scores report={report} />}
      {Boolean(report?.missing) && <Button onClick={() => score(paths)}>Add another of its files…</Button>}
    </section>
  );
}
