import type { Cut, Playable } from '../../../../shared/curation/make-api';
import { call } from '../../../api/transport';
import { Button } from '../../../ui/Button';
import { NumberField } from '../../../ui/fields';
import { choosePath } from '../../../ui/PathChooser';
import { PlayheadField } from './parts';

export type Source = Cut & Playable;

/** A video, and the part of it that is kept. */
export function ClipFields({
  label,
  source,
  onChange,
  onFocus,
}: {
  label: string;
  source?: Source;
  onChange(source: Source): void;
  onFocus(): void;
}) {
  const choose = async () => {
    const path = await choosePath({ title: 'Choose a video', kind: 'file' });
    if (path) onChange({ path, ...(await call('make.open', { path })) });
  };
  const number = (source: Source, name: 'start' | 'end' | 'speed') => ({
    value: source[name] ?? null,
    onChange: (value: number | null) => onChange({ ...source, [name]: value ?? undefined }),
  });
  return (
    <fieldset className="clip-fields" aria-label={label}>
      <div className="row">
        {source ? (
          <Button look="quiet" className="grow" title="Show it in the player" onClick={onFocus}>
            <span className="truncate">{source.name}</span>
          </Button>
        ) : (
          <span className="grow muted">{label}</span>
        )}
        <Button onClick={choose}>Choose {label.toLowerCase()}…</Button>
      </div>
      {source && (
        <div className="fields">
          <PlayheadField label="From" placeholder="0" {...number(source, 'start')} />
          <PlayheadField label="To" placeholder="End" {...number(source, 'end')} />
          <NumberField label="Speed" placeholder="1" min={0.1} step={0.25} {...number(source, 'speed')} />
        </div>
      )}
    </fieldset>
  );
}
