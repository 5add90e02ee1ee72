import './Name.css';

const TAIL = 9;

/** Cut in the middle where it does not fit, as checkpoints and a set's members differ only at their ends. */
export function Name({ children: name }: { children: string }) {
  const letters = [...name];
  const cut = letters.length > 2 * TAIL ? letters.length - TAIL : letters.length;
  return (
    <span className="long-name" title={name}>
      <span className="truncate">{letters.slice(0, cut).join('')}</span>
      <span>{letters.slice(cut).join('')}</span>
    </span>
  );
}
