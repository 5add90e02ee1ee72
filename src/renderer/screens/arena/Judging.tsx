// Votes on one battle after another. The Judge tab and a pack's page share it.
import { Eye, Undo2 } from 'lucide-react';
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { Input, Outputs } from '../../../shared/api';
import { CHOICE_LABELS, missingMarks } from '../../../shared/arena/study';
import type { Study } from '../../../shared/arena/types';
import { count, some } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { videoAddress } from '../../player/Player';
import { Button } from '../../ui/Button';
import { useDraft } from '../../ui/drafts';
import { useOnceSeen, useShortcuts } from '../../ui/keys';
import { Loading, Notice } from '../../ui/states';
import { attempt, toast } from '../../ui/toasts';
import { Ballot, type Marks, NO_MARKS } from './Ballot';
import { type Card, useDeck } from './useDeck';
import './arena.css';

type Choice = Input<'arena.vote'>['choice'];

const CHOICES: { choice: Choice; label: string; keys: string[] }[] = [
  { choice: 'left', label: CHOICE_LABELS.left, keys: ['a', '1'] },
  { choice: 'right', label: CHOICE_LABELS.right, keys: ['b', '2'] },
  { choice: 'tie', label: CHOICE_LABELS.tie, keys: ['g', '3'] },
  { choice: 'bad', label: CHOICE_LABELS.bad, keys: ['x', '4'] },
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
  if (!names) return `Last: ${VOTED[winner]}.${waitsFor ? ` Names wait for ${count(waitsFor, 'more battle')}.` : ''}`;
  const name = (side: 'a' | 'b', model: string) => (winner === side ? <b>{model} ✓</b> : model);
  return (
    <>
      Last: {name('a', names.left)} against {name('b', names.right)}
      {(winner === 'tie' || winner === 'bad') && `, ${VOTED[winner]}`}
      {!blind && ' (not blind)'}
    </>
  );
}

interface Props {
  arena: string;
  judge: string;
  study: Study;
  /** Changes when there may be new battles to offer. */
  ready: number;
  /** False where models' names are never shown. */
  hasNames: boolean;
  /** What is shown when no battle is left. */
  idle(voted: number): ReactNode;
}

export function Judging({ arena, judge, study, ready, hasNames, idle }: Props) {
  const deck = useDeck(arena, judge, ready);
  const [card, next] = deck.cards;
  const [last, setLast] = useState<Last>();
  const [marks, setMarks, discardMarks, currentMarks] = useDraft(`ballot/${card?.id}`, NO_MARKS, arena);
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
      const missing = choice === 'skip' ? [] : missingMarks(study, currentMarks());
      if (missing.length) return toast(`Before you vote, rate: ${some(missing)}.`);
      // The screen moves on only once the core has the vote on disk.
      const saved = await call('arena.vote', {
        ...currentMarks(),
        arena,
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
      const undone = await call('arena.undo', { arena, judge });
      setLast(undefined);
      if (!undone.battle) return toast('You have no vote to undo.');
      restored.current = { battle: undone.battle.id, marks: { ...undone.marks, faults: undone.marks.faults ?? [] } };
      deck.putBack(undone.battle);
    });
  const namesWait = last?.winner && !last.names && last.waitsFor > 0;
  const showNames = () =>
    once(async () => {
      if (!namesWait) return;
      const { names, spoiled } = await call('arena.reveal', { arena, judge, battle: last.battle });
      setLast({ ...last, names });
      deck.pass(spoiled);
      if (spoiled.length)
        toast(`${count(spoiled.length, 'battle is', 'battles are')} no longer blind for you, and will come late.`);
    });
  useShortcuts('Vote', [
    ...CHOICES.map(({ choice, label, keys }) => ({ keys, does: label, run: () => onceSeen(() => vote(choice)) })),
    { keys: ['u', 'Mod+z'], does: 'Undo the last vote', run: undo },
    ...(hasNames ? [{ keys: ['v'], does: 'Show the last battle’s names now', run: showNames }] : []),
  ]);

  return (
    <>
      {deck.error && <Notice tone="error">{deck.error.message}</Notice>}
      {card ? (
        <Ballot card={card} study={study} marks={marks} onMarks={setMarks} />
      ) : deck.counts ? (
        idle(deck.counts.voted)
      ) : (
        !deck.error && <Loading />
      )}
      {next && <Preload card={next} />}
      <footer className="action-bar ballot-bar">
        <div className="grow">
          <p className="truncate" role="status">
            {last ? (
              <LastVote {...last} />
            ) : (
              hasNames && <span className="muted">Names stay hidden until they cannot spoil a vote.</span>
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
