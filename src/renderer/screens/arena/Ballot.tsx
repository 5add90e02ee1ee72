// One battle, waiting for a vote.

import { Highlighter, X } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { Marks as SentMarks } from '../../../shared/arena/api';
import { CRITERION_KEYS } from '../../../shared/arena/study';
import type { Study } from '../../../shared/arena/types';
import { clip } from '../../../shared/text';
import { Button, IconButton } from '../../ui/Button';
import { useShortcuts } from '../../ui/keys';
import { toast } from '../../ui/toasts';
import { type Fault, faultRanges, type Shown, scrollAnswers, selectedFault, selectSentence } from './answers';
import { type Corner, Duel } from './Duel';
import { focusScales, Scales } from './Scales';
import type { Card } from './useDeck';

export type Marks = Omit<SentMarks, 'faults'> & { faults: Fault[] };
export const NO_MARKS: Marks = { faults: [] };

const LEANINGS = [
  ['left', 'A'],
  ['tie', 'Tie'],
  ['right', 'B'],
] as const;

interface Props {
  card: Card;
  study: Study;
  marks: Marks;
  onMarks(marks: Marks): void;
}

export function Ballot({ card, study: { criteria, scales }, marks, onMarks }: Props) {
  const note = useRef<HTMLInputElement>(null);
  const [selecting, setSelecting] = useState<string>();
  useEffect(() => {
    const follow = () => setSelecting(selectedFault()?.side);
    document.addEventListener('selectionchange', follow);
    return () => document.removeEventListener('selectionchange', follow);
  }, []);
  useEffect(() => {
    CSS.highlights?.set('fault', new Highlight(...faultRanges(marks.faults)));
    return () => void CSS.highlights?.delete('fault');
  }, [marks.faults]);

  const markFault = () => {
    const fault = selectedFault();
    if (!fault) return toast('Select the faulty words first, with the mouse or with the comma and full stop keys.');
    getSelection()?.removeAllRanges();
    onMarks({
      ...marks,
      faults: [...marks.faults.filter(({ side, text }) => side !== fault.side || text !== fault.text), fault],
    });
  };
  const lean = (criterion: string, leaning: (typeof LEANINGS)[number][0] | undefined) => {
    const { [criterion]: _, ...others } = marks.criteria ?? {};
    onMarks({ ...marks, criteria: leaning ? { ...others, [criterion]: leaning } : others });
  };
  const cycle = (criterion: string) =>
    lean(criterion, LEANINGS[LEANINGS.findIndex(([value]) => value === marks.criteria?.[criterion]) + 1]?.[0]);
  const sentence = useRef<{ ticket: string; number: number }>(undefined);
  const goToSentence = ({ key }: KeyboardEvent) => {
    const now = sentence.current?.ticket === card.ticket ? sentence.current.number : undefined;
    const number = selectSentence((inA) => ({ ',': (now ?? 0) - 1, '.': (now ?? -1) + 1, '>': inA })[key] ?? 0);
    sentence.current = { ticket: card.ticket, number };
  };
  useShortcuts('Answers', [
    {
      keys: ['ArrowUp', 'ArrowDown'],
      does: 'Scroll both a little',
      run: ({ key }) => scrollAnswers(key === 'ArrowUp' ? -0.15 : 0.15),
    },
  ]);
  useShortcuts('Optional', [
    { keys: [',', '.'], does: 'Select the previous or next sentence', run: goToSentence },
    { keys: ['<', '>'], does: 'Select the first sentence of A or of B', run: goToSentence },
    { keys: ['f'], does: 'Mark the selected words as a fault', run: markFault },
    { keys: ['n'], does: 'Write a note', run: () => note.current?.focus() },
    ...(scales.length ? [{ keys: ['k'], does: 'Rate on the scales, with the digits', run: focusScales }] : []),
    ...criteria.map(({ name: criterion }, index) => ({
      keys: [CRITERION_KEYS[index] as string],
      does: `${criterion}: A, tie, B`,
      run: () => cycle(criterion),
    })),
  ]);

  const corner = (side: Shown): Corner => {
    const faults = marks.faults.filter((fault) => fault.side === side);
    const mark = (
      <Button icon={Highlighter} onMouseDown={(event) => event.preventDefault()} onClick={markFault}>
        Mark as a fault <kbd>F</kbd>
      </Button>
    );
    const list = faults.map((fault) => (
      <div key={fault.text} className="row">
        <span className="tag bad">fault</span>
        <span className="grow truncate">{clip(fault.text, 120)}</span>
        <IconButton
          icon={X}
          label="Remove this fault"
          onClick={() => onMarks({ ...marks, faults: marks.faults.filter((other) => other !== fault) })}
        />
      </div>
    ));
    return {
      answer: card[side],
      tag: selecting === side ? mark : !card.blind && <span className="tag warns">not blind</span>,
      below: faults.length + scales.length > 0 && (
        <>
          {list}
          <Scales
            scales={scales}
            side={side}
            ratings={marks.scales}
            onChange={(all) => onMarks({ ...marks, scales: all })}
          />
        </>
      ),
    };
  };

  return (
    <Duel {...card} corners={[corner('left'), corner('right')]}>
      <section className="criteria" aria-label="Criteria">
        {criteria.map(({ name: criterion, about }, index) => (
          <fieldset key={criterion} aria-label={criterion}>
            <kbd>{CRITERION_KEYS[index]?.toUpperCase()}</kbd>
            <small className="grow truncate" title={about ?? criterion}>
              {criterion}
            </small>
            {LEANINGS.map(([value, label]) => (
              <Button
                key={value}
                look="quiet"
                aria-pressed={marks.criteria?.[criterion] === value}
                onClick={() => lean(criterion, marks.criteria?.[criterion] === value ? undefined : value)}
              >
                {label}
              </Button>
            ))}
          </fieldset>
        ))}
      </section>
      <input
        ref={note}
        aria-label="Note"
        placeholder="Note (N)"
        value={marks.note ?? ''}
        onChange={({ target }) => onMarks({ ...marks, note: target.value })}
        onKeyDown={({ key, currentTarget }) => (key === 'Enter' || key === 'Escape') && currentTarget.blur()}
      />
    </Duel>
  );
}
