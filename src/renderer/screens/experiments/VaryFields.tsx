// The settings that an experiment varies, each with its values. The core says which settings there are.
import { Plus, X } from 'lucide-react';
import { measureTitle } from '../../../shared/compare/headline';
import type { Axis } from '../../../shared/experiments/api';
import { axisOf } from '../../../shared/experiments/axes';
import { settingWords } from '../../../shared/experiments/text';
import type { VariableSetting } from '../../../shared/experiments/types';
import { useApi } from '../../api/queries';
import { Button, IconButton } from '../../ui/Button';
import { Checkbox, Field, TextField } from '../../ui/fields';
import { Menu } from '../../ui/Menu';

/** `typed` has a text for each prompt or choice, and one for a whole list of numbers. */
export interface Varied extends VariableSetting {
  typed: string[];
}

const TITLES: Record<string, string> = { system: 'System prompt', template: 'Prompt template' };
export const titleOf = (name: string): string => TITLES[name] ?? measureTitle(settingWords(name));

const firstTyped = ({ name, type, choices = [] }: VariableSetting): string[] =>
  ({
    number: [name === 'frames' ? '4, 8, 16' : ''],
    boolean: [],
    choice: choices.filter((_, index) => index === 0 || index === choices.length - 1),
    text: ['', ''],
  })[type];

/** Undefined while it has no value, or one that is no number. */
export function axisFor({ name, type, typed }: Varied): Axis | undefined {
  const values = {
    number: typed.flatMap((text) =>
      text
        .split(/[\s,]+/)
        .filter(Boolean)
        .map(Number),
    ),
    boolean: [false, true],
    choice: typed,
    text: typed.map((text) => text.trim() || null),
  }[type];
  return values.length === 0 || values.some(Number.isNaN) ? undefined : axisOf(name, values);
}

function Values({ varied, onChange }: { varied: Varied; onChange(typed: string[]): void }) {
  const { name, type, choices = [], typed } = varied;
  const title = titleOf(name);
  if (type === 'number')
    return (
      <TextField
        label={`${title} to try`}
        placeholder="Numbers, with commas between them"
        value={typed[0] ?? ''}
        onChange={(text) => onChange([text])}
      />
    );
  if (type === 'boolean') return <p>{title}: off and on</p>;
  if (type === 'choice')
    return (
      <fieldset className="task-picks">
        <legend>{title} to try</legend>
        {choices.map((choice) => (
          <Checkbox
            key={choice}
            checked={typed.includes(choice)}
            onChange={(isOn) => onChange(choices.filter((other) => (other === choice ? isOn : typed.includes(other))))}
          >
            {choice}
          </Checkbox>
        ))}
      </fieldset>
    );
  return (
    <div className="stack">
      {[...typed.keys()].map((index) => (
        <Field key={index} label={`${title} ${index + 1}`}>
          {(ties) => (
            <textarea
              {...ties}
              rows={2}
              placeholder={`Empty for the usual one${name === 'template' ? '. Put {question} where the question goes' : ''}`}
              value={typed[index]}
              onChange={({ target }) => onChange(typed.with(index, target.value))}
            />
          )}
        </Field>
      ))}
      <div className="row">
        <Button onClick={() => onChange([...typed, ''])}>Add another</Button>
        {typed.length > 2 && <Button onClick={() => onChange(typed.slice(0, -1))}>Remove the last</Button>}
      </div>
    </div>
  );
}

export function VaryFields({ varied, onChange }: { varied: Varied[]; onChange(varied: Varied[]): void }) {
  const settings = useApi('experiments.settings', {}).data ?? [];
  const choices = settings
    .filter(({ name }) => !varied.some((own) => own.name === name))
    .toSorted(
      (a, b) =>
        Number(b.name === 'frames') - Number(a.name === 'frames') || titleOf(a.name).localeCompare(titleOf(b.name)),
    )
    .map((setting) => ({
      label: titleOf(setting.name),
      run: () => onChange([...varied, { ...setting, typed: firstTyped(setting) }]),
    }));
  return (
    <div className="stack">
      {varied.map((own, index) => (
        <div key={own.name} className="varied">
          <Values varied={own} onChange={(typed) => onChange(varied.with(index, { ...own, typed }))} />
          <IconButton
            icon={X}
            label={`Do not vary: ${titleOf(own.name)}`}
            onClick={() => onChange(varied.toSpliced(index, 1))}
          />
        </div>
      ))}
      <div className="row">
        <Menu label="Vary a setting" icon={Plus} choices={choices} />
        <small>Each model runs with every value.</small>
      </div>
    </div>
  );
}
