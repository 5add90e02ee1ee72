import { useRef } from 'react';
import type { ItemReview } from '../../../../shared/curation/api';
import { isTargetKind } from '../../../../shared/targets';
import { TargetAnswer } from '../../../player/TargetAnswer';
import { Button } from '../../../ui/Button';
import { useDraft } from '../../../ui/drafts';
import { useShortcuts } from '../../../ui/keys';
import { attempt } from '../../../ui/toasts';
import { write } from '../actions';
import { DIGITS } from './Editor';

interface Props {
  dataset: string;
  detail: ItemReview;
  onceSeen<T>(action: () => T): T | undefined;
  playhead(): number | undefined;
  /** What follows an answer. */
  hint: string;
}

/** What is typed or drawn as the answer. The player shows it too. */
export const useBlindAnswer = (dataset: string, id: string) => useDraft(`review/answer/${id}`, '', dataset);

/** The question with no key. */
export function BlindQuestion({ dataset, detail: { item, revision }, onceSeen, playhead, hint }: Props) {
  const [typed, setTyped, discard] = useBlindAnswer(dataset, item.id);
  const input = useRef<HTMLInputElement>(null);
  const choices = item.kind === 'yes-no' ? ['yes', 'no'].map((text) => ({ label: text, text })) : item.options;
  const answer = (given = '') =>
    onceSeen(() =>
      attempt(() => write('curation.answer', { dataset, item: item.id, answer: given, revision }).then(discard)),
    );
  useShortcuts(
    'Review',
    choices.length
      ? [
          {
            keys: DIGITS.slice(0, choices.length),
            does: 'Give that answer',
            run: ({ key }) => answer(choices[Number(key) - 1]?.label),
          },
        ]
      : isTargetKind(item.kind)
        ? []
        : [{ keys: ['e'], does: 'Type your answer', run: () => input.current?.focus() }],
  );
  return (
    <div className="question stack choices">
      {item.persona && <small>{item.persona}</small>}
      <p>{item.question}</p>
      {choices.map(({ label, text }, index) => (
        <Button key={label} onClick={() => answer(label)}>
          <span className="grow">{text}</span>
          {index < DIGITS.length && <kbd>{index + 1}</kbd>}
        </Button>
      ))}
      {isTargetKind(item.kind) && (
        <TargetAnswer kind={item.kind} value={typed} onChange={setTyped} onAnswer={answer} playhead={playhead} />
      )}
      {choices.length === 0 && !isTargetKind(item.kind) && (
        <form
          className="row"
          onSubmit={(event) => {
            event.preventDefault();
            void answer(typed);
          }}
        >
          <input
            ref={input}
            className="grow"
            aria-label="Your answer"
            placeholder="Your answer (E)"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
          <Button look="primary" type="submit" disabled={typed.trim() === ''}>
            Answer
          </Button>
        </form>
      )}
      <small>{hint}</small>
    </div>
  );
}
