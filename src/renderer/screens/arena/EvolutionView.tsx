import { Check, Sparkles, Undo2, X } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { create } from 'zustand';
import type { Input } from '../../../shared/api';
import type { BattleDetail } from '../../../shared/arena/api';
import { CRITERIA, type Evolution, type Side } from '../../../shared/arena/types';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
import { useShortcuts } from '../../ui/keys';
import { Notice } from '../../ui/states';
import { attempt, toast } from '../../ui/toasts';
import { startStep } from './actions';
import { type Corner, Duel } from './Duel';
import { Lineage } from './Lineage';

type Edits = NonNullable<Input<'arena.decide'>['edits']>;

/** What has been typed but not yet accepted, by battle, so that looking at another loses nothing. */
const useDrafts = create<Record<number, Edits | undefined>>(() => ({}));

function Difficulty({ difficulty }: { difficulty: NonNullable<Evolution['difficulty']> }) {
  return (
    <table className="difficulty" aria-label="Difficulty from 1 to 5, old and new">
      <tbody>
        {([...CRITERIA, 'Overall'] as const)
          .filter((name) => difficulty.old[name] ?? difficulty.new[name])
          .map((name) => (
            <tr key={name}>
              <th scope="row">{name === 'Overall' ? 'Overall difficulty' : name}</th>
              <td className="number">
                {difficulty.old[name] ?? '?'} → <b>{difficulty.new[name] ?? '?'}</b>
              </td>
            </tr>
          ))}
      </tbody>
    </table>
  );
}

function startingEdits({ evolution, markedFaults }: BattleDetail): Edits {
  const marked = (side: Side) =>
    markedFaults.flatMap((fault) => (fault.side === side ? `“${fault.text}”` : [])).join('\n');
  const { question = '', faults = { a: marked('a'), b: marked('b') }, weaknesses = { a: '', b: '' } } = evolution ?? {};
  return { question, faults, weaknesses };
}

interface Props {
  arena: string;
  battle: BattleDetail;
  examiner: string | undefined;
  /** The control that chooses the examiner. */
  picker: ReactNode;
  examining: boolean;
}

export function EvolutionView({ arena, battle, examiner, picker, examining }: Props) {
  const { id, evolution, answers, revealed } = battle;
  const edits = useDrafts((drafts) => drafts[id]) ?? startingEdits(battle);
  const editor = useRef<HTMLTextAreaElement>(null);
  const status = evolution?.status;
  const decided = status === 'accepted' || status === 'rejected';
  const answered = answers.a !== null && answers.b !== null;
  const canAsk = answered && examiner !== undefined && !examining && (status === undefined || status === 'unread');
  const change = (changes: Partial<Edits>) => useDrafts.setState({ [id]: { ...edits, ...changes } });
  const leaveOnEscape = ({ key, currentTarget }: { key: string; currentTarget: HTMLElement }) =>
    key === 'Escape' && currentTarget.blur();

  const decide = async (decision: Input<'arena.decide'>['decision']) => {
    const { battle: evolved } = await call('arena.decide', {
      arena,
      battle: id,
      decision,
      edits: useDrafts.getState()[id],
    });
    useDrafts.setState({ [id]: undefined });
    if (evolved === null) return;
    toast('Accepted. It joins the queue once both models have answered.');
    await startStep({ arena, step: 'answer', battles: [evolved] });
  };
  const ask = () =>
    startStep({ arena, step: 'evolve', models: examiner ? [examiner] : [], battles: [id] }).then(() =>
      useDrafts.setState({ [id]: undefined }),
    );
  useShortcuts('Evolution', [
    { keys: ['w'], does: 'Have the examiner write a question', run: () => canAsk && attempt(ask) },
    { keys: ['e'], does: 'Edit the new question (Esc leaves it)', run: () => editor.current?.focus() },
    { keys: ['a'], does: 'Accept', run: ({ repeat }) => repeat || decided || attempt(() => decide('accept')) },
    { keys: ['r'], does: 'Reject', run: ({ repeat }) => repeat || decided || attempt(() => decide('reject')) },
    { keys: ['u', 'Mod+z'], does: 'Undo the decision', run: () => decided && attempt(() => decide('reopen')) },
  ]);

  const corner = (side: Side): Corner => ({
    answer: answers[side],
    tag: revealed?.models[side],
    below: (['faults', 'weaknesses'] as const).map((list) => (
      <label key={list} className="field">
        <h3>{list === 'faults' ? 'Faults' : 'Weaknesses'}</h3>
        <textarea
          rows={3}
          readOnly={decided}
          value={edits[list][side]}
          onKeyDown={leaveOnEscape}
          onChange={({ target }) => change({ [list]: { ...edits[list], [side]: target.value } })}
        />
      </label>
    )),
  });
  const rated = evolution?.difficulty && (evolution.proposed ?? evolution.question) === edits.question;
  return (
    <>
      <Lineage battle={battle} />
      <Duel {...battle} corners={[corner('a'), corner('b')]} />
      <section className="proposal">
        <div className="stack grow">
          <label className="field grow">
            <h3>
              Harder question
              {evolution?.examiner &&
                `, proposed by ${evolution.examiner}${evolution.proposed === undefined ? '' : ' and edited'}`}
            </h3>
            <textarea
              ref={editor}
              className="grow"
              aria-label="Harder question"
              rows={2}
              readOnly={decided}
              placeholder="Write one that presses on the weaknesses, or have the examiner do it."
              value={edits.question}
              onKeyDown={leaveOnEscape}
              onChange={({ target }) => change({ question: target.value })}
            />
          </label>
          {status === 'not-harder' && rated && (
            <Notice tone="warning">
              Rated no harder than the old one, so it is not kept unless you make it harder.
            </Notice>
          )}
          {status === 'unread' && (
            <Notice tone="warning">
              The examiner’s reply held no question, or no rating of it. Ask again, or finish it by hand.
            </Notice>
          )}
        </div>
        {rated && evolution.difficulty && <Difficulty difficulty={evolution.difficulty} />}
      </section>
      <footer className="action-bar">
        {picker}
        <Button icon={Sparkles} busy={examining} disabled={!canAsk} onClick={ask}>
          Propose <kbd>W</kbd>
        </Button>
        <span className="grow" />
        {decided ? (
          <>
            <span className={`tag ${status === 'accepted' ? 'good' : ''}`}>{status}</span>
            <Button icon={Undo2} onClick={() => decide('reopen')}>
              Undo <kbd>U</kbd>
            </Button>
          </>
        ) : (
          <>
            <Button icon={X} onClick={() => decide('reject')}>
              Reject <kbd>R</kbd>
            </Button>
            <Button
              look="primary"
              icon={Check}
              disabled={edits.question.trim() === ''}
              onClick={() => decide('accept')}
            >
              Accept <kbd>A</kbd>
            </Button>
          </>
        )}
      </footer>
    </>
  );
}
