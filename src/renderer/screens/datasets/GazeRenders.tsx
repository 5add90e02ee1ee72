import { Clapperboard } from 'lucide-react';
import { count } from '../../../shared/text';
import { call } from '../../api/transport';
import { toastFaults } from '../../ui/faults';
import { Menu } from '../../ui/Menu';
import { Rendering, unlessCancelled } from '../../ui/Rendering';
import { toast } from '../../ui/toasts';

async function render(dataset: string, media?: number): Promise<void> {
  const result = await unlessCancelled(call('gaze.renderDataset', { dataset, media }));
  if (!result) return;
  const { files, skipped, failures } = result;
  toast(
    `Rendered ${files.length === 1 ? files[0] : count(files.length, 'video')}${skipped ? `; ${skipped} already had an overlay video` : ''}.`,
  );
  toastFaults(failures);
}

/** Renders from the saved gaze into `gaze_viz_video/`. */
export function GazeRenders({ dataset, media }: { dataset: string; media: number }) {
  const choices = [
    { label: 'This video', run: () => render(dataset, media) },
    { label: 'Every video with gaze', run: () => render(dataset) },
  ];
  return (
    <Rendering>
      <Menu label="Render overlay video" icon={Clapperboard} choices={choices} />
    </Rendering>
  );
}
