import { ImageOff, VideoOff } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { ImportPreview } from '../../../../shared/datasets';
import { absenceOf } from '../../../../shared/import-preview';
import { askedMedia, clipName, type ItemMedia } from '../../../../shared/items';
import { spansText } from '../../../../shared/targets';
import { useApi } from '../../../api/queries';
import { QuestionView } from '../../../ui/QuestionView';
import { scrolls } from '../../../ui/scrolling';

function Thumbnail({ medium: { kind, start }, path, absence }: { medium: ItemMedia; path: string; absence?: string }) {
  const { data, error } = useApi('files.thumbnail', { path, kind, time: start }, { enabled: !absence });
  const [address, setAddress] = useState<string>();
  useEffect(() => {
    if (!data) return;
    const bytes = Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0));
    const made = URL.createObjectURL(new Blob([bytes], { type: 'image/jpeg' }));
    setAddress(made);
    return () => URL.revokeObjectURL(made);
  }, [data]);
  const Icon = kind === 'image' ? ImageOff : VideoOff;
  const fault = absence ?? (error && 'Unreadable');
  return (
    <div className="thumbnail" title={error?.message ?? path}>
      {fault ? (
        <>
          <Icon size={16} />
          <small>{fault}</small>
        </>
      ) : (
        address && <img src={address} alt={path} />
      )}
    </div>
  );
}

/** The first rows, as the items that they will become. */
export function SampleItems({ preview }: { preview: ImportPreview }) {
  const { sample } = preview;
  if (sample.length === 0) return null;
  return (
    <ol className="sample-items" aria-label="The first items" ref={scrolls}>
      {sample.map((shown) => {
        const { item, paths } = shown;
        const evidence = item.evidence?.spans ? spansText(item.evidence.spans) : item.evidence?.box?.join(', ');
        const facts = [
          `Id ${item.id}`,
          ...askedMedia(item).map(clipName),
          ...item.groups,
          evidence && `evidence ${evidence}`,
        ];
        return (
          <li key={item.id}>
            <div className="stack">
              {askedMedia(item).map((medium, index) => (
                <Thumbnail
                  key={`${clipName(medium)} ${paths[index]}`}
                  medium={medium}
                  path={paths[index] ?? ''}
                  absence={absenceOf(preview, shown, index)}
                />
              ))}
            </div>
            <div>
              <QuestionView question={item} />
              <small>{facts.filter(Boolean).join(' · ')}</small>
            </div>
          </li>
        );
      })}
    </ol>
  );
}
