import { CircleCheck } from 'lucide-react';
import { instructionsOf } from '../../shared/arena/study';
import type { Study } from '../../shared/arena/types';
import { Judging } from '../screens/arena/Judging';
import { Empty } from '../ui/states';
import { content } from './content';
import { HOME, PackPage, SaveButton } from './PackPage';

const finished = () => (
  <Empty icon={CircleCheck} title="You have judged every battle" action={<SaveButton />}>
    Save your votes as one small file, and send it to whoever gave you this folder.
  </Empty>
);

export function ArenaPack({ study }: { study: Study }) {
  return (
    <PackPage title="Judging" instructions={instructionsOf(study)}>
      <Judging arena={HOME} judge={content.person} study={study} ready={0} hasNames={false} idle={finished} />
    </PackPage>
  );
}
