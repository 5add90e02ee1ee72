// The long calls that are under way, whichever screen began them.
import { X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { TASK_KINDS, TASKS, type TaskKind } from '../../shared/tasks';
import { useProgress } from '../api/queries';
import { call } from '../api/transport';
import { IconButton } from '../ui/Button';

/** A quicker call would only flicker. */
const SHOW_AFTER_MS = 500;

function Task({ kind, share }: { kind: TaskKind; share: number }) {
  const [isShown, setShown] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setShown(true), SHOW_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!isShown) return null;
  const { doing } = TASKS[kind];
  return (
    <div className="row">
      <label className="grow">
        <small className="truncate">{doing}…</small>
        <progress value={share || undefined} />
      </label>
      <IconButton icon={X} label={`Stop ${doing.toLowerCase()}`} onClick={() => call('tasks.cancel', { kind })} />
    </div>
  );
}

export function Tasks() {
  const progress = useProgress();
  return (
    <div className="tasks">
      {TASK_KINDS.map((kind) => {
        const share = progress[kind] ?? -1;
        return share >= 0 && <Task key={kind} kind={kind} share={share} />;
      })}
    </div>
  );
}
