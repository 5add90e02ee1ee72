// Turns the replies of the runs that are being compared into an arena's battles.
import { Swords } from 'lucide-react';
import { useState } from 'react';
import type { RunSummary } from '../../../shared/runs';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { go } from '../../app/route';
import { Button } from '../../ui/Button';
import { FormDialog } from '../../ui/Form';
import { Checkbox, TextField } from '../../ui/fields';
import { Notice } from '../../ui/states';
import { toast } from '../../ui/toasts';
import { useSettled } from '../../ui/useSettled';
import { RunPicks } from '../paper/RunPicks';
import '../paper/paper.css';

interface Props {
  dataset: string;
  runs: RunSummary[];
  /** Those that are ticked at the start. */
  first: number[];
}

function BattlesDialog({ dataset, runs, first, onClose }: Props & { onClose(): void }) {
  const [chosen, setChosen] = useState(first);
  const [name, setName] = useState(`${dataset}-battles`);
  const [disagree, setDisagree] = useState(false);
  const isComplete = chosen.length > 1 && name.trim() !== '';
  const settled = useSettled(name).trim();
  const plan = useApi(
    'arena.planFromRuns',
    { runs: chosen, name: settled, disagree },
    { enabled: isComplete && settled !== '', keep: true },
  );
  const { battles = 0, added = 0, warnings = [] } = (isComplete && !plan.error && plan.data) || {};
  const make = async () => {
    const made = await call('arena.fromRuns', { runs: chosen, name, disagree });
    toast(`Added ${count(made.added, 'battle')} to “${made.arena.name}”.`);
    go('arena', made.arena.name, { tab: 'judge' });
  };
  const status = (
    <small className="grow" role="status">
      {chosen.length < 2
        ? 'Choose two runs or more'
        : plan.data && `${count(added, 'battle')}${battles > added ? `, beside ${battles - added} that it has` : ''}`}
    </small>
  );
  return (
    <FormDialog
      label="Battles from these runs"
      action="Make battles"
      icon={Swords}
      ready={battles > 0}
      more={status}
      onSubmit={make}
      onClose={onClose}
    >
      <p className="muted">
        Each pair of stored replies to a question becomes a blind battle, for people or a model to judge. No model is
        called.
      </p>
      <RunPicks runs={runs} chosen={chosen} unordered onChange={setChosen} />
      <TextField label="Arena" hint="A new one, or one to add to" value={name} onChange={setName} />
      <Checkbox checked={disagree} onChange={setDisagree}>
        Only where the two runs disagree
      </Checkbox>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {isComplete && plan.error && <Notice tone="error">{plan.error.message}</Notice>}
    </FormDialog>
  );
}

export function BattlesButton(props: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button icon={Swords} title="Judge these runs’ replies blind, in an arena" onClick={() => setOpen(true)}>
        Battles…
      </Button>
      {isOpen && <BattlesDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
