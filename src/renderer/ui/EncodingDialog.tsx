import { useState } from 'react';
import { fileName } from '../../shared/text';
import { useApi } from '../api/queries';
import { call } from '../api/transport';
import { FormDialog } from './Form';
import { SelectField } from './fields';
import { type EncodingRequest, useEncodingRequest } from './read-choices';
import { scrolls } from './scrolling';
import './EncodingDialog.css';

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

function Choice({ path, earlier, onDone }: EncodingRequest & { onDone(chosen: boolean): void }) {
  const [encoding = lastEncoding, setEncoding] = useState(earlier);
  const choose = async () => {
    await call('files.choose', { path, encoding });
    lastEncoding = encoding;
    onDone(true);
  };
  const encodings = Object.entries({ [encoding]: 'Other', ...ENCODINGS })
    .sort(([a], [b]) => Object.keys(ENCODINGS).indexOf(a) - Object.keys(ENCODINGS).indexOf(b))
    .map(([value, script]) => ({ value, label: `${script} (${value})` }));
  return (
    <FormDialog
      label="Choose an encoding"
      action="Read it this way"
      ready
      onSubmit={choose}
      onClose={() => onDone(false)}
    >
      <p>
        <strong title={path}>{fileName(path)}</strong> is not UTF-8. Choose the encoding in which its text looks right.
      </p>
      <SelectField label="Encoding" choices={encodings} value={encoding} onChange={setEncoding} />
      <Preview path={path} encoding={encoding} />
    </FormDialog>
  );
}

export function EncodingDialog() {
  const { open } = useEncodingRequest();
  if (!open) return null;
  const done = (chosen: boolean) => {
    // The form also closes after a choice, by when the next file's request may be open.
    if (useEncodingRequest.getState().open === open) useEncodingRequest.setState({ open: undefined });
    open.resolve(chosen);
  };
  return <Choice key={open.path} {...open} onDone={done} />;
}
