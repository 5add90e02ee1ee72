import { Button } from './Button';
import './Segments.css';

interface Props {
  label: string;
  /** Each view's words, by its name. */
  views: Record<string, string>;
  current: string | undefined;
  onChange(name: string): void;
}

/** Switches between the views of one pane. */
export function Segments({ label, views, current, onChange }: Props) {
  return (
    <nav className="segments" aria-label={label}>
      {Object.entries(views).map(([name, words]) => (
        <Button key={name} look="quiet" aria-pressed={name === current} onClick={() => onChange(name)}>
          {words}
        </Button>
      ))}
    </nav>
  );
}
