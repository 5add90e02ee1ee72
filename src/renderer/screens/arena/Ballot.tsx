// One battle, waiting for a vote.
import { Highlighter, X } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { Input } from '../../../shared/api';
import { CRITERIA, type Criterion } from '../../../shared/arena/types';
import { clip } from '../../../shared/text';
import { Button, IconButton } from '../../ui/Button';
import { useShortcuts } from '../../ui/keys';
import { toast } from '../../ui/toasts';
import { type Corner, Duel } from './Duel';
import type { Card } from './useDeck';

export type Marks = Pick<Input<'arena.vote'>, 'criteria' | 'note'> & {
  faults: { side: 'left' | 'right'; text: string; range: Range }[];
};
export const NO_MARKS: Marks = { faults: [] };

const SIDES = ['left', 'right'] as const;
const LEANINGS = [
  ['left', 'A'],
  ['tie', 'Tie'],
  ['right', 'B'],
] as const;
const CRITERION_KEYS = ['q', 'w', 'e', 'r'];

/** The selected span, if it lies within one answer. */
function selectedFault(): Marks['faults'][number] | undefined {
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0).cloneRange() : undefined;
  const start = range?.startContainer;
  const answer = (start instanceof Element ? start : start?.parentElement)?.closest<HTMLElement>('[data-corner]');
  if (!range || !answer) return undefined;
  // A triple click on the last paragraph runs on into whatever follows the answer.
  if (!answer.contains(range.endContainer)) range.setEnd(answer, answer.childNodes.length);
  const text = range.toString().trim();
  return text ? { side: SIDES[Number(answer.dataset.corner)] ?? 'left', text, range } : undefined;
}

export function Ballot({ card, marks, onMarks }: { card: Card; marks: Marks; onMarks(marks: Marks): void }) {
  const note = useRef<HTMLInputElement>(null);
  const [selecting, setSelecting] = useState<string>();
  useEffect(() => {
    const follow = () => setSelecting(selectedFault()?.side);
    document.addEventListener('selectionchange', follow);
    return () => document.removeEventListener('selectionchange', follow);
  }, []);
  useEffect(() => {
    CSS.highlights?.set('fault', new Highlight(...marks.faults.map(({ range }) => range)));
    return () => void CSS.highlights?.delete('fault');
  }, [marks.faults]);

  const markFault = () => {
    const fault = selectedFault();
    if (!fault) return toast('Select the faulty words in an answer first.');
    getSelection()?.removeAllRanges();
    onMarks({
      ...marks,
      faults: [...marks.faults.filter(({ side, text }) => side !== fault.side || text !== fault.text), fault],
    });
  };
  const lean = (criterion: Criterion, leaning: (typeof LEANINGS)[number][0] | undefined) => {
    const { [criterion]: _, ...others } = marks.criteria ?? {};
    onMarks({ ...marks, criteria: leaning ? { ...others, [criterion]: leaning } : others });
  };
  const cycle = (criterion: Criterion) =>
    lean(criterion, LEANINGS[LEANINGS.findIndex(([value]) => value === marks.criteria?.[criterion]) + 1]?.[0]);
  useShortcuts('Optional', [
    { keys: ['f'], does: 'Mark the selected words as a fault', run: markFault },
    { keys: ['n'], does: 'Write a note', run: () => note.current?.focus() },
    ...CRITERIA.map((criterion, index) => ({
      keys: [CRITERION_KEYS[index] as string],
      does: `${criterion}: A, tie, B`,
      run: () => cycle(criterion),
    })),
  ]);

  const corner = (side: 'left' | 'right'): Corner => {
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
      below: faults.length > 0 && list,
    };
  };

  return (
    <Duel {...card} corners={[corner('left'), corner('right')]}>
      <section className="criteria" aria-label="Criteria">
        {CRITERIA.map((criterion) => (
          <fieldset key={criterion} aria-label={criterion}>
            <small className="grow truncate">{criterion}</small>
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
        placeholder="Note (optional)"
        value={marks.note ?? ''}
        onChange={({ target }) => onMarks({ ...marks, note: target.value })}
        onKeyDown={({ key, currentTarget }) => (key === 'Enter' || key === 'Escape') && currentTarget.blur()}
      />
    </Duel>
  );
}
