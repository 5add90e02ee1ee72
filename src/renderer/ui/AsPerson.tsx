// Votes, reviews and answers belong to a person, who is asked for their name once.

import { UserRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { knownSpelling } from '../../shared/people';
import { clip } from '../../shared/text';
import { useApi } from '../api/queries';
import { Button } from './Button';
import { setPerson, usePerson } from './drafts';
import { FormDialog } from './Form';
import { TextField } from './fields';
import { Empty } from './states';

const LONGEST = 80;

/** The name as the workspace already spells it, and a hint where that is not as typed. */
function useSpelling(typed: string): { name: string; hint?: string } {
  const name = knownSpelling(typed, useApi('people.list', {}).data ?? []);
  return {
    name,
    hint: name === knownSpelling(typed, []) ? undefined : `You will go on as “${name}”, who has worked here before.`,
  };
}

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
  const spelling = useSpelling(typed);
  if (name) return children(name);
  const form = (
    <form
      className="row"
      onSubmit={(event) => {
        event.preventDefault();
        void setPerson(spelling.name);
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
      {spelling.hint ?? about}
    </Empty>
  );
}

export function PersonBadge() {
  const { name } = usePerson();
  const [typed, setTyped] = useState<string>();
  const spelling = useSpelling(typed ?? '');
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
          onSubmit={() => setPerson(spelling.name)}
          onClose={() => setTyped(undefined)}
        >
          <TextField
            label="Your name"
            hint={spelling.hint ?? `Votes and reviews so far stay under “${name}”.`}
            maxLength={LONGEST}
            value={typed}
            onChange={setTyped}
          />
        </FormDialog>
      )}
    </>
  );
}
