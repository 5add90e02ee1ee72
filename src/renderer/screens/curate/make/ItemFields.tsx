// The fields of a typed question that are more than one input.
import { Fragment, useId } from 'react';
import type { TableForm } from '../../../../shared/curation/make-api';
import { letter } from '../../../../shared/items';
import { Button } from '../../../ui/Button';
import { TextField } from '../../../ui/fields';
import { playhead } from './state';

export function Options({
  options,
  right,
  onChange,
}: {
  options: string[];
  right: number;
  onChange(changes: { options?: string[]; right?: number }): void;
}) {
  return (
    <fieldset className="options" aria-label="Options">
      <span className="label">Options, with the right one marked</span>
      {options.map((text, index) => (
        <div className="row" key={letter(index)}>
          <input
            type="radio"
            name="right"
            aria-label={`${letter(index)} is right`}
            checked={index === right}
            onChange={() => onChange({ right: index })}
          />
          <b>{letter(index)}</b>
          <input
            className="grow"
            aria-label={`Option ${letter(index)}`}
            value={text}
            onChange={({ target }) => onChange({ options: options.with(index, target.value) })}
          />
        </div>
      ))}
    </fieldset>
  );
}

export function SpansField({ value, onChange }: { value: string; onChange(value: string): void }) {
  const isOpen = value.endsWith('-');
  const time = () => Math.floor(100 * playhead()) / 100;
  const mark = () => onChange(isOpen ? `${value}${time()}` : `${value.trim() && `${value}, `}${time()}-`);
  return (
    <div className="spans-field">
      <TextField label="Answer, in seconds" placeholder="2-5, 8-10" value={value} onChange={onChange} />
      <Button title="At the playhead" onClick={mark}>
        {isOpen ? 'End here' : 'Start here'}
      </Button>
    </div>
  );
}

export type Facets = Record<string, string>;

/** The values in use are offered, and any other can be typed. */
export function FacetFields({
  facets,
  value,
  onChange,
}: Pick<TableForm, 'facets'> & { value: Facets; onChange(value: Facets): void }) {
  const id = useId();
  return (
    <div className="fields">
      {facets.map(({ name, values }, index) => (
        <Fragment key={name}>
          <TextField
            label={name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ')}
            list={`${id}-${index}`}
            placeholder={values.slice(0, 3).join(', ')}
            value={value[name] ?? ''}
            onChange={(text) => onChange({ ...value, [name]: text })}
          />
          <datalist id={`${id}-${index}`}>
            {values.map((known) => (
              <option key={known} value={known} />
            ))}
          </datalist>
        </Fragment>
      ))}
    </div>
  );
}
