import { desktop } from '../api/transport';
import { Button } from '../ui/Button';
import { Notice } from '../ui/states';
import { readAfresh, useWindow } from './commands';

const dismiss = () => useWindow.setState({ core: undefined });

async function restart(): Promise<void> {
  await desktop?.restartCore();
  dismiss();
  await readAfresh();
}

export function CoreNotice() {
  const core = useWindow((state) => state.core);
  if (!core) return null;
  return (
    <div className="core-notice">
      {core === 'restarted' ? (
        <Notice tone="warning" action={<Button onClick={dismiss}>Dismiss</Button>}>
          FrameJudge’s core stopped unexpectedly, and has been started again. Everything that was saved is safe. Resume
          any run that was under way; a key that was typed but not kept must be typed again.
        </Notice>
      ) : (
        <Notice tone="error" action={<Button onClick={restart}>Start it again</Button>}>
          FrameJudge’s core keeps stopping. Everything that was saved is safe. Check that this computer has memory and
          disk space to spare.
        </Notice>
      )}
    </div>
  );
}
