import { useRef } from 'react';
import { TARGET_FORMS, type TargetKind, targetKey } from '../../shared/targets';
import { Button } from '../ui/Button';
import { useShortcuts } from '../ui/keys';
import { SpanButtons } from './SpanButtons';

interface Props {
  kind: TargetKind;
  value: string;
  onChange(value: string): void;
  onAnswer(value: string): unknown;
  playhead(): number | undefined;
}

/** A person's number, spans or box. The player beside it draws what is typed. */
export function TargetAnswer({ kind, value, onChange, onAnswer, playhead }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const isValid = targetKey(kind, value) !== null;
  const submit = () => isValid && void onAnswer(value);
  useShortcuts('Answer', [
    { keys: ['e'], does: 'Type your answer', run: () => input.current?.focus() },
    { keys: ['Enter'], does: 'Give your answer', run: submit },
  ]);
  return (
    <div className="stack">
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          submit();
        }}
      >
        <input
          ref={input}
          className="grow"
          aria-label="Your answer"
          placeholder="Your answer (E)"
          value={value}
          onChange={({ target }) => onChange(target.value)}
        />
        <Button look="primary" type="submit" disabled={!isValid}>
          Answer
        </Button>
      </form>
      {kind === 'spans' && <SpanButtons {...{ value, playhead, onChange }} />}
      <small>
        Give {TARGET_FORMS[kind]}.{kind === 'box' && ' On a picture, drag to draw it.'}
      </small>
    </div>
  );
}
