import { useEffect } from 'react';
import type { Input } from '../../../shared/api';
import type { ModelList } from '../../../shared/models';
import { count } from '../../../shared/text';
import type { WorkProgress } from '../../../shared/work';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { Dialog } from '../../ui/Dialog';
import { useDraft } from '../../ui/drafts';
import { Checkbox, NumberField, SelectField } from '../../ui/fields';
import { Notice } from '../../ui/states';
import { toast } from '../../ui/toasts';
import { modelChoices, suggestedModel } from '../models/choices';
import { BatchSwitch } from '../runs/Batches';
import { StartDialog } from '../work/StartDialog';
import { rememberModel, usualModel } from '../work/usual';
import { type Action, saveEvolveDrafts, startStep, useOpenStep } from './actions';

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
  finish: {
    title: 'Get the missing answers',
    role: 'answers',
    who: '',
    limit: '',
    calls: 'Each battle’s own two models answer. It joins the queue once both have.',
  },
  sample: {
    title: 'Sample a new model in',
    role: 'answers',
    who: 'New model',
    limit: 'Battles',
    calls:
      'Battles are drawn from those here. The new model takes a random side, and meets a rival once on a question. The rival’s answer is kept.',
  },
  judge: {
    title: 'Judge with a model',
    role: 'judges',
    who: 'Judge',
    limit: 'Battles',
    calls: 'One call for each order of each battle that this judge has not ruled on.',
  },
  evolve: {
    title: 'Evolve many',
    role: 'examines',
    who: 'Examiner',
    limit: 'Battles',
    calls: 'Two calls for each battle. Questions rated harder wait for your decision under Evolve.',
  },
} as const;
const DEFAULT_SAMPLE = 1500;

interface Fields {
  chosen: string[];
  limit: number | null;
  frames: number | null;
  budget: number | null;
  seed: number | null;
  bothOrders: boolean;
  batch: boolean;
}

interface Props {
  arena: string;
  action: Action;
  battles?: number[];
  models: ModelList;
  work: WorkProgress[];
  onClose(): void;
}

function StepDialog({ arena, action, battles, models, work, onClose }: Props) {
  const form = FORMS[action];
  const choices = modelChoices(models, form.role);
  const part = form.role === 'answers' ? undefined : form.role;
  const step = action === 'sample' || action === 'finish' ? 'answer' : action;
  // What was entered stays after Start too, for the next batch.
  const [entered, setEntered] = useDraft<Partial<Fields>>(`step/${action}`, {}, arena);
  const [answering] = useDraft<Partial<Fields>>('step/answer', {}, arena);
  const defaults: Fields = {
    ...{ chosen: [], limit: null, seed: 0, bothOrders: true, batch: false },
    frames: action === 'finish' ? null : (work.find((progress) => progress.step === step)?.frames ?? null),
    budget: step === 'answer' ? (answering.budget ?? null) : null,
  };
  const { limit, frames, budget, seed, bothOrders, batch, ...fields } = { ...defaults, ...entered };
  const set =
    <Name extends keyof Fields>(name: Name) =>
    (value: Fields[Name]) =>
      setEntered((now) => ({ ...now, [name]: value }));
  const stillListed = fields.chosen.filter((name) => choices.some(({ value }) => value === name));
  const suggested = (part && usualModel(models, part)) ?? suggestedModel(models, form.role) ?? '';
  const chosen = stillListed.length || action === 'answer' || action === 'finish' ? stillListed : [suggested];

  const common = {
    arena,
    step,
    models: chosen,
    frames: frames ?? undefined,
    budget: budget ?? undefined,
    batch,
  } as const;
  const draw = { count: limit ?? DEFAULT_SAMPLE, seed: seed ?? 0 };
  const request: Input<'arena.plan'> =
    action === 'sample'
      ? { ...common, sample: draw }
      : { ...common, battles, limit: limit ?? undefined, pair: action === 'answer', singleOrder: !bothOrders };
  const ready = action !== 'answer' || chosen.length >= 2;
  const plan = useApi('arena.plan', request, { keep: true, enabled: ready });

  const start = async () => {
    if (part) rememberModel(models, part, chosen[0]);
    if (action === 'evolve') await saveEvolveDrafts(arena);
    if (action !== 'sample') await startStep(request);
    else {
      const drawn = await call('arena.sample', { ...draw, arena, model: chosen[0] ?? '' });
      toast(`Drew ${count(drawn.battles.length, 'battle')}, ${drawn.added} of them new.`);
      await startStep({ ...common, battles: drawn.battles });
    }
    if (action === 'finish') setEntered(({ frames: _, ...rest }) => rest);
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
              onChange={(on) => set('chosen')(on ? [...chosen, value] : chosen.filter((other) => other !== value))}
            >
              {label}
            </Checkbox>
          ))}
        </fieldset>
      ) : (
        form.who && (
          <SelectField
            label={form.who}
            value={chosen[0]}
            choices={choices}
            onChange={(name = '') => set('chosen')([name])}
          />
        )
      )}
      <div className="fields">
        {form.limit && (
          <NumberField
            label={`${form.limit}, at most`}
            placeholder={action === 'sample' ? String(DEFAULT_SAMPLE) : 'All'}
            min={1}
            value={limit}
            onChange={set('limit')}
          />
        )}
        <NumberField
          label="Frames, at most"
          hint="Up to one a second."
          placeholder={action === 'finish' ? 'As before' : step === 'answer' ? '64' : '128'}
          min={1}
          value={frames}
          onChange={set('frames')}
        />
        <NumberField
          label="Budget ($)"
          hint={step === 'answer' && 'For each model.'}
          placeholder="None"
          min={0}
          step="any"
          value={budget}
          onChange={set('budget')}
        />
        {action === 'sample' && <NumberField label="Seed" min={0} value={seed} onChange={set('seed')} />}
      </div>
      {action === 'judge' && (
        <Checkbox checked={bothOrders} onChange={set('bothOrders')}>
          Judge in both orders, which cancels and measures position bias
        </Checkbox>
      )}
      <BatchSwitch offers={plan.data?.batches ?? []} checked={batch} onChange={set('batch')} />
    </StartDialog>
  );
}

function OpenDialog(props: Omit<Props, 'models' | 'work'>) {
  const models = useApi('models.list', {});
  const work = useApi('work.list', { kind: 'arena', name: props.arena });
  const error = models.error ?? work.error;
  if (error)
    return (
      <Dialog title={FORMS[props.action].title} onClose={props.onClose}>
        <Notice tone="error" problem={error} />
      </Dialog>
    );
  return models.data && work.data && <StepDialog {...props} models={models.data} work={work.data} />;
}

const close = () => useOpenStep.setState({ open: undefined });

/** Shows the dialog that `openStep` asks for, on any tab. It reads no model's name until then. */
export function StepDialogs({ arena }: { arena: string }) {
  const { open } = useOpenStep();
  useEffect(() => close, []);
  return open && <OpenDialog arena={arena} {...open} onClose={close} />;
}
