import { answerText, figureTitle, reproductionSummary, valueText } from '../../../shared/reproduction';
import { isActive, type RunDetail } from '../../../shared/runs';
import { some } from '../../../shared/text';
import type { Reproduction } from '../../../shared/transfer-api';
import { useApi } from '../../api/queries';
import { href } from '../../app/route';
import { Card } from '../../ui/Card';
import { scrolls } from '../../ui/scrolling';
import { Empty, Loaded, Notice } from '../../ui/states';
import { Table } from '../../ui/Table';
import './sharing.css';

const ITEMS_SHOWN = 200;

function Changes({ title, rows, none }: { title: string; rows: Reproduction['settings']; none: string }) {
  return (
    <Card title={title} about={rows.length === 0 && none}>
      {rows.length > 0 && (
        <Table
          label={title}
          rows={rows}
          rowId={({ name }) => name}
          columns={[
            { title: 'Name', is: 'name', value: ({ name }) => name },
            { title: 'Original', className: 'mono', value: ({ original }) => valueText(original) },
            { title: 'Now', className: 'mono', value: ({ now }) => valueText(now) },
          ]}
        />
      )}
    </Card>
  );
}

function Report({ report }: { report: Reproduction }) {
  const { original, run, dataset, figures, items, media } = report;
  const result = (id: number, item: string, text: string) => (
    <a href={href('runs', id, { tab: 'results', item })}>{text}</a>
  );
  const compare = (
    <a className="button" href={href('compare', dataset, { base: String(original.id), runs: String(run.id) })}>
      Compare the two
    </a>
  );
  return (
    <div className="page reproduction" ref={scrolls}>
      <Notice tone={report.reproduced ? 'info' : 'warning'} action={compare}>
        {reproductionSummary(report)} {media.length > 0 && `The content differs of ${some(media)}.`}
      </Notice>
      <Card title="Figures">
        <Table
          label="Figures"
          rows={figures}
          rowId={({ name }) => name}
          columns={[
            { title: 'Figure', is: 'name', value: ({ name }) => figureTitle(name) },
            { title: 'Original', value: (figure) => figure.original?.toFixed(2) },
            { title: 'Now', value: ({ now }) => now?.toFixed(2) },
          ]}
        />
      </Card>
      <Changes title="Settings that differ" rows={report.settings} none="None" />
      <Changes title="Versions that differ" rows={report.versions} none="None" />
      {items.length > 0 && (
        <Card title="Items that differ" about={items.length > ITEMS_SHOWN && `The first ${ITEMS_SHOWN}`}>
          <Table
            label="Items that differ"
            rows={items.slice(0, ITEMS_SHOWN)}
            rowId={({ id }) => id}
            columns={[
              { title: 'Item', is: 'name', value: ({ id }) => id },
              { title: 'Original', cell: (item) => result(original.id, item.id, answerText(item.original)) },
              { title: 'Now', cell: ({ id, now }) => result(run.id, id, answerText(now)) },
            ]}
          />
        </Card>
      )}
    </div>
  );
}

export function ReproductionTab({ run }: { run: RunDetail }) {
  const isGoing = isActive(run.status);
  const query = useApi('reproduce.report', { run: run.id }, { enabled: !isGoing });
  if (isGoing)
    return <Empty title="The run is going">What differs from the original is shown here when it ends.</Empty>;
  return <Loaded query={query}>{(report) => <Report report={report} />}</Loaded>;
}
