// Votes, reviews and answers belong to a person, who is asked for their name once.

import { UserRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { clip } from '../../shared/text';
import { Button } from './Button';
import { FormDialog } from './Form';
import { TextField } from './fields';
import { setPerson, usePerson } from './person';
import { Empty } from './states';

const LONGEST = 80;
const takeFocus = (input: HTMLInputElement | null) => input?.focus();

export function AsPerson({
  title,
  about,
  children,
}: {
  title: string;
  about: string;
  children(name: string): ReactNode;
}) {
  const { name } = usePerson();
  const [typed, setTyped] = useState('');
  if (name) return children(name);
  const form = (
    <form
      className="row"
      onSubmit={(event) => {
        event.preventDefault();
        setPerson(typed.trim());
      }}
    >
      <input
        ref={takeFocus}
        aria-label="Your name"
        placeholder="Your name"
        maxLength={LONGEST}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <Button look="primary" type="submit" disabled={typed.trim() === ''}>
        Start
      </Button>
    </form>
  );
  return (
    <Empty icon={UserRound} title={title} action={form}>
      {about}
    </Empty>
  );
}

export function PersonBadge() {
  const { name } = usePerson();
  const [typed, setTyped] = useState<string>();
  if (!name) return null;
  return (
    <>
      <Button look="quiet" icon={UserRound} title="Change who is working" onClick={() => setTyped(name)}>
        {clip(name, 24)}
      </Button>
      {typed !== undefined && (
        <FormDialog
          label="Who is working?"
          action="Continue"
          ready={typed.trim() !== ''}
          onSubmit={async () => setPerson(typed.trim())}
          onClose={() => setTyped(undefined)}
        >
          <TextField
            label="Your name"
            hint={`Votes and reviews so far stay under “${name}”.`}
            maxLength={LONGEST}
            value={typed}
            onChange={setTyped}
          />
        </FormDialog>
      )}
    </>
  );
}
