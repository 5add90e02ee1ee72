import type { DatasetSummary } from '../../../shared/datasets';
import type { CellSettings, Experiment } from '../../../shared/experiments/api';
import { DEFAULT_MARGIN, type UntilDecided } from '../../../shared/experiments/types';
import type { ModelList } from '../../../shared/models';
import { useApi } from '../../api/queries';
import { href } from '../../app/route';
import { Dialog } from '../../ui/Dialog';
import { useDraft } from '../../ui/drafts';
import { Checkbox, NumberField, SelectField, TextField } from '../../ui/fields';
import { Loaded, Notice } from '../../ui/states';
import { modelChoices, suggestedModel } from '../models/choices';
import { BatchSwitch } from '../runs/Batches';
import { BudgetField } from '../runs/BudgetDialog';
import { AmountFields, MoreSettings } from '../runs/RunFields';
import { PlanDialog } from './PlanDialog';
import { axisFor, titleOf, type Varied, VaryFields } from './VaryFields';

interface Draft {
  name: string;
  /** Both in the order of ticking, which is that of the table. */
  datasets: string[];
  models: string[];
  settings: CellSettings;
  varied: Varied[];
  budget?: number;
  untilDecided?: UntilDecided;
}

interface PicksProps {
  legend: string;
  choices: { value: string; label: string }[];
  chosen: string[];
  onChange(chosen: string[]): void;
}

function Picks({ legend, choices, chosen, onChange }: PicksProps) {
  return (
    <fieldset className="task-picks">
      <legend>{legend}</legend>
      {choices.map(({ value, label }) => (
        <Checkbox
          key={value}
          checked={chosen.includes(value)}
          onChange={(isOn) => onChange(isOn ? [...chosen, value] : chosen.filter((other) => other !== value))}
        >
          {label}
        </Checkbox>
      ))}
    </fieldset>
  );
}

function DecideFields({
  first,
  value,
  onChange,
}: {
  first?: string;
  value?: UntilDecided;
  onChange(value?: UntilDecided): void;
}) {
  return (
    <>
      <Checkbox checked={value !== undefined} onChange={(isOn) => onChange(isOn ? {} : undefined)}>
        Stop once it is decided whether each is better than {first ? `“${first}”` : 'the first'}, worse or equal
      </Checkbox>
      {value && (
        <div className="fields">
          <NumberField
            label="Margin (points)"
            hint="Closer than this is equal."
            placeholder={String(DEFAULT_MARGIN)}
            min={0}
            max={50}
            step="any"
            value={value.margin ?? null}
            onChange={(margin) => onChange({ ...value, margin: margin ?? undefined })}
          />
          <NumberField
            label="Seed of the order"
            hint="The videos are asked in a random order."
            placeholder="0"
            min={0}
            value={value.seed ?? null}
            onChange={(seed) => onChange({ ...value, seed: seed ?? undefined })}
          />
        </div>
      )}
    </>
  );
}

function Form({ datasets, models, onClose }: { datasets: DatasetSummary[]; models: ModelList; onClose(): void }) {
  const answering = modelChoices(models, 'answers');
  const [draft, setDraft, discard] = useDraft<Draft>('new-experiment', {
    name: '',
    datasets: datasets.slice(0, 1).map(({ name }) => name),
    models: [suggestedModel(models, 'answers') ?? []].flat(),
    settings: { judge: models.judgeModel },
    varied: [],
  });
  const change = (changes: Partial<Draft>) => setDraft((now) => ({ ...now, ...changes }));
  const set = (changes: CellSettings) => setDraft((now) => ({ ...now, settings: { ...now.settings, ...changes } }));
  // What a draft names may have been removed since.
  const chosen = draft.datasets.flatMap((name) => datasets.find((dataset) => dataset.name === name) ?? []);
  const names = draft.models.filter((name) => answering.some(({ value }) => value === name));
  const { settings, varied, budget, untilDecided } = draft;
  const experiment: Experiment = {
    ...{ settings, budget, untilDecided },
    name: draft.name.trim() || undefined,
    datasets: chosen.map(({ name }) => ({ dataset: name })),
    models: names.map((model) => ({ model })),
    axes: varied.flatMap((own) => axisFor(own) ?? []),
  };
  const unfilled = varied.find((own) => !axisFor(own));
  const lacks =
    (chosen.length === 0 && 'Choose a dataset.') ||
    (names.length === 0 && 'Choose a model.') ||
    (unfilled && `${titleOf(unfilled.name)}: give the values to try.`);
  const { traits } = chosen[0] ?? (datasets[0] as DatasetSummary);
  const fields = { request: { ...settings, dataset: '' }, plan: undefined, onChange: set };
  return (
    <PlanDialog title="New experiment" experiment={experiment} lacks={lacks} onDone={discard} onClose={onClose}>
      {(plan) => (
        <>
          <Picks
            legend="Datasets"
            choices={datasets.map(({ name }) => ({ value: name, label: name }))}
            chosen={draft.datasets}
            onChange={(names) => change({ datasets: names })}
          />
          <Picks legend="Models" choices={answering} chosen={names} onChange={(models) => change({ models })} />
          <VaryFields varied={varied} onChange={(all) => change({ varied: all })} />
          <AmountFields {...fields} hidesFrames={varied.some(({ name }) => name === 'frames')} />
          <div className="fields">
            <TextField
              label="Name"
              placeholder="The datasets’"
              maxLength={120}
              value={draft.name}
              onChange={(name) => change({ name })}
            />
            <SelectField
              label="Judge"
              none="No judge"
              value={settings.judge}
              choices={modelChoices(models, 'judges')}
              onChange={(judge) => set({ judge: judge ?? null })}
            />
            <BudgetField
              hint="For all runs together."
              value={budget ?? null}
              onChange={(sum) => change({ budget: sum ?? undefined })}
            />
          </div>
          <DecideFields
            first={names.length > 1 ? names[0] : undefined}
            value={untilDecided}
            onChange={(value) => change({ untilDecided: value })}
          />
          <BatchSwitch
            offers={untilDecided ? [] : (plan?.batches ?? [])}
            checked={Boolean(settings.batch)}
            onChange={(batch) => set({ batch })}
          />
          {(settings.available || chosen.some(({ missing }) => missing > 0)) && (
            <Checkbox checked={Boolean(settings.available)} onChange={(available) => set({ available })}>
              Only items whose media are present
            </Checkbox>
          )}
          <MoreSettings
            {...fields}
            traits={{ ...traits, searches: false, hasOfficialRule: chosen.some((own) => own.traits.hasOfficialRule) }}
          />
        </>
      )}
    </PlanDialog>
  );
}

export function NewExperimentDialog({ onClose }: { onClose(): void }) {
  const datasets = useApi('datasets.list', {}).data;
  const models = useApi('models.list', {});
  if (datasets?.length && models.data && !models.error)
    return <Form datasets={datasets} models={models.data} onClose={onClose} />;
  if (!models.error && datasets?.length !== 0) return null;
  return (
    <Dialog title="New experiment" onClose={onClose}>
      <Loaded query={models}>
        {() => (
          <Notice tone="info">
            An experiment needs questions. <a href={href('benchmarks')}>Get a benchmark</a> or{' '}
            <a href={href('datasets')}>import a dataset</a> first.
          </Notice>
        )}
      </Loaded>
    </Dialog>
  );
}
