import { FolderInput, Package, Pencil } from 'lucide-react';
import { useState } from 'react';
import type { ArenaSummary } from '../../../shared/arena/api';
import {
  type JudgeRecord,
  judgeTable,
  MEASURE_NOTE,
  type Measure,
  measureDecimals,
  measureTable,
  measureTitle,
  scaleTitle,
} from '../../../shared/arena/study';
import type { Study } from '../../../shared/arena/types';
import type { Share } from '../../../shared/stats/scores';
import { count, intervalText, percent } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
import { Card } from '../../ui/Card';
import { Markdown } from '../../ui/Markdown';
import { scrolls } from '../../ui/scrolling';
import { Loaded } from '../../ui/states';
import { type Column, Table } from '../../ui/Table';
import { PackDialog, packColumns, withdrawColumn } from '../packs/PackDialog';
import { chooseForArena } from './actions';
import { StudyDialog } from './StudyDialog';

function Summary({ instructions, criteria, scales, required, checkEvery }: Study) {
  const listed = (names: string[]) => (names.length ? `${names.join(', ')}${required ? ' (required)' : ''}` : 'None');
  return (
    <dl className="study-summary">
      <dt>Instructions</dt>
      <dd>{instructions ? <Markdown>{instructions}</Markdown> : 'None'}</dd>
      <dt>Criteria</dt>
      <dd>{listed(criteria.map(({ name }) => name))}</dd>
      <dt>Rating scales</dt>
      <dd>{listed(scales.map(scaleTitle))}</dd>
      <dt>Attention checks</dt>
      <dd>{checkEvery ? `About one in ${checkEvery} battles` : 'None'}</dd>
    </dl>
  );
}

const shareColumn = (title: string, hint: string, of: (judge: JudgeRecord) => Share | null): Column<JudgeRecord> => ({
  ...{ title, hint, is: 'number' },
  value: (judge) => of(judge)?.accuracy,
  cell(judge) {
    const share = of(judge);
    if (!share) return '–';
    return (
      <>
        {percent(share.accuracy)}%<small className="under">{intervalText(share)}</small>
      </>
    );
  },
});

function Judges({ arena, judges }: { arena: string; judges: JudgeRecord[] }) {
  if (judges.length === 0)
    return (
      <p className="padded muted">Make a pack for each colleague. They judge in a browser, with nothing to install.</p>
    );
  return (
    <Table
      label="Judges"
      rows={judges}
      rowId={({ name }) => name}
      sortable
      columns={[
        ...packColumns('The median time for a vote'),
        { title: 'Votes', is: 'number', value: ({ votes }) => votes },
        shareColumn(
          'Chose A',
          'Of the votes that named a winner. Sides are random, so 50% is no bias',
          ({ first }) => first,
        ),
        shareColumn('Agrees', 'With other people’s votes on the same battles', ({ agreement }) => agreement),
        {
          ...{ title: 'Checks passed', is: 'number' },
          className: ({ checks }) => checks.passed < checks.total && 'bad',
          value: ({ checks }) => (checks.total ? checks.passed / checks.total : null),
          cell: ({ checks }) => (checks.total ? `${checks.passed} of ${checks.total}` : '–'),
        },
        withdrawColumn(arena, 'battle'),
      ]}
    />
  );
}

function Measures({ measures }: { measures: Measure[] }) {
  const columns = [...Map.groupBy(measures, measureTitle)].map(([title, group]): Column<string> => {
    const of = (model: string) => group.find((measure) => measure.model === model);
    return {
      ...{ title, is: 'number' },
      value: (model) => of(model)?.value,
      cellHint: (model) => count(of(model)?.votes ?? 0, 'vote'),
      cell(model) {
        const measure = of(model);
        if (!measure) return '–';
        const text = (value: number) => value.toFixed(measureDecimals(measure));
        return (
          <>
            {text(measure.value)}
            <small className="under">{`${text(measure.low)} to ${text(measure.high)}`}</small>
          </>
        );
      },
    };
  });
  return (
    <Table
      label="Criteria and scales"
      rows={[...new Set(measures.map(({ model }) => model))]}
      rowId={(model) => model}
      sortable
      columns={[{ title: 'Model', is: 'name', value: (model) => model }, ...columns]}
    />
  );
}

export function StudyTab({ arena: { name: arena, battles, waiting } }: { arena: ArenaSummary }) {
  const [dialog, setDialog] = useState<'study' | 'packs'>();
  const close = () => setDialog(undefined);
  const packButtons = (
    <>
      <Button icon={FolderInput} onClick={() => chooseForArena('file', arena)}>
        Merge a file…
      </Button>
      <Button look="primary" icon={Package} disabled={battles === waiting} onClick={() => setDialog('packs')}>
        Make packs…
      </Button>
    </>
  );
  const edit = (
    <Button icon={Pencil} onClick={() => setDialog('study')}>
      Edit…
    </Button>
  );
  return (
    <div className="page" ref={scrolls}>
      <Loaded query={useApi('study.get', { arena })}>
        {(study) => (
          <Card title="Set-up" about="For the Judge tab, and for the packs that you make from now on" controls={edit}>
            <Summary {...study} />
            {dialog === 'study' && <StudyDialog arena={arena} study={study} onClose={close} />}
          </Card>
        )}
      </Loaded>
      <Loaded query={useApi('study.report', { arena })}>
        {({ judges, measures }) => (
          <>
            <Card
              title="Judges"
              controls={packButtons}
              saves={judges.length ? { file: `${arena}-judges`, table: () => judgeTable(judges) } : undefined}
            >
              <Judges arena={arena} judges={judges} />
            </Card>
            {measures.length > 0 && (
              <Card
                title="Criteria and scales"
                about={MEASURE_NOTE}
                saves={{ file: `${arena}-criteria`, table: () => measureTable(measures) }}
              >
                <Measures measures={measures} />
              </Card>
            )}
          </>
        )}
      </Loaded>
      {dialog === 'packs' && (
        <PackDialog
          home={arena}
          noun="battle"
          make={(request) => call('packs.arena', { arena, ...request })}
          onClose={close}
        />
      )}
    </div>
  );
}
