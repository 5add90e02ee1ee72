import { Play } from 'lucide-react';
import { useState } from 'react';
import type { CuratedDataset } from '../../../../shared/curation/api';
import type { ModelList } from '../../../../shared/models';
import type { RunRequest } from '../../../../shared/requests';
import { estimateText } from '../../../../shared/runs';
import { count } from '../../../../shared/text';
import { useApi } from '../../../api/queries';
import { call } from '../../../api/transport';
import { Button } from '../../../ui/Button';
import { Dialog } from '../../../ui/Dialog';
import { Checkbox, NumberField, SelectField } from '../../../ui/fields';
import { Notice } from '../../../ui/states';
import { modelChoices, suggestedModel } from '../../models/choices';

export function AuditDialog({
  dataset,
  models,
  onClose,
}: {
  dataset: CuratedDataset;
  models: ModelList;
  onClose(): void;
}) {
  const [request, setRequest] = useState<RunRequest>({
    dataset: dataset.name,
    model: suggestedModel(models, 'answers'),
    judge: models.judgeModel,
  });
  const change = (changes: Partial<RunRequest>) => setRequest({ ...request, ...changes });
  const { data: plan, error } = useApi('curation.planAudit', request, { keep: true });
  const problem =
    error?.message ??
    models.models.find(({ name, problem }) => problem && [request.model, request.judge].includes(name))?.problem;
  const number = (field: 'frames' | 'limit' | 'budget') => ({
    value: request[field] ?? null,
    onChange: (value: number | null) => change({ [field]: value ?? undefined }),
  });
  const start = async () => {
    await call('curation.startAudit', request);
    onClose();
  };
  const footer = (
    <>
      <span className="grow muted">{plan && !error && `${count(plan.items, 'item')} selected`}</span>
      <Button onClick={onClose}>Cancel</Button>
      <Button look="primary" icon={Play} disabled={!plan?.items || Boolean(problem)} onClick={start}>
        Start audit
      </Button>
    </>
  );
  return (
    <Dialog title="Shortcut audit" onClose={onClose} footer={footer}>
      <p className="muted">
        Three runs of one model: with no video, with one frame, and with its frames shuffled. They can be paused and
        resumed like any other.
      </p>
      <div className="fields">
        <SelectField
          label="Model"
          value={request.model}
          choices={modelChoices(models, 'answers')}
          onChange={(model) => change({ model })}
        />
        <SelectField
          label="Judge"
          none="No judge"
          value={request.judge}
          choices={modelChoices(models, 'judges')}
          onChange={(judge) => change({ judge: judge ?? null })}
        />
      </div>
      {dataset.tasks.length > 1 && (
        <SelectField
          label="Task"
          none="All tasks"
          value={request.tasks?.[0]}
          choices={dataset.tasks}
          onChange={(task) => change({ tasks: task ? [task] : undefined })}
        />
      )}
      <div className="fields">
        <NumberField label="Frames to shuffle" min={2} placeholder={String(plan?.frames ?? '')} {...number('frames')} />
        <NumberField label="Item limit" min={1} placeholder="All" {...number('limit')} />
        <NumberField label="Budget ($)" min={0} step="any" placeholder="None" {...number('budget')} />
      </div>
      {dataset.benchmark === 'streamgaze' && (
        <Checkbox checked={Boolean(request.gaze)} onChange={(gaze) => change({ gaze })}>
          Frames carry the gaze overlay
        </Checkbox>
      )}
      {(request.available || Boolean(plan?.missing)) && (
        <Checkbox checked={Boolean(request.available)} onChange={(available) => change({ available })}>
          Only items whose media are present{plan?.missing ? ` (${count(plan.missing, 'item')} would fail)` : ''}
        </Checkbox>
      )}
      {problem ? (
        <Notice tone="error">{problem}</Notice>
      ) : (
        plan && <small>Still to ask: {estimateText(plan.estimate)}.</small>
      )}
    </Dialog>
  );
}
