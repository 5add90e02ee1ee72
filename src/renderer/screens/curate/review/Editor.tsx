// An item's fields, edited in place. Leaving a field or pressing Enter saves it; Escape takes the typing back.

import { Plus, X } from 'lucide-react';
import { type KeyboardEvent, useRef } from 'react';
import { type FieldName, labelAt } from '../../../../shared/curation/edit';
import type { Item } from '../../../../shared/items';
import { isTargetKind, TARGET_FORMS, type TargetKind } from '../../../../shared/targets';
import { SpanButtons } from '../../../player/SpanButtons';
import { Button, IconButton } from '../../../ui/Button';
import { Field, TextField } from '../../../ui/fields';
import { useShortcuts } from '../../../ui/keys';
import { TimeField } from '../TimeField';
import type { Editing } from './useItemEdit';

const YES_NO = ['yes', 'no'];
export const DIGITS = [...'123456789'];

interface Props {
  item: Item;
  fields: FieldName[];
  draft: Editing;
  /** In a blind pass the digits give answers, and never change a key. */
  blind: boolean;
  onceSeen(action: () => void): void;
  /** The time of the frame that the player shows. */
  playhead(): number | undefined;
}

function Options({ item, fields, blind, onceSeen, draft: { values, type, save } }: Omit<Props, 'playhead'>) {
  const { options } = values;
  const labels = options.length ? options.map((_, index) => labelAt(item, index, options.length)) : YES_NO;
  const keyPlace = labels.indexOf(values.key ?? '');
  const withOptions = (texts: string[], index: number) => ({
    options: texts,
    key: index < 0 ? null : labelAt(item, index, texts.length),
  });
  const drop = (index: number) =>
    save(withOptions(options.toSpliced(index, 1), index === keyPlace ? -1 : keyPlace - Number(index < keyPlace)));
  useShortcuts(
    'Review',
    blind
      ? []
      : [
          {
            keys: DIGITS.slice(0, labels.length),
            does: 'Choose the key',
            run: ({ key }) => onceSeen(() => void save({ key: labels[Number(key) - 1] })),
          },
        ],
  );
  return (
    <div className="field">
      <div className="row spread">
        <span className="label">{options.length ? 'Options and key' : 'Key'}</span>
        {options.length > 0 && fields.includes('options') && (
          <Button
            look="quiet"
            className="slim"
            icon={Plus}
            disabled={options.includes('')}
            onClick={() => type(withOptions([...options, ''], keyPlace))}
          >
            Option
          </Button>
        )}
      </div>
      {labels.map((label, index) => (
        <div key={label} className={`option-row ${index === keyPlace ? 'is-key' : ''}`}>
          <label>
            <input
              type="radio"
              aria-label={`${label} is the key`}
              checked={index === keyPlace}
              onChange={({ target }) => {
                target.blur();
                void save({ key: label });
              }}
            />
            <b>{label}</b>
          </label>
          {options.length > 0 && (
            <>
              <textarea
                aria-label={`Option ${label}`}
                // biome-ignore lint/a11y/noAutofocus: only an option that was added this moment is empty.
                autoFocus={index >= item.options.length && options[index] === ''}
                value={options[index]}
                onChange={({ target }) => type(withOptions(options.with(index, target.value), keyPlace))}
              />
              <IconButton
                icon={X}
                label={`Drop option ${label}`}
                disabled={options.length <= 2}
                onClick={() => drop(index)}
              />
            </>
          )}
        </div>
      ))}
    </div>
  );
}

function TargetKey({ kind, draft: { values, type, save }, onceSeen, playhead }: Props & { kind: TargetKind }) {
  const value = values.key ?? '';
  return (
    <>
      <TextField
        label={kind === 'spans' ? 'Key (s)' : 'Key'}
        placeholder={TARGET_FORMS[kind]}
        value={value}
        onChange={(key) => type({ key })}
      />
      {kind === 'spans' && (
        <SpanButtons {...{ value, playhead }} onChange={(key) => onceSeen(() => void save({ key }))} />
      )}
    </>
  );
}

function Times({ item, fields, onceSeen, draft: { values, type, save }, playhead }: Props) {
  const sides = (['start', 'end'] as const).filter((side) => fields.includes(side));
  const titleOf = (side: string) =>
    item.kind === 'spans' ? `Window ${side}` : side === 'start' ? 'Start' : sides.length > 1 ? 'End' : 'Asked at';
  const mark = (side: string) => {
    const time = playhead();
    // Rounded up, so that the frame that is shown is the one that the time falls in.
    if (time !== undefined) void save({ [side]: Math.ceil(time * 1000 - 1e-6) / 1000 });
  };
  useShortcuts(
    'Review',
    // For a key of spans, these keys set that.
    (item.kind === 'spans' ? [] : sides).map((side) => ({
      keys: [side === 'start' ? 'i' : 'o'],
      does: `Set the ${side} at the playhead`,
      run: () => onceSeen(() => mark(side)),
    })),
  );
  return (
    <div className="fields">
      {sides.map((side) => (
        <TimeField
          key={side}
          label={`${titleOf(side)} (s)`}
          placeholder={side === 'start' ? '0' : 'The end'}
          value={values[side]}
          onChange={(time) => type({ [side]: time })}
          onPlayhead={() => mark(side)}
        />
      ))}
    </div>
  );
}

function Target({ draft: { values, save } }: Pick<Props, 'draft'>) {
  return (
    <div className="field">
      <span className="label">Target</span>
      <div className="row">
        <span className={`grow ${values.target ? 'mono' : 'muted'}`}>{values.target?.join(', ') ?? 'None'}</span>

        {values.target && <IconButton icon={X} label="Remove the target" onClick={() => void save({ target: null })} />}
      </div>
    </div>
  );
}

const LISTS = { alsoRight: 'Also right', alwaysWrong: 'Always wrong', tags: 'Tags' } as const;

export function Editor(props: Props) {
  const { item, fields, draft } = props;
  const { values, type } = draft;
  const question = useRef<HTMLTextAreaElement>(null);
  useShortcuts('Review', [{ keys: ['e'], does: 'Edit the question', run: () => question.current?.focus() }]);
  const finish = (event: KeyboardEvent) => {
    const { key, shiftKey, target, nativeEvent } = event;
    const isText = target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement;
    // Enter also ends the composing of a Chinese or Japanese word.
    if (!isText || nativeEvent.isComposing || (key !== 'Escape' && (key !== 'Enter' || shiftKey))) return;
    event.preventDefault();
    if (key === 'Escape') draft.revert();
    target.blur();
  };
  const text = (name: 'question' | 'key' | 'persona', label: string) => (
    <Field label={label}>
      {(ties) => (
        <textarea
          {...ties}
          ref={name === 'question' ? question : undefined}
          value={values[name] ?? ''}
          onChange={({ target }) => type({ [name]: target.value })}
        />
      )}
    </Field>
  );
  const lists = (Object.keys(LISTS) as (keyof typeof LISTS)[]).filter((name) => fields.includes(name));
  return (
    <fieldset
      className="editor"
      aria-label="Item"
      onKeyDown={finish}
      onBlur={({ target }) => target.matches('textarea, input:not([type=radio])') && void draft.save()}
    >
      {fields.includes('persona') && text('persona', 'Persona')}
      {text('question', 'Question')}
      {isTargetKind(item.kind) ? (
        <TargetKey {...props} kind={item.kind} />
      ) : item.kind === 'open' ? (
        text('key', 'Key')
      ) : (
        <Options {...props} />
      )}
      {fields.includes('end') && <Times {...props} />}
      {fields.includes('target') && <Target draft={draft} />}
      {lists.map((name) => (
        <TextField
          key={name}
          label={LISTS[name]}
          placeholder="one | another"
          value={values[name].join('|')}
          onChange={(list) => type({ [name]: list ? list.split('|') : [] })}
        />
      ))}
    </fieldset>
  );
}
