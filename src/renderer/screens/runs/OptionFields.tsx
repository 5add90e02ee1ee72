// The controls for a benchmark's own options, made from its schema.
import type { OptionField } from '../../../shared/datasets';
import type { BenchmarkOptions } from '../../../shared/requests';
import { Checkbox, NumberField, SelectField, TextField } from '../../ui/fields';

type Value = BenchmarkOptions[string];

function Control({ field, value, onChange }: { field: OptionField; value: Value; onChange(value: Value): void }) {
  const texts = {
    label: field.title,
    hint: `${field.description.charAt(0).toUpperCase()}${field.description.slice(1)}.`,
  };
  if (field.type === 'boolean')
    return (
      <Checkbox checked={value === true} onChange={onChange}>
        {field.title}
      </Checkbox>
    );
  if (field.type === 'number')
    return <NumberField {...texts} value={Number(value)} onChange={(typed) => onChange(typed ?? field.default)} />;
  if (!field.choices) return <TextField {...texts} value={String(value)} onChange={onChange} />;
  return (
    <SelectField
      {...texts}
      value={String(value)}
      choices={field.choices}
      onChange={(chosen) => onChange(chosen ?? field.default)}
    />
  );
}

export function OptionFields({
  fields,
  values = {},
  onChange,
}: {
  fields: OptionField[];
  values?: BenchmarkOptions;
  onChange(values: BenchmarkOptions): void;
}) {
  if (fields.length === 0) return null;
  return (
    <div className="fields">
      {fields.map((field) => (
        <Control
          key={field.name}
          field={field}
          value={values[field.name] ?? field.default}
          onChange={(value) => onChange({ ...values, [field.name]: value })}
        />
      ))}
    </div>
  );
}
