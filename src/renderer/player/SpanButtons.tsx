import { ArrowLeftToLine, ArrowRightToLine, Plus } from 'lucide-react';
import { parseSpans, spansText, withSpanEdge } from '../../shared/targets';
import { Button } from '../ui/Button';
import { useShortcuts } from '../ui/keys';

const EDGES = [
  { edge: 'start', key: 'i', icon: ArrowLeftToLine, label: 'Start', does: 'Start the span at the playhead' },
  { edge: 'end', key: 'o', icon: ArrowRightToLine, label: 'End', does: 'End the span at the playhead' },
  { edge: 'new', key: 'p', icon: Plus, label: 'Span', does: 'Add a span at the playhead' },
] as const;

/** Sets time spans from the playhead. `value` is their text, as in `2-5, 8-10`. */
export function SpanButtons({
  value,
  playhead,
  onChange,
}: {
  value: string;
  playhead(): number | undefined;
  onChange(value: string): void;
}) {
  const mark = (edge: (typeof EDGES)[number]['edge']) => {
    const time = playhead();
    if (time !== undefined) onChange(spansText(withSpanEdge(parseSpans(value) ?? [], edge, time)));
  };
  useShortcuts(
    'Spans',
    EDGES.map(({ edge, key, does }) => ({ keys: [key], does, run: () => mark(edge) })),
  );
  return (
    <div className="row span-buttons">
      {EDGES.map(({ edge, key, icon, label, does }) => (
        <Button key={edge} icon={icon} title={does} onClick={() => mark(edge)}>
          {label} <kbd>{key.toUpperCase()}</kbd>
        </Button>
      ))}
    </div>
  );
}
