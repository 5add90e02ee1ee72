import { Play } from 'lucide-react';
import { useState } from 'react';
import type { RunDetail } from '../../../shared/runs';
import { count, dollars } from '../../../shared/text';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { NumberField } from '../../ui/fields';
import { stoppedByBudget } from './status';

export function BudgetField(props: { hint: string; value: number | null; onChange(value: number | null): void }) {
  return <NumberField label="Budget ($)" placeholder="None" min={0} step="any" {...props} />;
}

export function BudgetDialog({ run, onClose }: { run: RunDetail; onClose(): void }) {
  const [budget, setBudget] = useState(run.budget);
  const spent = run.spent.cost ?? 0;
  const tooLittle = stoppedByBudget(run) ? (run.budget ?? 0) : run.together.spent;
  const isTooLittle = budget !== null && budget <= tooLittle;
  const others = run.together.ids.length;
  const resume = async () => {
    await call('runs.resume', { run: run.id, budget, withGroup: true });
    onClose();
  };
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button look="primary" icon={Play} disabled={isTooLittle} onClick={resume}>
        Resume
      </Button>
    </>
  );
  return (
    <Dialog title="Change the budget" onClose={onClose} footer={footer}>
      <p>
        This run has spent {dollars(spent)} on {run.done.toLocaleString('en-US')} of {count(run.total, 'item')}.
        {spent > 0 &&
          run.done > 0 &&
          ` At that rate, all of them come to about ${dollars((spent * run.total) / run.done)}.`}
        {others > 0 &&
          ` With the ${count(others, 'run')} started together with it, ${dollars(run.together.spent)} is spent.`}
      </p>
      <BudgetField
        hint={`${isTooLittle ? `Give more than ${dollars(tooLittle)}` : `For ${others ? 'all of these runs' : 'the whole run'}, with what is spent`}. Leave it empty for no limit.`}
        value={budget}
        onChange={setBudget}
      />
    </Dialog>
  );
}
