import { UserRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { Button } from '../../ui/Button';
import { Empty } from '../../ui/states';

const useJudge = create(() => ({ judge: localStorage.getItem('judge') ?? '' }));

function setJudge(judge: string): void {
  localStorage.setItem('judge', judge);
  useJudge.setState({ judge });
}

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
  const { judge } = useJudge();
  const [typed, setTyped] = useState('');
  if (judge) return children(judge);
  const form = (
    <form
      className="row"
      onSubmit={(event) => {
        event.preventDefault();
        setJudge(typed.trim());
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
  const { judge } = useJudge();
  if (!judge) return null;
  return (
    <Button look="quiet" icon={UserRound} title="Change who this is" onClick={() => setJudge('')}>
      {judge}
    </Button>
  );
}
