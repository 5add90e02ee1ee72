import { Dialog } from '../ui/Dialog';
import { activeShortcuts, keyLabel } from '../ui/keys';

export function Shortcuts({ onClose }: { onClose(): void }) {
  const sections = Map.groupBy(activeShortcuts(), (shortcut) => shortcut.section);
  return (
    <Dialog title="Keyboard shortcuts on this screen" onClose={onClose}>
      <div className="shortcuts">
        {[...sections].map(([section, shortcuts]) => (
          <section key={section}>
            <h3>{section}</h3>
            {shortcuts.map(({ keys, does }) => (
              <p key={does} className="row">
                <span className="grow">{does}</span>
                {keys.map((key) => (
                  <kbd key={key}>{keyLabel(key)}</kbd>
                ))}
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
