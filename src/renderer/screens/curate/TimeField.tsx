import { LocateFixed } from 'lucide-react';
import { IconButton } from '../../ui/Button';
import { NumberField } from '../../ui/fields';

export interface TimeProps {
  label: string;
  value: number | null;
  placeholder?: string;
  onChange(value: number | null): void;
}

/** Seconds, typed or taken from the playhead. */
export function TimeField({ label, onPlayhead, ...field }: TimeProps & { onPlayhead(): void }) {
  return (
    <div className="with-button">
      <NumberField label={label} min={0} step="any" {...field} />
      <IconButton icon={LocateFixed} label={`${label}: use the playhead`} onClick={onPlayhead} />
    </div>
  );
}
