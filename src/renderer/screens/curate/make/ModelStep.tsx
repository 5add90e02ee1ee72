// Starts one of the steps that need a model, after showing what it will cost.

import { Sparkles } from 'lucide-react';
import { useState } from 'react';
import type { MakeStepName } from '../../../../shared/benchmarks/registry';
import type { MakeStep } from '../../../../shared/curation/make-api';
import type { ModelList } from '../../../../shared/models';
import { useApi } from '../../../api/queries';
import { call } from '../../../api/transport';
import { Button } from '../../../ui/Button';
import { Checkbox, NumberField, SelectField } from '../../../ui/fields';
import { Loaded, Notice } from '../../../ui/states';
import { StartDialog } from '../../work/StartDialog';
import { rememberModel, usualModel } from '../../work/usual';
import { type PanelProps, useFields } from './state';

type NumberName = 'limit' | 'concurrency' | 'budget' | 'seed';

interface Props extends PanelProps {
  step: MakeStepName;
  title: string;
  about: string;
  /** Which of the request's optional fields the step uses. */
  seeded?: boolean;
  aspects?: readonly string[];
  needsReview?: boolean;
}

function StepDialog({ dataset, medium, step, list, onClose, ...props }: Props & { list: ModelList; onClose(): void }) {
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
    aspect: aspect as MakeStep['aspect'],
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
      title={props.title}
      about={props.about}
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
        {props.seeded && <NumberField label="Seed" placeholder="0" min={0} {...field('seed')} />}
      </div>
      {props.aspects && (
        <SelectField label="Aspect" none="From each video's name" choices={props.aspects} {...field('aspect')} />
      )}
      {props.needsReview && (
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
  const close = () => setOpen(false);
  return (
    <>
      <Button icon={Sparkles} onClick={() => setOpen(true)}>
        {props.title}
      </Button>
      {open && <Loaded query={models}>{(list) => <StepDialog {...props} list={list} onClose={close} />}</Loaded>}
    </>
  );
}
