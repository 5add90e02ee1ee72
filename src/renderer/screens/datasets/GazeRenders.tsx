import { Clapperboard, Square } from 'lucide-react';
import { AppError } from '../../../shared/errors';
import { count } from '../../../shared/text';
import { useProgress } from '../../api/queries';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
import { Menu } from '../../ui/Menu';
import { toast } from '../../ui/toasts';

async function render(dataset: string, media?: number): Promise<void> {
  try {
    const { files, skipped, failures } = await call('gaze.renderDataset', { dataset, media });
    toast(
      `Rendered ${files.length === 1 ? files[0] : count(files.length, 'video')}${skipped ? `; ${skipped} already had an overlay video` : ''}.`,
    );
    for (const failure of failures.slice(0, 2)) toast(failure, { error: true });
  } catch (error) {
    if (!(error instanceof AppError && error.kind === 'cancelled')) throw error;
    toast(error.message);
  }
}

/** Renders from the saved gaze into `gaze_viz_video/`. */
export function GazeRenders({ dataset, media }: { dataset: string; media: number }) {
  const share = useProgress((progress) => progress.render) ?? -1;
  if (share >= 0) {
    return (
      <div className="row">
        <progress aria-label="Rendering" value={share} />
        <Button icon={Square} onClick={() => call('gaze.cancel', {})}>
          Cancel
        </Button>
      </div>
    );
  }
  const choices = [
    { label: 'This video', run: () => render(dataset, media) },
    { label: 'Every video with gaze', run: () => render(dataset) },
  ];
  return <Menu label="Render overlay video" icon={Clapperboard} choices={choices} />;
}
