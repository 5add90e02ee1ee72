import { ImageOff, VideoOff } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { ImportPreview } from '../../../../shared/datasets';
import { askedMedia, clipName, type ItemMedia } from '../../../../shared/items';
import { spansText } from '../../../../shared/targets';
import { useApi } from '../../../api/queries';
import { QuestionView } from '../../../ui/QuestionView';
import { scrolls } from '../../../ui/scrolling';

function Thumbnail({ medium: { kind, start }, path, isFound }: { medium: ItemMedia; path: string; isFound: boolean }) {
  const { data, error } = useApi('files.thumbnail', { path, kind, time: start }, { enabled: isFound });
  const [address, setAddress] = useState<string>();
  useEffect(() => {
    if (!data) return;
    const bytes = Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0));
    const made = URL.createObjectURL(new Blob([bytes], { type: 'image/jpeg' }));
    setAddress(made);
    return () => URL.revokeObjectURL(made);
  }, [data]);
  const Icon = kind === 'image' ? ImageOff : VideoOff;
  const fault = isFound ? error && 'Unreadable' : 'Missing';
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
export function SampleItems({ sample }: Pick<ImportPreview, 'sample'>) {
  if (sample.length === 0) return null;
  return (
    <ol className="sample-items" aria-label="The first items" ref={scrolls}>
      {sample.map(({ item, paths, found }) => {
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
                  isFound={found[index] ?? false}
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
