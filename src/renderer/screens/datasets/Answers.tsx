import type { ItemDetail } from '../../../shared/datasets';
import { href } from '../../app/route';
import { Name } from '../../ui/Name';
import { OutcomeMark } from '../../ui/Outcome';

/** Every run's answer to an item, each leading to what that model saw. */
export function Answers({ detail: { item, answers } }: { detail: ItemDetail }) {
  if (answers.length === 0) return <small>No model has answered this yet.</small>;
  return (
    <ul className="answers" aria-label="Answers">
      {answers.map(({ run, runName, model, outcome, text, oneAnswer }) => (
        <li key={run}>
          <a href={href('runs', run, { tab: 'results', item: item.id })} title={`${runName}: ${text}`}>
            <OutcomeMark outcome={outcome} />
            <b className="truncate">
              <Name>{model}</Name>
            </b>
            <span className="grow truncate">{text}</span>
            {oneAnswer && (
              <span className="tag warns" title="This model gave the same answer to a video with a different key">
                same
              </span>
            )}
          </a>
        </li>
      ))}
    </ul>
  );
}
