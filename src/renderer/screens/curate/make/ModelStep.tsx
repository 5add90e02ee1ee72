// Starts one of the steps that need a model, after showing what it will cost.

import { Sparkles } from 'lucide-react';
import { useState } from 'react';
import { ASPECTS, type Aspect, type MakeStepName } from '../../../../shared/curation/making';
import type { ModelList } from '../../../../shared/models';
import { useApi } from '../../../api/queries';
import { call } from '../../../api/transport';
import { Button } from '../../../ui/Button';
import { Checkbox, NumberField, SelectField } from '../../../ui/fields';
import { Loaded, Notice } from '../../../ui/states';
import { StartDialog } from '../../work/StartDialog';
import { rememberModel, usualModel } from '../../work/usual';
import { type PanelProps, useFields } from './state';

const STEPS: Record<MakeStepName, { title: string; about: string }> = {
  records: { title: 'Draft records', about: 'The model sees 16 frames of each video that has no record.' },
  questions: {
    title: 'Write questions',
    about: 'A text model writes about five multi-choice questions from each record.',
  },
  formats: {
    title: 'Write the other formats',
    about: 'A text model writes yes/no questions and captions from the accepted multi-choice questions.',
  },
  objects: {
    title: 'List objects',
    about:
      'For each episode with no main object, the model sees a crop of the ring, and three frames with the ring blacked out.',
  },
  attributes: {
    title: 'Write attributes',
    about: 'For each main object with no attribute, the model sees a crop of the ring.',
  },
};

type NumberName = 'limit' | 'concurrency' | 'budget' | 'seed';
type Props = PanelProps & { step: MakeStepName };

function StepDialog({ dataset, medium, step, list, onClose }: Props & { list: ModelList; onClose(): void }) {
  const names = list.models.filter(({ baseline }) => !baseline).map(({ name }) => name);
  const { draft, field, discard } = useFields(
    `step/${step}/${medium.name}`,
    {
      model: usualModel(list, 'writes') ?? names.find((name) => name === list.judgeModel) ?? names[0],
      ...({ limit: null, concurrency: null, budget: null, seed: null } as Record<NumberName, number | null>),
      ...({} as { media?: string; aspect?: string }),
      unreviewed: false,
    },
    dataset,
  );
  const { media, aspect, limit, concurrency, budget, seed, unreviewed } = draft;
  const model = names.find((name) => name === draft.model) ?? names[0];
  const request = {
    dataset,
    step,
    model,
    media,
    unreviewed,
    limit: limit ?? undefined,
    aspect: aspect as Aspect | undefined,
  };
  const plan = useApi('make.plan', request, { keep: true, enabled: model !== undefined });
  const start = async () => {
    rememberModel(list, 'writes', model);
    const started = await call('make.start', {
      ...request,
      concurrency: concurrency ?? undefined,
      seed: seed ?? undefined,
      budget: budget ?? undefined,
    });
    discard();
    return started;
  };
  return (
    <StartDialog
      {...STEPS[step]}
      models={list}
      chosen={[model]}
      withoutModels="The built-in baselines cannot write, but you can type all of this yourself."
      plan={plan}
      ready={Boolean(plan.data?.estimate.requests)}
      onStart={start}
      onClose={onClose}
    >
      <div className="fields">
        <SelectField
          label="Model"
          none={names.length ? undefined : 'None yet'}
          choices={names}
          {...field('model')}
          value={model}
        />
        <SelectField label="Videos" none="All that need it" choices={[medium.name]} {...field('media')} />
      </div>
      <div className="fields">
        <NumberField label="Jobs, at most" placeholder="All" min={1} {...field('limit')} />
        <NumberField label="Calls at once" placeholder="Default" min={1} {...field('concurrency')} />
        <NumberField label="Budget ($)" placeholder="None" min={0} step="any" {...field('budget')} />
        {(step === 'questions' || step === 'formats') && (
          <NumberField label="Seed" placeholder="0" min={0} {...field('seed')} />
        )}
      </div>
      {step === 'records' && (
        <SelectField label="Aspect" none="From each video's name" choices={ASPECTS} {...field('aspect')} />
      )}
      {step === 'formats' && (
        <Checkbox checked={unreviewed} onChange={field('unreviewed').onChange}>
          Also build on questions that nobody has accepted
        </Checkbox>
      )}
      {plan.data?.waiting && <Notice tone="warning">{plan.data.waiting}</Notice>}
    </StartDialog>
  );
}

export function ModelStep(props: Props) {
  const [open, setOpen] = useState(false);
  const models = useApi('models.list', {});
  const { title } = STEPS[props.step];
  const close = () => setOpen(false);
  return (
    <>
      <Button icon={Sparkles} onClick={() => setOpen(true)}>
        {title}
      </Button>
      {open && <Loaded query={models}>{(list) => <StepDialog {...props} list={list} onClose={close} />}</Loaded>}
    </>
  );
}
