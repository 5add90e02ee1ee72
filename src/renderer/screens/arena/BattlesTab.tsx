import { Eye } from 'lucide-react';
import type { ArenaSummary, BattleDetail } from '../../../shared/arena/api';
import type { Side, Vote, Winner } from '../../../shared/arena/types';
import { count } from '../../../shared/text';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
import { useShortcuts } from '../../ui/keys';
import { scrolls } from '../../ui/scrolling';
import { attempt } from '../../ui/toasts';
import { BattleList } from './BattleList';
import { type Corner, Duel } from './Duel';

const WORDS: Record<Winner, string> = { a: 'A', b: 'B', tie: 'both good', bad: 'both bad' };

const SHOWS = [
  { value: undefined, label: 'All battles' },
  { value: 'voted', label: 'Judged by me' },
  { value: 'inconsistent', label: 'Model judge inconsistent' },
  { value: 'unread', label: 'Unread verdicts' },
  { value: 'cut-off', label: 'With a cut-off answer' },
  { value: 'waiting', label: 'Lacking an answer' },
] as const;

function VoteLine({ vote: { judge, kind, winner, swapped, blind, undone, detail } }: { vote: Vote }) {
  const notes = [
    kind === 'model' ? (swapped ? 'B shown first, as its A' : 'A shown first') : swapped && 'saw B first',
    !blind && 'not blind',
    undone && 'undone',
    kind === 'person' && detail.seconds !== undefined && `${detail.seconds} s`,
  ];
  const criteria = Object.entries(detail.criteria ?? {}).map(([name, winner]) => `${name}: ${WORDS[winner]}`);
  const scales = Object.entries(detail.scales ?? {}).map(
    ([name, { a = '–', b = '–', points }]) => `${name}: A ${a}, B ${b}, of ${points}`,
  );
  const more = [...criteria, ...scales, detail.note, detail.response].filter(Boolean).join('\n');
  const line = (
    <>
      <b>{judge}</b>{' '}
      <span className={`tag ${winner === null ? 'warns' : undone ? '' : 'live'}`}>
        {winner === null ? 'unread' : WORDS[winner]}
      </span>{' '}
      <small>{notes.filter(Boolean).join(' · ')}</small>
    </>
  );
  if (!more) return <li>{line}</li>;
  return (
    <li>
      <details>
        <summary>{line}</summary>
        <pre ref={scrolls}>{more}</pre>
      </details>
    </li>
  );
}

function BattleView({ battle, onReveal }: { battle: BattleDetail; onReveal(): unknown }) {
  const { models, votes, spoils, answers, markedFaults } = battle;
  useShortcuts('Answers', models ? [] : [{ keys: ['v'], does: 'Show the names', run: () => attempt(onReveal) }]);
  const corner = (side: Side): Corner => {
    const faults = markedFaults.filter((fault) => fault.side === side);
    return {
      answer: answers[side],
      tag: models?.[side],
      below: faults.length > 0 && faults.map(({ text }) => <small key={text}>Marked as a fault: “{text}”</small>),
    };
  };
  return (
    <Duel {...battle} corners={[corner('a'), corner('b')]}>
      {votes && (
        <section aria-label="Votes">
          <h3>Votes, on the sides shown here</h3>
          <ul className="stack">
            {votes.map((vote) => (
              <VoteLine key={vote.uid} vote={vote} />
            ))}
          </ul>
          {votes.length === 0 && <small>Nobody has voted yet.</small>}
        </section>
      )}
      {!models && (
        <div className="row wrap">
          <Button icon={Eye} onClick={onReveal}>
            {votes ? 'Show names' : 'Show names and votes'} <kbd>V</kbd>
          </Button>
          {spoils > 0 && <small>{count(spoils, 'battle')} that you have yet to judge will not be blind.</small>}
        </div>
      )}
    </Duel>
  );
}

export function BattlesTab({ arena: { name: arena }, judge }: { arena: ArenaSummary; judge: string }) {
  return (
    <BattleList
      arena={arena}
      judge={judge}
      shows={SHOWS}
      named
      more={
        <Button look="quiet" icon={Eye} onClick={() => call('arena.reveal', { arena, judge })}>
          Show all names
        </Button>
      }
      tag={(row) => row.waiting && <span className="tag">waiting</span>}
    >
      {(battle) => (
        <BattleView battle={battle} onReveal={() => call('arena.reveal', { arena, judge, battle: battle.id })} />
      )}
    </BattleList>
  );
}
