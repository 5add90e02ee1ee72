import { Download, FolderInput } from 'lucide-react';
import { useState } from 'react';
import type { Input, Outputs } from '../../../../shared/api';
import type { DataCard } from '../../../../shared/curation/release-api';
import { type KeyChoice, TOOL_FORMATS } from '../../../../shared/curation/release-formats';
import { count, some } from '../../../../shared/text';
import { useApi } from '../../../api/queries';
import { call } from '../../../api/transport';
import { Button } from '../../../ui/Button';
import { Checkbox, SelectField } from '../../../ui/fields';
import { choosePath } from '../../../ui/PathChooser';
import { Notice } from '../../../ui/states';
import { toast } from '../../../ui/toasts';
import { importPath } from '../../datasets/actions';

export async function verifyFolder(): Promise<void> {
  const path = await choosePath({ title: 'Choose the folder of a release', kind: 'folder' });
  if (!path) return;
  const { files, ...lists } = await call('release.verify', { path });
  const named = (label: string, names: string[]) => (names.length ? `\n${label}: ${some(names)}.` : '');
  const faults = named('Changed', lists.changed) + named('Missing', lists.missing);
  const verdict = faults ? `The folder is not as it was released.${faults}` : `All ${files} files match.`;
  toast(verdict + named('Not part of the release', lists.unlisted), { error: faults !== '' });
}

const KEYS: { value: KeyChoice; label: string }[] = [
  { value: 'public', label: 'Withhold the hidden keys, to publish' },
  { value: 'private', label: 'The hidden split alone, with its keys' },
  { value: 'all', label: 'Everything, with all keys' },
];

function Limits({ input }: { input: Input<'release.limits'> }) {
  const { data: limits = [], error } = useApi('release.limits', input);
  if (error) return <Notice tone="error">{error.message}</Notice>;
  if (limits.length === 0) return null;
  return (
    <ul className="export-limits" aria-label="Limits of this export">
      {limits.map((limit) => (
        <li key={limit}>{limit}</li>
      ))}
    </ul>
  );
}

function Written({ written: { path, files, warnings, commands } }: { written: Outputs['release.export'] }) {
  return (
    <>
      <Notice tone="good">{`Wrote ${count(files.length, 'file')} in ${path}`}</Notice>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {commands.map(({ title, command }) => (
        <p key={title} className="next-command">
          <small>{title}</small>
          <code className="mono">{command}</code>
        </p>
      ))}
      <Button icon={FolderInput} title="To run models on it" onClick={() => importPath(path)}>
        Import as a dataset
      </Button>
    </>
  );
}

/** With `isSplit`, some version of the dataset has a hidden split. */
export function ExportPanel({ card, isSplit }: { card: DataCard; isSplit: boolean }) {
  const [format, setFormat] = useState('all');
  const [keys, setKeys] = useState<KeyChoice>('public');
  const [media, setMedia] = useState(true);
  const [written, setWritten] = useState<Outputs['release.export']>();
  const version = card.version ?? undefined;
  const input = { dataset: card.dataset, version, format, media, keys };
  const start = async () => {
    const out = await choosePath({ title: 'Choose a folder to export into', kind: 'folder' });
    if (!out) return;
    setWritten(undefined);
    setWritten(await call('release.export', { ...input, out, within: true }));
  };
  const own =
    card.benchmark === 'custom'
      ? [{ value: 'all', label: 'JSONL' }]
      : [
          { value: 'all', label: `${card.benchmarkTitle} and JSONL` },
          { value: 'own', label: `${card.benchmarkTitle} only` },
          { value: 'custom', label: 'JSONL only' },
        ];
  const formats = [...own, ...Object.entries(TOOL_FORMATS).map(([value, label]) => ({ value, label }))];
  return (
    <section className="stack" aria-label="Export">
      <h2>{version ? `Export ${version}` : 'Export without freezing'}</h2>
      {version && <small>A new folder, with the data card, the differences and checksums.</small>}
      <SelectField label="Layout" value={format} choices={formats} onChange={(value = 'all') => setFormat(value)} />
      {isSplit && (
        <SelectField label="Keys" value={keys} choices={KEYS} onChange={(value = 'public') => setKeys(value)} />
      )}
      <Checkbox checked={media} onChange={setMedia}>
        Include the media ({count(card.media - card.missingMedia, 'file')})
      </Checkbox>
      {(isSplit || format in TOOL_FORMATS) && <Limits input={input} />}
      <Button look={version ? 'primary' : undefined} icon={Download} disabled={card.items === 0} onClick={start}>
        {version ? 'Export…' : 'Export as it is…'}
      </Button>
      {written && <Written written={written} />}
    </section>
  );
}
