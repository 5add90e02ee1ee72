import { type ReactNode, useState } from 'react';
import type { AnswerForm } from '../../shared/read-options';
import { useApi } from '../api/queries';
import { call } from '../api/transport';
import { FormDialog } from './Form';
import { SelectField } from './fields';
import { type ChoiceRequest, useChoiceRequest } from './read-choices';
import { scrolls } from './scrolling';
import './ReadChoiceDialog.css';

const ENCODINGS = {
  'windows-1252': 'Western European',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  'windows-1253': 'Greek',
  'windows-1254': 'Turkish',
  'windows-1255': 'Hebrew',
  'windows-1256': 'Arabic',
  'windows-1257': 'Baltic',
  'windows-1258': 'Vietnamese',
  'windows-874': 'Thai',
  gb18030: 'Chinese, simplified',
  big5: 'Chinese, traditional',
  shift_jis: 'Japanese',
  'euc-jp': 'Japanese',
  'euc-kr': 'Korean',
  'iso-8859-2': 'Central European',
  'koi8-r': 'Russian',
  macintosh: 'Mac Roman',
  'utf-16le': 'Unicode, little-endian',
  'utf-16be': 'Unicode, big-endian',
};

const ANSWER_FORMS: Partial<Record<AnswerForm, string>> = {
  index0: 'Positions from 0: 0 is A, 1 is B',
  index1: 'Positions from 1: 1 is A, 2 is B',
  text: 'The options’ own text',
  letter: 'Letters',
};

/** One person's files tend to share an encoding. */
let lastEncoding = 'windows-1252';

function Preview({ path, encoding }: { path: string; encoding: string }) {
  const { data, error } = useApi('files.sample', { path });
  // The sample may end within a letter.
  const text = data && new TextDecoder(encoding).decode(Uint8Array.from(data), { stream: true });
  return (
    <section aria-label="Preview">
      <pre className="encoding-preview" ref={scrolls}>
        {error?.message ?? text}
      </pre>
    </section>
  );
}

function Choice({ path, choice, earlier, onDone }: ChoiceRequest & { onDone(chosen: boolean): void }) {
  const isEncoding = choice === 'encoding';
  const [value = '', setValue] = useState(earlier ?? (isEncoding ? lastEncoding : undefined));
  const name = <strong title={path}>{path.split(/[\\/]/).at(-1)}</strong>;
  const choose = async () => {
    await call('files.choose', { path, [choice]: value });
    if (isEncoding) lastEncoding = value;
    onDone(true);
  };
  const dialog = (label: string, children: ReactNode) => (
    <FormDialog
      label={label}
      action="Read it this way"
      ready={value !== ''}
      onSubmit={choose}
      onClose={() => onDone(false)}
    >
      {children}
    </FormDialog>
  );
  if (!isEncoding) {
    const forms = Object.entries(ANSWER_FORMS).map(([value, label]) => ({ value, label }));
    return dialog(
      'Say what the answers are',
      <>
        <p>The answers in {name} are numbers, and its rows do not settle which option each one names.</p>
        <SelectField label="The answers are" none="Choose…" choices={forms} value={value} onChange={setValue} />
      </>,
    );
  }
  const encodings = Object.entries({ [value]: 'Other', ...ENCODINGS })
    .sort(([a], [b]) => Object.keys(ENCODINGS).indexOf(a) - Object.keys(ENCODINGS).indexOf(b))
    .map(([value, script]) => ({ value, label: `${script} (${value})` }));
  return dialog(
    'Choose an encoding',
    <>
      <p>{name} is not UTF-8. Choose the encoding in which its text looks right.</p>
      <SelectField label="Encoding" choices={encodings} value={value} onChange={setValue} />
      <Preview path={path} encoding={value} />
    </>,
  );
}

export function ReadChoiceDialog() {
  const { open } = useChoiceRequest();
  if (!open) return null;
  const done = (chosen: boolean) => {
    // The form also closes after a choice, by when the next file's request may be open.
    if (useChoiceRequest.getState().open === open) useChoiceRequest.setState({ open: undefined });
    open.resolve(chosen);
  };
  return <Choice key={`${open.choice} ${open.path}`} {...open} onDone={done} />;
}
