import { useState } from 'react';
import type { Input } from '../../../shared/api';
import type { ArenaStep } from '../../../shared/arena/api';
import type { ModelList } from '../../../shared/models';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { Checkbox, NumberField, SelectField } from '../../ui/fields';
import { toast } from '../../ui/toasts';
import { modelChoices, suggestedModel } from '../models/choices';
import { StartDialog } from '../work/StartDialog';
import { rememberModel, usualModel } from '../work/usual';
import { startStep } from './actions';

export type Action = ArenaStep | 'sample';

const FORMS = {
  simulate: {
    title: 'Simulate users',
    role: 'examines',
    who: 'Examiner',
    limit: 'Videos',
    calls: 'One call for each video that has no simulated questions yet.',
  },
  answer: {
    title: 'Collect answers',
    role: 'answers',
    who: 'Contestants',
    limit: 'Questions',
    calls:
      'Every pair meets on every first-round question. Each model answers a question once, and never sees the persona.',
  },
  sample: {
    title: 'Sample a new model in',
    role: 'answers',
    who: 'New model',
    limit: 'Battles',
    calls:
      'Battles are drawn from those here. The new model takes a random side and answers; its rival’s answer is kept.',
  },
  judge: {
    title: 'Judge with a model',
    role: 'judges',
    who: 'Judge',
    limit: 'Battles',
    calls: 'One call for each order of each battle that this judge has not ruled on.',
  },
  evolve: {
    title: 'Evolve in batch',
    role: 'examines',
    who: 'Examiner',
    limit: 'Battles',
    calls: 'Two calls for each battle. Questions rated harder wait for your decision under Evolve.',
  },
} as const;
const DEFAULT_SAMPLE = 1500;

export function StepDialog({
  arena,
  action,
  models,
  onClose,
}: {
  arena: string;
  action: Action;
  models: ModelList;
  onClose(): void;
}) {
  const form = FORMS[action];
  const choices = modelChoices(models, form.role);
  const part = form.role === 'answers' ? undefined : form.role;
  const suggested = (part && usualModel(models, part)) ?? suggestedModel(models, form.role) ?? '';
  const [chosen, setChosen] = useState<string[]>(action === 'answer' ? [] : [suggested]);
  const [limit, setLimit] = useState<number | null>(null);
  const [frames, setFrames] = useState<number | null>(null);
  const [seed, setSeed] = useState<number | null>(0);
  const [bothOrders, setBothOrders] = useState(true);
  const [budget, setBudget] = useState<number | null>(null);

  const common = { arena, models: chosen, frames: frames ?? undefined, budget: budget ?? undefined };
  const request: Input<'arena.plan'> =
    action === 'sample'
      ? { ...common, step: 'answer', sample: limit ?? DEFAULT_SAMPLE }
      : { ...common, step: action, limit: limit ?? undefined, pair: action === 'answer', singleOrder: !bothOrders };
  const ready = action !== 'answer' || chosen.length >= 2;
  const plan = useApi('arena.plan', request, { keep: true, enabled: ready });

  const start = async () => {
    if (part) rememberModel(models, part, chosen[0]);
    if (action !== 'sample') return startStep(request);
    const draw = { arena, model: chosen[0] ?? '', count: limit ?? DEFAULT_SAMPLE, seed: seed ?? 0 };
    const { battles } = await call('arena.sample', draw);
    toast(`Drew ${count(battles.length, 'battle')}.`);
    await startStep({ ...common, step: 'answer', battles });
  };
  return (
    <StartDialog
      title={form.title}
      about={form.calls}
      models={models}
      chosen={chosen}
      withoutModels="The built-in baselines are made for the demo’s clips."
      plan={ready ? plan : undefined}
      ready={ready}
      onStart={start}
      onClose={onClose}
    >
      {action === 'answer' ? (
        <fieldset className="contestants">
          <legend>{form.who}: two or more</legend>
          {choices.map(({ value, label }) => (
            <Checkbox
              key={value}
              checked={chosen.includes(value)}
              onChange={(on) => setChosen(on ? [...chosen, value] : chosen.filter((other) => other !== value))}
            >
              {label}
            </Checkbox>
          ))}
        </fieldset>
      ) : (
        <SelectField label={form.who} value={chosen[0]} choices={choices} onChange={(name = '') => setChosen([name])} />
      )}
      <div className="fields">
        <NumberField
          label={`${form.limit}, at most`}
          placeholder={action === 'sample' ? String(DEFAULT_SAMPLE) : 'All'}
          min={1}
          value={limit}
          onChange={setLimit}
        />
        <NumberField
          label="Frames, at most"
          hint="Up to one a second."
          placeholder={form.role === 'answers' ? '64' : '128'}
          min={1}
          value={frames}
          onChange={setFrames}
        />
        <NumberField
          label="Budget ($)"
          hint={action === 'answer' && 'For each model.'}
          placeholder="None"
          min={0}
          step="any"
          value={budget}
          onChange={setBudget}
        />
        {action === 'sample' && <NumberField label="Seed" min={0} value={seed} onChange={setSeed} />}
      </div>
      {action === 'judge' && (
        <Checkbox checked={bothOrders} onChange={setBothOrders}>
          Judge in both orders, which cancels and measures position bias
        </Checkbox>
      )}
    </StartDialog>
  );
}
