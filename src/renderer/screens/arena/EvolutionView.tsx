import { Check, Sparkles, Undo2, X } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import type { Input } from '../../../shared/api';
import type { BattleDetail, EvolutionEdits } from '../../../shared/arena/api';
import { CRITERIA, type Evolution, isDecided, type Side } from '../../../shared/arena/types';
import { queryClient } from '../../api/queries';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
import { useDraft } from '../../ui/drafts';
import { useShortcuts } from '../../ui/keys';
import { scrolls } from '../../ui/scrolling';
import { Notice } from '../../ui/states';
import { Table } from '../../ui/Table';
import { attempt } from '../../ui/toasts';
import { EVOLVE_DRAFT, openStep, startStep } from './actions';
import { type Corner, Duel } from './Duel';

const NO_EDITS: EvolutionEdits = {};

/** Until this is done, the form and its keys stand for the battle as it was. */
const refresh = () => queryClient.invalidateQueries({ queryKey: ['arena.battle'] });

function Difficulty({ difficulty }: { difficulty: NonNullable<Evolution['difficulty']> }) {
  return (
    <Table
      label="Difficulty from 1 to 5, old and new"
      className="difficulty"
      rows={([...CRITERIA, 'Overall'] as const).filter((name) => difficulty.old[name] ?? difficulty.new[name])}
      rowId={(name) => name}
      columns={[
        { is: 'name', cell: (name) => (name === 'Overall' ? 'Overall difficulty' : name) },
        {
          is: 'number',
          cell: (name) => (
            <>
              {difficulty.old[name] ?? '?'} → <b>{difficulty.new[name] ?? '?'}</b>
            </>
          ),
        },
      ]}
    />
  );
}

/** The questions that are not in the field, each with a label. */
function OtherQuestions({ questions, onUse }: { questions: Map<string, string>; onUse?(question: string): void }) {
  return (
    <ul ref={scrolls} className="other-questions" aria-label="Other questions">
      {[...questions].reverse().map(([question, label]) => (
        <li key={question} className="row">
          <small className="grow truncate" title={question}>
            {label}: {question}
          </small>
          {onUse && (
            <Button look="quiet" onClick={() => onUse(question)}>
              Use this
            </Button>
          )}
        </li>
      ))}
    </ul>
  );
}

interface Props {
  arena: string;
  judge: string;
  battle: BattleDetail;
  examiner: string | undefined;
  /** The control that chooses the examiner. */
  picker: ReactNode;
}

/** It shows no model's name: a later round has the same two, and may still be blind. */
export function EvolutionView({ arena, judge, battle, examiner, picker }: Props) {
  const { id, evolution, answers, critique } = battle;
  const [draft, setDraft, discard, typed] = useDraft(EVOLVE_DRAFT + id, NO_EDITS, arena);
  const editor = useRef<HTMLTextAreaElement>(null);
  const status = evolution?.status;
  const decided = isDecided(status);
  const edits = decided ? NO_EDITS : draft;
  const question = edits.question ?? evolution?.question ?? '';
  const examining = battle.examining?.status === 'running';
  const locked = decided || examining;
  const canAsk =
    answers.a !== null && answers.b !== null && examiner !== undefined && !examining && status !== 'accepted';
  const setQuestion = (text: string) => setDraft((now) => ({ ...now, question: text }));
  const leaveOnEscape = ({ key, currentTarget }: { key: string; currentTarget: HTMLElement }) =>
    key === 'Escape' && currentTarget.blur();

  const busy = useRef(false);
  const decide = async (decision: Input<'arena.decide'>['decision']) => {
    if (busy.current) return;
    busy.current = true;
    try {
      const sent = decided ? undefined : typed();
      const { battle: evolved } = await call('arena.decide', { arena, judge, battle: id, decision, edits: sent });
      await refresh();
      if (sent === typed()) discard();
      if (decision === 'ask')
        await startStep({ arena, step: 'evolve', models: examiner ? [examiner] : [], battles: [id] }).then(refresh);
      if (evolved !== null) openStep('finish', [evolved]);
    } finally {
      busy.current = false;
    }
  };
  const onKey = (decision: Input<'arena.decide'>['decision'], enabled: boolean) => (event: KeyboardEvent) =>
    enabled && !event.repeat && attempt(() => decide(decision));
  useShortcuts('Evolution', [
    { keys: ['w'], does: 'Have the examiner write a question, or another', run: onKey('ask', canAsk) },
    { keys: ['e'], does: 'Edit the new question (Esc leaves it)', run: () => editor.current?.focus() },
    { keys: ['a'], does: 'Accept', run: onKey('accept', !decided) },
    { keys: ['r'], does: 'Reject', run: onKey('reject', !decided) },
    { keys: ['u', 'Mod+z'], does: 'Undo the decision', run: onKey('reopen', decided) },
  ]);

  const corner = (side: Side): Corner => ({
    answer: answers[side],
    below: (['faults', 'weaknesses'] as const).map((list) => (
      <label key={list} className="field">
        <h3>{list === 'faults' ? 'Faults' : 'Weaknesses'}</h3>
        <textarea
          rows={3}
          readOnly={locked}
          value={edits[list]?.[side] ?? critique[list][side]}
          onKeyDown={leaveOnEscape}
          onChange={({ target }) => setDraft((now) => ({ ...now, [list]: { ...now[list], [side]: target.value } }))}
        />
      </label>
    )),
  });
  const proposal = evolution?.examiner ? (evolution.proposed ?? evolution.question) : undefined;
  const rated = evolution?.difficulty && proposal === question;
  const others = new Map([
    ...(evolution?.earlier ?? []).map((text) => [text, 'Earlier'] as const),
    [proposal ?? '', 'As proposed'],
    [draft.question?.trim() ?? '', 'Your edit, not part of this decision'],
  ]);
  for (const text of ['', question.trim()]) others.delete(text);
  return (
    <>
      {battle.examining?.status === 'failed' && (
        <Notice tone="error">{`The examiner failed: ${battle.examining.error}`}</Notice>
      )}
      <Duel {...battle} corners={[corner('a'), corner('b')]} />
      <section className="proposal">
        <div className="stack grow">
          <label className="field grow">
            <h3>
              Harder question
              {proposal && `, proposed by ${evolution?.examiner}${proposal === question ? '' : ' and edited'}`}
            </h3>
            <textarea
              ref={editor}
              className="grow"
              aria-label="Harder question"
              rows={2}
              readOnly={locked}
              placeholder="Write one that presses on the weaknesses, or have the examiner do it."
              value={question}
              onKeyDown={leaveOnEscape}
              onChange={({ target }) => setQuestion(target.value)}
            />
          </label>
          {others.size > 0 && <OtherQuestions questions={others} onUse={locked ? undefined : setQuestion} />}
          {status === 'not-harder' && rated && (
            <Notice tone="warning">
              Rated no harder than the old one, so it is not kept. Make it harder, or propose again.
            </Notice>
          )}
          {status === 'unread' && !battle.examining && (
            <Notice tone="warning">
              The examiner’s reply held no question, or no rating of it. Ask again, or finish it by hand.
            </Notice>
          )}
        </div>
        {rated && evolution.difficulty && <Difficulty difficulty={evolution.difficulty} />}
      </section>
      <footer className="action-bar">
        {picker}
        <Button icon={Sparkles} busy={examining} disabled={!canAsk} onClick={() => decide('ask')}>
          {proposal ? 'Propose again' : 'Propose'} <kbd>W</kbd>
        </Button>
        <span className="grow" />
        {decided ? (
          <>
            <span className={`tag ${status === 'accepted' ? 'good' : ''}`}>
              {status}
              {evolution?.decision?.by && evolution.decision.by !== judge && ` by ${evolution.decision.by}`}
            </span>
            <Button icon={Undo2} onClick={() => decide('reopen')}>
              Undo <kbd>U</kbd>
            </Button>
          </>
        ) : (
          <>
            <Button icon={X} onClick={() => decide('reject')}>
              Reject <kbd>R</kbd>
            </Button>
            <Button look="primary" icon={Check} disabled={question.trim() === ''} onClick={() => decide('accept')}>
              Accept <kbd>A</kbd>
            </Button>
          </>
        )}
      </footer>
    </>
  );
}
