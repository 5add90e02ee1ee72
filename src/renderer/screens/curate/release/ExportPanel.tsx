import { Download, FolderInput } from 'lucide-react';
import { useState } from 'react';
import type { Outputs } from '../../../../shared/api';
import type { DataCard } from '../../../../shared/curation/release-api';
import { count, some } from '../../../../shared/text';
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

export function ExportPanel({ card }: { card: DataCard }) {
  const [format, setFormat] = useState('all');
  const [media, setMedia] = useState(true);
  const [written, setWritten] = useState<Outputs['release.export']>();
  const version = card.version ?? undefined;
  const start = async () => {
    const out = await choosePath({ title: 'Choose a folder to export into', kind: 'folder' });
    if (!out) return;
    setWritten(undefined);
    setWritten(await call('release.export', { dataset: card.dataset, version, format, media, out, within: true }));
  };
  const formats = [
    { value: 'all', label: `${card.benchmarkTitle} and JSONL` },
    { value: 'own', label: `${card.benchmarkTitle} only` },
    { value: 'custom', label: 'JSONL only' },
  ];
  return (
    <section className="stack" aria-label="Export">
      <h2>{version ? `Export ${version}` : 'Export without freezing'}</h2>
      {version && <small>A new folder, with the data card, the differences and checksums.</small>}
      {card.benchmark !== 'custom' && (
        <SelectField label="Layout" value={format} choices={formats} onChange={(value = 'all') => setFormat(value)} />
      )}
      <Checkbox checked={media} onChange={setMedia}>
        Include the media ({count(card.media - card.missingMedia, 'file')})
      </Checkbox>
      <Button look={version ? 'primary' : undefined} icon={Download} disabled={card.items === 0} onClick={start}>
        {version ? 'Export…' : 'Export as it is…'}
      </Button>
      {written && (
        <>
          <Notice tone="good">{`Wrote ${count(written.files.length, 'file')} in ${written.path}`}</Notice>
          {written.warnings.map((warning) => (
            <Notice key={warning} tone="warning">
              {warning}
            </Notice>
          ))}
          <Button icon={FolderInput} title="To run models on it" onClick={() => importPath(written.path)}>
            Import as a dataset
          </Button>
        </>
      )}
    </section>
  );
}
