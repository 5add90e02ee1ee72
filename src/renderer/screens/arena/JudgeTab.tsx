import { CircleCheck, Swords, Undo2 } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { Input, Outputs } from '../../../shared/api';
import type { ArenaSummary } from '../../../shared/arena/api';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { href } from '../../app/route';
import { videoAddress } from '../../player/Player';
import { Button } from '../../ui/Button';
import { useShortcuts } from '../../ui/keys';
import { Empty, Loading, Notice } from '../../ui/states';
import { attempt, toast } from '../../ui/toasts';
import { Ballot, type Marks, NO_MARKS } from './Ballot';
import { type Card, useDeck } from './useDeck';

type Choice = Input<'arena.vote'>['choice'];

const CHOICES: { choice: Choice; label: string; keys: string[] }[] = [
  { choice: 'left', label: 'A is better', keys: ['a', '1'] },
  { choice: 'right', label: 'B is better', keys: ['b', '2'] },
  { choice: 'tie', label: 'Both good', keys: ['g', '3'] },
  { choice: 'bad', label: 'Both bad', keys: ['x', '4'] },
  { choice: 'skip', label: 'Skip', keys: ['s'] },
];
/** Nobody reads two answers this fast: a key this soon is the second half of a double press, meant for the battle before. */
const TOO_SOON_MS = 350;

/** Has the browser fetch and open the next video while this one is being judged. */
function Preload({ card }: { card: Card }) {
  const facts = useApi('media.video', { id: card.video.mediaId }).data;
  return facts ? <video hidden muted preload="auto" src={videoAddress(card.video.mediaId, facts)} /> : null;
}

function LastVote({ winner, names, blind }: Outputs['arena.vote']) {
  if (!names) return 'Skipped. It will come back last.';
  const name = (side: 'a' | 'b', model: string) => (winner === side ? <b>{model} ✓</b> : model);
  return (
    <>
      Last: {name('a', names.left)} against {name('b', names.right)}
      {winner === 'tie' ? ', both good' : winner === 'bad' && ', both bad'}
      {!blind && ' (not blind)'}
    </>
  );
}

export function JudgeTab({ arena, judge }: { arena: ArenaSummary; judge: string }) {
  const deck = useDeck(arena.name, judge, arena.battles - arena.waiting);
  const [card, next] = deck.cards;
  const [last, setLast] = useState<Outputs['arena.vote']>();
  const [draft, setDraft] = useState<{ ticket?: string; marks: Marks }>({ marks: NO_MARKS });
  const marks = draft.ticket === card?.ticket ? draft.marks : NO_MARKS;
  const busy = useRef(false);
  const shown = useRef({ ticket: '', at: 0 });
  useEffect(() => {
    shown.current = { ticket: card?.ticket ?? '', at: performance.now() };
  }, [card?.ticket]);

  const once = (work: () => Promise<void>) => {
    if (busy.current) return;
    busy.current = true;
    void attempt(work).finally(() => {
      busy.current = false;
    });
  };
  const vote = (choice: Choice) =>
    once(async () => {
      const elapsed = performance.now() - shown.current.at;
      if (!card || shown.current.ticket !== card.ticket || elapsed < TOO_SOON_MS) return;
      const faults = marks.faults.map(({ side, text }) => ({ side, text }));
      // The screen moves on only once the core has the vote on disk.
      setLast(
        await call('arena.vote', {
          ...marks,
          faults,
          arena: arena.name,
          judge,
          battle: card.id,
          ticket: card.ticket,
          choice,
          seconds: elapsed / 1000,
        }),
      );
      deck.pass(card.id);
    });
  const undo = () =>
    once(async () => {
      const { battle } = await call('arena.undo', { arena: arena.name, judge });
      setLast(undefined);
      if (battle) deck.putBack(battle);
      else toast('You have no vote to undo.');
    });
  useShortcuts('Vote', [
    ...CHOICES.map(({ choice, label, keys }) => ({
      keys,
      does: label,
      run: ({ repeat }: KeyboardEvent) => repeat || vote(choice),
    })),
    { keys: ['u', 'Mod+z'], does: 'Undo the last vote', run: ({ repeat }) => repeat || undo() },
  ]);

  const onward = (
    <>
      <a className="button primary" href={href('leaderboard', arena.name)}>
        See the leaderboard
      </a>
      <a className="button" href={href('arena', arena.name, { tab: 'evolve' })}>
        Evolve harder questions
      </a>
    </>
  );
  const idle = deck.counts?.voted ? (
    <Empty icon={CircleCheck} title="You have judged every battle" action={onward}>
      More come from harder questions, or from another model.
    </Empty>
  ) : (
    <Empty icon={Swords} title="Nothing here can be judged">
      These battles hold votes, but no answers to read.
    </Empty>
  );
  return (
    <>
      {deck.error && <Notice tone="error">{deck.error.message}</Notice>}
      {card ? (
        <Ballot card={card} marks={marks} onMarks={(changed) => setDraft({ ticket: card.ticket, marks: changed })} />
      ) : deck.counts ? (
        idle
      ) : (
        !deck.error && <Loading />
      )}
      {next && <Preload card={next} />}
      <footer className="action-bar ballot-bar">
        <div className="grow">
          <p className="truncate" role="status">
            {last ? <LastVote {...last} /> : <span className="muted">Names stay hidden until you vote.</span>}
          </p>
          <small>
            {deck.counts &&
              `${count(deck.counts.voted, 'battle')} judged · ${deck.counts.left.toLocaleString('en-US')} left`}
          </small>
        </div>
        <Button look="quiet" icon={Undo2} onClick={undo}>
          Undo <kbd>U</kbd>
        </Button>
        {CHOICES.map(({ choice, label, keys }, index) => (
          <Button key={choice} look={index < 2 ? 'primary' : undefined} disabled={!card} onClick={() => vote(choice)}>
            {label} <kbd>{keys[0]?.toUpperCase()}</kbd>
          </Button>
        ))}
      </footer>
    </>
  );
}
