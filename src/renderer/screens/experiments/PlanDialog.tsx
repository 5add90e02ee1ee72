// The dialog around an experiment that is about to start: its one estimate, what there is to know, and the button.
import { Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { messageOf } from '../../../shared/errors';
import type { Experiment } from '../../../shared/experiments/api';
import type { ExperimentPlan } from '../../../shared/experiments/types';
import { estimateText } from '../../../shared/runs';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call, Declined } from '../../api/transport';
import { go } from '../../app/route';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/states';
import { useSettled } from '../../ui/useSettled';

interface Props {
  title: string;
  experiment: Experiment;
  /** What the form still lacks, if anything. */
  lacks?: string;
  /** On Cancel and on a start, but not when it is only closed. */
  onDone?(): void;
  onClose(): void;
  children(plan: ExperimentPlan | undefined): ReactNode;
}

export function PlanDialog({ title, experiment, lacks, onDone, onClose, children }: Props) {
  // A plan reads every item of every cell, so it waits for a pause in typing.
  const planned = useSettled({ ...experiment, name: undefined });
  const isPlannable = !lacks && planned.models.length > 0 && planned.datasets.length > 0;
  const { data, error, isPlaceholderData } = useApi('experiments.plan', planned, { keep: true, enabled: isPlannable });
  const [refusal, setRefusal] = useState<{ of: string; message: string }>();
  const key = JSON.stringify(experiment);
  const plan = lacks || error ? undefined : data;
  const isCurrent =
    !isPlaceholderData && JSON.stringify(planned) === JSON.stringify({ ...experiment, name: undefined });
  const problem = lacks ? undefined : refusal?.of === key ? refusal.message : error?.message;
  const downloads = plan?.downloads ?? [];
  const begun = plan?.cells.filter(({ resumes }) => resumes).length ?? 0;
  const start = async () => {
    try {
      const { name } = await call('experiments.start', { ...experiment, download: isCurrent && downloads.length > 0 });
      onDone?.();
      go('experiments', name);
    } catch (cause) {
      if (!(cause instanceof Declined)) setRefusal({ of: key, message: messageOf(cause) });
    }
  };
  const cancel = () => {
    onDone?.();
    onClose();
  };
  const footer = (
    <>
      <div className="grow muted">
        <p>{lacks ?? (plan && `${count(plan.cells.length, 'run')}${begun ? `, ${begun} begun already` : ''}`)}</p>
        {plan && (
          <small>
            {experiment.untilDecided && 'At most '}
            {estimateText(plan.estimate)}
          </small>
        )}
      </div>
      <Button onClick={cancel}>Cancel</Button>
      <Button look="primary" icon={Play} disabled={!plan || !isCurrent} onClick={start}>
        {downloads.length ? 'Download and run' : 'Start experiment'}
      </Button>
    </>
  );
  return (
    <Dialog title={title} onClose={onClose} footer={footer}>
      {children(plan)}
      {plan && plan.estimate.cost !== 0 && <small>The estimate below is rough. {plan.estimate.basis}</small>}
      {plan?.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      <div className="pinned">
        {downloads.map((text) => (
          <Notice key={text} tone="info">
            Media of {text}
          </Notice>
        ))}
        {problem && <Notice tone="error">{problem}</Notice>}
      </div>
    </Dialog>
  );
}
