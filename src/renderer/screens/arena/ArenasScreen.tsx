import { Clapperboard, History, Trash2 } from 'lucide-react';
import type { ArenaSummary } from '../../../shared/arena/api';
import { useApi } from '../../api/queries';
import { href } from '../../app/route';
import { Button, IconButton } from '../../ui/Button';
import { PageHeader } from '../../ui/Page';
import { scrolls } from '../../ui/scrolling';
import { Loaded } from '../../ui/states';
import { type Column, Table } from '../../ui/Table';
import { removeDataset } from '../datasets/actions';
import { DemoCard } from '../datasets/DemoCard';
import { chooseForArena } from './actions';
import './arena.css';

const COLUMNS = {
  Videos: 'videos',
  Questions: 'questions',
  Battles: 'battles',
  'People’s votes': 'votes',
  'Model verdicts': 'modelVerdicts',
} as const;

function ArenaTable({ arenas }: { arenas: ArenaSummary[] }) {
  return (
    <div className="card">
      <Table
        label="Arenas"
        rows={arenas}
        rowId={({ name }) => name}
        sortable
        columns={[
          {
            title: 'Arena',
            is: 'name',
            value: ({ name }) => name,
            cellHint: ({ source }) => source,
            cell: ({ name }) => <a href={href('arena', name)}>{name}</a>,
          },
          ...Object.entries(COLUMNS).map(
            ([title, field]): Column<ArenaSummary> => ({ title, is: 'number', value: (arena) => arena[field] }),
          ),
          {
            is: 'number',
            cell: ({ name }) => (
              <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => removeDataset(name)} />
            ),
          },
        ]}
      />
    </div>
  );
}

export function ArenasScreen() {
  return (
    <>
      <PageHeader title="Arena" />
      <Loaded query={useApi('arena.list', {})}>
        {(arenas) => (
          <div ref={scrolls} className={`page ${arenas.length ? '' : 'welcome'}`}>
            {arenas.length ? (
              <ArenaTable arenas={arenas} />
            ) : (
              <hgroup>
                <h2>Two answers, no names</h2>
                <p>
                  Judge models side by side on a video, evolve harder questions from their faults, and get ratings
                  offline.
                </p>
              </hgroup>
            )}
            <div className="starts">
              <DemoCard opens="arena" />
              <section className="card">
                <Clapperboard size={20} />
                <h2>From videos</h2>
                <p>
                  Any folder of your own, with SRT or VTT subtitles beside them if you have some. Or the Hugging Face
                  dataset <code>longvideobench/LongVideoBench</code>.
                </p>
                <Button onClick={() => chooseForArena('folder')}>Choose a folder…</Button>
              </section>
              <section className="card">
                <History size={20} />
                <h2>From battles or votes</h2>
                <p>
                  A battle file, a vote table, a judge’s zip, or the history in{' '}
                  <code>github.com/VideoAutoArena/VideoAutoArena</code>.
                </p>
                <Button onClick={() => chooseForArena('file')}>Choose a file…</Button>
              </section>
            </div>
          </div>
        )}
      </Loaded>
    </>
  );
}
