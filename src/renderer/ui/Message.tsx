import type { Problem } from '../../shared/errors';
import { fileName } from '../../shared/text';
import { Button } from './Button';
import { askEncoding } from './read-choices';

/** A message from the core. One that refuses a file's encoding offers the choice, in place of naming a flag. */
export function Message({ problem: { message, undecoded: path } }: { problem: Problem }) {
  if (!path) return message;
  return (
    <div className="stack">
      <span title={path}>{fileName(path)} is not UTF-8 text.</span>
      <div>
        <Button onClick={() => void askEncoding({ path })}>Choose its encoding…</Button>
      </div>
    </div>
  );
}
