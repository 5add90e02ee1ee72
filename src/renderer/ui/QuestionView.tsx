import { KeyRound } from 'lucide-react';
import type { Question } from '../../shared/items';
import { isTargetKind } from '../../shared/targets';

const KEY = (
  <span className="key-tag">
    <KeyRound size={11} /> key
  </span>
);

interface Props {
  question: Question;
  chosen?: string | null;
  /** The key was taken out, and is not lacking. */
  hidesKey?: boolean;
}

/** A question with its key marked, and the model's choice if there is one. */
export function QuestionView({ question, chosen, hidesKey }: Props) {
  const unit = question.kind === 'spans' && ' s';
  return (
    <div className="question">
      <p>{question.question}</p>
      <ul>
        {question.options.map(({ label, text }) => (
          <li key={label} className={label === question.key ? 'is-key' : label === chosen ? 'is-wrong' : ''}>
            <b>{label}</b>
            <span className="grow">{text}</span>
            {label === chosen && <span className="chosen-tag">chosen</span>}
            {label === question.key && KEY}
          </li>
        ))}
        {question.options.length === 0 && question.key !== null && (
          <li className="is-key">
            <span className="grow">
              {question.key}
              {unit}
            </span>
            {KEY}
          </li>
        )}
        {isTargetKind(question.kind) && chosen && (
          <li>
            <span className="grow">
              {chosen}
              {unit}
            </span>
            <span className="chosen-tag">read</span>
          </li>
        )}
      </ul>
      {question.key === null && !hidesKey && <small>This item has no valid key.</small>}
    </div>
  );
}
