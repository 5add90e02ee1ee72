import { FolderInput } from 'lucide-react';
import { useEffect, useState } from 'react';
import { desktop } from '../api/transport';
import { toast } from '../ui/toasts';
import { openPath } from './commands';

/** Opens whatever is dropped anywhere on the window. */
export function DropZone() {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void) =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          handle(event);
        },
        { signal: listening.signal },
      );
    on('dragover', () => setOver(true));
    on('dragleave', (event) => setOver(event.relatedTarget !== null));
    on('drop', async (event) => {
      setOver(false);
      if (!desktop) return toast('A browser does not tell where a dropped file is. Use Import on the Datasets screen.');
      for (const file of [...(event.dataTransfer?.files ?? [])]) await openPath(desktop.pathOf(file));
    });
    return () => listening.abort();
  }, []);
  if (!over) return null;
  return (
    <div className="drop-zone">
      <FolderInput size={32} />
      Drop a dataset, results, a bundle, battles or a workspace
    </div>
  );
}
