import { CircleAlert, X } from 'lucide-react';
import { Button, IconButton } from './Button';
import { EVERYWHERE, useShortcuts } from './keys';
import { dismiss, undo, useToasts } from './toasts';

export function Toaster() {
  const { toasts } = useToasts();
  useShortcuts(EVERYWHERE, [
    { keys: ['Escape'], does: 'Dismiss the messages', run: () => useToasts.setState({ toasts: [] }) },
  ]);
  return (
    <div className="toasts" aria-live="polite">
      {toasts.map((shown) => (
        <div key={shown.id} className="toast" role={shown.error ? 'alert' : 'status'}>
          {shown.error && <CircleAlert size={16} className="bad" />}
          <span className="grow">{shown.text}</span>
          {shown.undo && <Button onClick={() => undo(shown)}>Undo</Button>}
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(shown.id)} />
        </div>
      ))}
    </div>
  );
}
