import { useState } from 'react';
import type { ArenaSummary, BattleRow } from '../../../shared/arena/api';
import type { EvolutionStatus } from '../../../shared/arena/types';
import { useApi } from '../../api/queries';
import { Select } from '../../ui/fields';
import { modelChoices, suggestedModel } from '../models/choices';
import { rememberModel, usualModel } from '../work/usual';
import { BattleList } from './BattleList';
import { EvolutionView } from './EvolutionView';
import { shortcutsFirst } from './select-keys';

const TONES: Record<EvolutionStatus, string> = {
  draft: '',
  proposed: 'live',
  'not-harder': '',
  unread: 'warns',
  accepted: 'good',
  rejected: '',
};

const SHOWS = [
  { value: 'evolvable', label: 'All answered battles' },
  { value: 'voted', label: 'Judged by me' },
  { value: 'proposed', label: 'Awaiting a decision' },
] as const;

const statusTag = ({ evolution }: BattleRow) =>
  evolution && <span className={`tag ${TONES[evolution]}`}>{evolution.replace('-', ' ')}</span>;

export function EvolveTab({ arena: { name: arena }, judge }: { arena: ArenaSummary; judge: string }) {
  const models = useApi('models.list', {}).data;
  const [picked, setPicked] = useState<string>();
  const examiner = picked ?? (models && (usualModel(models, 'examines') ?? suggestedModel(models, 'examines')));
  const pick = (name: string | undefined) => {
    setPicked(name);
    if (models) rememberModel(models, 'examines', name);
  };
  const picker = (
    <span className="row examiner muted">
      Examiner
      <Select
        aria-label="Examiner"
        value={examiner}
        choices={models ? modelChoices(models, 'examines') : []}
        onChange={pick}
        onKeyDown={shortcutsFirst}
      />
    </span>
  );
  return (
    <BattleList arena={arena} judge={judge} shows={SHOWS} tag={statusTag}>
      {(battle) => <EvolutionView arena={arena} judge={judge} battle={battle} examiner={examiner} picker={picker} />}
    </BattleList>
  );
}
