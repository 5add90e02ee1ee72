import { Swords } from 'lucide-react';
import type { ArenaSummary } from '../../../shared/arena/api';
import { count } from '../../../shared/text';
import { href } from '../../app/route';
import { Empty } from '../../ui/states';

/** In the place of anything that needs an answered battle. */
export function NoBattle({ arena: { name, questions, waiting } }: { arena: ArenaSummary }) {
  const steps = (
    <a className="button primary" href={href('arena', name, { tab: 'steps' })}>
      Go to the steps
    </a>
  );
  return (
    <Empty icon={Swords} title="No battle is ready" action={steps}>
      {waiting
        ? `${count(waiting, 'battle lacks', 'battles lack')} an answer. The steps say why.`
        : questions
          ? 'The questions are there. Next, have two models or more answer them.'
          : 'A battle needs a question and two models’ answers. Start with the questions.'}
    </Empty>
  );
}
