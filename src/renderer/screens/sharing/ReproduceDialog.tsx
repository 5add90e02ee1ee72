import { useState } from 'react';
import type { ModelList } from '../../../shared/models';
import type { RunDetail } from '../../../shared/runs';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { go } from '../../app/route';
import { Checkbox, NumberField, SelectField } from '../../ui/fields';
import { modelChoices } from '../models/choices';
import { StartDialog } from '../work/StartDialog';

export function ReproduceDialog({ run, models, onClose }: { run: RunDetail; models: ModelList; onClose(): void }) {
  const own = (name: string | null) => models.models.find((model) => model.name === name)?.name;
  const [model, setModel] = useState(own(run.model));
  const [judge, setJudge] = useState(own(run.judge));
  const [budget, setBudget] = useState<number | null>(null);
  const [allowRemoteImages, setRemote] = useState(false);
  const request = {
    runs: [{ run: run.id, model, judge: judge ?? null }],
    budget: budget || undefined,
    allowRemoteImages,
  };
  const plan = useApi('reproduce.plan', request, { enabled: model !== undefined, keep: true });
  const start = async () => go('runs', (await call('reproduce.start', request)).ids[0], { tab: 'reproduction' });
  return (
    <StartDialog
      title="Reproduce this run"
      about="Asks the same questions afresh, with the same prompts and settings, and shows what differs. Only your own models are called."
      models={models}
      chosen={[model, judge]}
      plan={model === undefined ? undefined : plan}
      ready={model !== undefined && plan.data !== undefined}
      onStart={start}
      onClose={onClose}
    >
      <div className="fields">
        <SelectField
          label="Model"
          hint={`The bundle used ${run.model}`}
          none="Choose one"
          value={model}
          choices={modelChoices(models, 'answers')}
          onChange={setModel}
        />
        {run.judge && (
          <SelectField
            label="Judge"
            hint={`The bundle used ${run.judge}`}
            none="No judge"
            value={judge}
            choices={modelChoices(models, 'judges')}
            onChange={setJudge}
          />
        )}
        <NumberField label="Budget ($)" placeholder="None" min={0} step="any" value={budget} onChange={setBudget} />
      </div>
      {run.clusters === 'picture' && (
        <Checkbox checked={allowRemoteImages} onChange={setRemote}>
          Fetch the pictures that the bundle gives by address
        </Checkbox>
      )}
    </StartDialog>
  );
}
