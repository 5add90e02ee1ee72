import { KeyRound } from 'lucide-react';
import type { Question } from '../../shared/items';

const KEY = (
  <span className="key-tag">
    <KeyRound size={11} /> key
  </span>
);

/** A question with its key marked, and the model's choice if there is one. */
export function QuestionView({ question, chosen }: { question: Question; chosen?: string | null }) {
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
            <span className="grow">{question.key}</span>
            {KEY}
          </li>
        )}
      </ul>
      {question.key === null && <small>This item has no valid key.</small>}
    </div>
  );
}
