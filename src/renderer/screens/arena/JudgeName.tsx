import { UserRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../../ui/Button';
import { setPerson, usePerson } from '../../ui/person';
import { Empty } from '../../ui/states';

/** Votes, and what has been seen of the names, belong to a person. This asks who it is, once. */
export function AsJudge({
  children,
  title = 'Who is judging?',
  about = 'Your name is saved with each vote, so that several people’s votes can be merged and compared.',
}: {
  children(judge: string): ReactNode;
  title?: string;
  about?: string;
}) {
  const { name: judge } = usePerson();
  const [typed, setTyped] = useState('');
  if (judge) return children(judge);
  const form = (
    <form
      className="row"
      onSubmit={(event) => {
        event.preventDefault();
        setPerson(typed.trim());
      }}
    >
      <input
        aria-label="Your name"
        placeholder="Your name"
        maxLength={80}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        ref={(input) => input?.focus()}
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

export function JudgeBadge() {
  const { name: judge } = usePerson();
  if (!judge) return null;
  return (
    <Button look="quiet" icon={UserRound} title="Change who this is" onClick={() => setPerson('')}>
      {judge}
    </Button>
  );
}
