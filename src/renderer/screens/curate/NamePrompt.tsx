import { type ReactNode, useEffect } from 'react';
import { AsPerson } from '../../ui/AsPerson';
import { Dialog } from '../../ui/Dialog';
import { usePerson } from '../../ui/drafts';
import { useNameWanted } from './actions';

export function AsCurator({ title, children }: { title: string; children(name: string): ReactNode }) {
  return (
    <AsPerson
      title={title}
      about="Your name is saved with each question, edit and decision, so that several people’s work can be merged and compared."
    >
      {children}
    </AsPerson>
  );
}

/** Asks for the name when a change is made on a tab that needs none to be read. */
export function NamePrompt() {
  const { done } = useNameWanted();
  const { name } = usePerson();
  useEffect(() => {
    if (name) done?.();
  }, [name, done]);
  return (
    done && (
      <Dialog title="Sign this change" onClose={done}>
        <AsCurator title="Who is working?">{() => null}</AsCurator>
      </Dialog>
    )
  );
}
