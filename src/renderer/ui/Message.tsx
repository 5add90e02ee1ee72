import { choiceAskedBy } from '../../shared/read-options';
import { Button } from './Button';
import { askChoice } from './read-choices';

/** A message from the core. One that refuses a file's encoding offers the choice, in place of naming a flag. */
export function Message({ text }: { text: string }) {
  const asked = choiceAskedBy(text);
  if (asked?.choice !== 'encoding') return text;
  return (
    <div className="stack">
      <span title={asked.path}>{asked.path.split(/[\\/]/).at(-1)} is not UTF-8 text.</span>
      <div>
        <Button onClick={() => void askChoice(asked)}>Choose its encoding…</Button>
      </div>
    </div>
  );
}
