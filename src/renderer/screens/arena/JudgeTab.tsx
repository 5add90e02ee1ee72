import { CircleCheck, Swords } from 'lucide-react';
import type { ArenaSummary } from '../../../shared/arena/api';
import { instructionsOf } from '../../../shared/arena/study';
import { useApi } from '../../api/queries';
import { href } from '../../app/route';
import { Empty, Loaded } from '../../ui/states';
import { Instructed } from './Instructed';
import { Judging } from './Judging';

export function JudgeTab({ arena: { name, battles, waiting }, judge }: { arena: ArenaSummary; judge: string }) {
  const onward = (
    <>
      <a className="button primary" href={href('leaderboard', name)}>
        See the leaderboard
      </a>
      <a className="button" href={href('arena', name, { tab: 'evolve' })}>
        Evolve harder questions
      </a>
    </>
  );
  const idle = (voted: number) =>
    voted ? (
      <Empty icon={CircleCheck} title="You have judged every battle" action={onward}>
        More come from harder questions, or from another model.
      </Empty>
    ) : (
      <Empty icon={Swords} title="Nothing here can be judged">
        These battles hold votes, but no answers to read.
      </Empty>
    );
  return (
    <Loaded query={useApi('study.get', { arena: name })}>
      {(study) => (
        <Instructed text={instructionsOf(study)} home={name}>
          <Judging arena={name} judge={judge} study={study} ready={battles - waiting} hasNames idle={idle} />
        </Instructed>
      )}
    </Loaded>
  );
}
