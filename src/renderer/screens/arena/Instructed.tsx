import type { ReactNode } from 'react';
import { create } from 'zustand';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { useDraft } from '../../ui/drafts';
import { useShortcuts } from '../../ui/keys';
import { Markdown } from '../../ui/Markdown';
import { scrolls } from '../../ui/scrolling';
import './Instructed.css';

const useReopened = create<boolean>(() => false);
export const showInstructions = (): void => useReopened.setState(true, true);
const close = () => useReopened.setState(false, true);

/** Holds `children` back until the person has read the instructions, and again when those change. */
export function Instructed({ text, home, children }: { text: string; home: string; children: ReactNode }) {
  const [read, setRead] = useDraft('instructions', '', home);
  const isReopened = useReopened();
  const isDue = text !== '' && read !== text;
  const start = () => setRead(text);
  const reread = text ? [{ keys: ['i'], does: 'Read them again', run: showInstructions }] : [];
  useShortcuts('Instructions', isDue ? [{ keys: ['Enter'], does: 'Start', run: start }] : reread);
  if (isDue)
    return (
      <div className="page" ref={scrolls}>
        <section className="card instructions" aria-label="Instructions">
          <h2>Before you start</h2>
          <Markdown>{text}</Markdown>
          <div className="row">
            <Button look="primary" onClick={start}>
              Start <kbd>Enter</kbd>
            </Button>
            <small>
              <kbd>I</kbd> shows this again, and <kbd>?</kbd> lists the keys.
            </small>
          </div>
        </section>
      </div>
    );
  return (
    <>
      {children}
      {isReopened && (
        <Dialog title="Instructions" onClose={close}>
          <Markdown>{text}</Markdown>
        </Dialog>
      )}
    </>
  );
}
