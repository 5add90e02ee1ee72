import { Clapperboard, History, Trash2 } from 'lucide-react';
import type { ArenaSummary } from '../../../shared/arena/api';
import { useApi } from '../../api/queries';
import { href } from '../../app/route';
import { Button, IconButton } from '../../ui/Button';
import { NumberHeads } from '../../ui/NumberHeads';
import { PageHeader } from '../../ui/Page';
import { scrolls } from '../../ui/scrolling';
import { Loaded } from '../../ui/states';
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
      <table>
        <thead>
          <tr>
            <th>Arena</th>
            <NumberHeads titles={Object.keys(COLUMNS)} />
            <td />
          </tr>
        </thead>
        <tbody>
          {arenas.map((arena) => (
            <tr key={arena.name}>
              <th scope="row" title={arena.source}>
                <a href={href('arena', arena.name)}>{arena.name}</a>
              </th>
              {Object.values(COLUMNS).map((field) => (
                <td key={field} className="number">
                  {arena[field].toLocaleString('en-US')}
                </td>
              ))}
              <td className="number">
                <IconButton icon={Trash2} label={`Remove ${arena.name}`} onClick={() => removeDataset(arena.name)} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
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
