import { CircleCheck, Eye, Swords, Undo2 } from 'lucide-react';
import { useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { Input, Outputs } from '../../../shared/api';
import type { ArenaSummary } from '../../../shared/arena/api';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { href } from '../../app/route';
import { videoAddress } from '../../player/Player';
import { Button } from '../../ui/Button';
import { useDraft } from '../../ui/drafts';
import { useOnceSeen, useShortcuts } from '../../ui/keys';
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

/** Has the browser fetch and open the next video while this one is being judged. */
function Preload({ card }: { card: Card }) {
  const facts = useApi('media.video', { id: card.video.mediaId }).data;
  return facts ? <video hidden muted preload="auto" src={videoAddress(card.video.mediaId, facts)} /> : null;
}

type Last = Outputs['arena.vote'] & { battle: number };

const VOTED = { a: 'A is better', b: 'B is better', tie: 'both good', bad: 'both bad' };

function LastVote({ winner, names, waitsFor, blind }: Last) {
  if (!winner) return 'Skipped. It will come back last.';
  if (!names) return `Last: ${VOTED[winner]}. Names wait for ${count(waitsFor, 'more battle')}.`;
  const name = (side: 'a' | 'b', model: string) => (winner === side ? <b>{model} ✓</b> : model);
  return (
    <>
      Last: {name('a', names.left)} against {name('b', names.right)}
      {(winner === 'tie' || winner === 'bad') && `, ${VOTED[winner]}`}
      {!blind && ' (not blind)'}
    </>
  );
}

export function JudgeTab({ arena, judge }: { arena: ArenaSummary; judge: string }) {
  const deck = useDeck(arena.name, judge, arena.battles - arena.waiting);
  const [card, next] = deck.cards;
  const [last, setLast] = useState<Last>();
  const [marks, setMarks, discardMarks, currentMarks] = useDraft(`ballot/${card?.id}`, NO_MARKS, arena.name);
  // An undone vote's marks become the draft of its battle, once that is on screen.
  const restored = useRef<{ battle: number; marks: Marks }>(undefined);
  useLayoutEffect(() => {
    if (!card || restored.current?.battle !== card.id) return;
    const marks = restored.current.marks;
    restored.current = undefined;
    if (currentMarks() === NO_MARKS) setMarks(marks);
  });
  const busy = useRef(false);
  const onceSeen = useOnceSeen(card?.ticket);
  const shownAt = useRef(0);
  useEffect(() => {
    if (card) shownAt.current = performance.now();
  }, [card]);

  const once = (work: () => Promise<void>) => {
    if (busy.current) return;
    busy.current = true;
    void attempt(work).finally(() => {
      busy.current = false;
    });
  };
  const vote = (choice: Choice) =>
    once(async () => {
      if (!card) return;
      // The screen moves on only once the core has the vote on disk.
      const saved = await call('arena.vote', {
        ...currentMarks(),
        arena: arena.name,
        judge,
        battle: card.id,
        ticket: card.ticket,
        choice,
        seconds: (performance.now() - shownAt.current) / 1000,
      });
      setLast({ ...saved, battle: card.id });
      deck.pass([card.id]);
      if (choice !== 'skip') discardMarks();
    });
  const undo = () =>
    once(async () => {
      const undone = await call('arena.undo', { arena: arena.name, judge });
      setLast(undefined);
      if (!undone.battle) return toast('You have no vote to undo.');
      restored.current = { battle: undone.battle.id, marks: { ...undone.marks, faults: undone.marks.faults ?? [] } };
      deck.putBack(undone.battle);
    });
  const namesWait = last?.winner && !last.names;
  const showNames = () =>
    once(async () => {
      if (!namesWait) return;
      const { names, spoiled } = await call('arena.reveal', { arena: arena.name, judge, battle: last.battle });
      setLast({ ...last, names });
      deck.pass(spoiled);
      if (spoiled.length)
        toast(`${count(spoiled.length, 'battle is', 'battles are')} no longer blind for you, and will come late.`);
    });
  useShortcuts('Vote', [
    ...CHOICES.map(({ choice, label, keys }) => ({ keys, does: label, run: () => onceSeen(() => vote(choice)) })),
    { keys: ['u', 'Mod+z'], does: 'Undo the last vote', run: undo },
    { keys: ['v'], does: 'Show the last battle’s names now', run: showNames },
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
      {card ? <Ballot card={card} marks={marks} onMarks={setMarks} /> : deck.counts ? idle : !deck.error && <Loading />}
      {next && <Preload card={next} />}
      <footer className="action-bar ballot-bar">
        <div className="grow">
          <p className="truncate" role="status">
            {last ? (
              <LastVote {...last} />
            ) : (
              <span className="muted">Names stay hidden until they cannot spoil a vote.</span>
            )}
          </p>
          <small>
            {deck.counts &&
              `${count(deck.counts.voted, 'battle')} judged · ${deck.counts.left.toLocaleString('en-US')} left`}
          </small>
        </div>
        {namesWait && (
          <Button
            look="quiet"
            icon={Eye}
            title="They wait until you have judged that question’s other battles. If you see them now, those will not be blind"
            onClick={showNames}
          >
            Names <kbd>V</kbd>
          </Button>
        )}
        <Button look="quiet" icon={Undo2} onClick={undo}>
          Undo <kbd>U</kbd>
        </Button>
        {CHOICES.map(({ choice, label, keys }, index) => (
          <Button
            key={choice}
            look={index < 2 ? 'primary' : undefined}
            disabled={!card}
            onClick={() => onceSeen(() => vote(choice))}
          >
            {label} <kbd>{keys[0]?.toUpperCase()}</kbd>
          </Button>
        ))}
      </footer>
    </>
  );
}
