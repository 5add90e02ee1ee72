// Starts one of the steps that need a model, after showing what it will cost.

import { Sparkles } from 'lucide-react';
import { useState } from 'react';
import type { MakeStepName } from '../../../../shared/benchmarks/registry';
import type { MakeStep } from '../../../../shared/curation/make-api';
import { DRAFT_DEFAULTS } from '../../../../shared/curation/making';
import type { ModelList } from '../../../../shared/models';
import { useApi } from '../../../api/queries';
import { call } from '../../../api/transport';
import { Button } from '../../../ui/Button';
import { Fold } from '../../../ui/Fold';
import { Checkbox, NumberField, SelectField, TextField } from '../../../ui/fields';
import { Loaded, Notice } from '../../../ui/states';
import { StartDialog } from '../../work/StartDialog';
import { rememberModel, usualModel } from '../../work/usual';
import { orNothing, type PanelProps, useFields } from './state';

type NumberName = 'limit' | 'concurrency' | 'budget' | 'seed' | 'count' | 'frames' | 'maxSide';

const NO_NUMBERS = {
  limit: null,
  concurrency: null,
  budget: null,
  seed: null,
  count: null,
  frames: null,
  maxSide: null,
};

interface Props extends PanelProps {
  step: MakeStepName;
  title: string;
  about: string;
  /** Which of the request's optional fields the step uses. */
  seeded?: boolean;
  aspects?: readonly string[];
  needsReview?: boolean;
  /** The video is optional, so that a text model can do the step. */
  seesFrames?: boolean;
  /** For drafts. `tasks` are those in use, for a benchmark that has tasks. */
  brief?: string;
  tasks?: string[];
}

function StepDialog({ dataset, medium, step, list, onClose, ...props }: Props & { list: ModelList; onClose(): void }) {
  const names = list.models.filter(({ baseline }) => !baseline).map(({ name }) => name);
  const { draft, field, discard } = useFields(
    `step/${step}/${medium.name}`,
    {
      model: usualModel(list, 'writes') ?? names.find((name) => name === list.judgeModel) ?? names[0],
      checker: usualModel(list, 'checks') ?? names.find((name) => name === list.judgeModel),
      ...(NO_NUMBERS as Record<NumberName, number | null>),
      ...({} as { media?: string; aspect?: string }),
      unreviewed: false,
      tag: '',
      task: props.tasks?.[0] ?? '',
    },
    dataset,
  );
  const { media, aspect, limit, concurrency, budget, seed, unreviewed, count, frames, maxSide } = draft;
  const { brief } = props;
  const model = names.find((name) => name === draft.model) ?? names[0];
  const checker =
    brief && (names.find((name) => name === draft.checker) ?? names.find((name) => name !== model) ?? model);
  const request = {
    dataset,
    step,
    model,
    media,
    unreviewed,
    limit: limit ?? undefined,
    aspect: aspect as MakeStep['aspect'],
    frames: frames ?? undefined,
    ...(brief && {
      ...{ brief, checker, count: count ?? undefined, maxSide: maxSide ?? undefined },
      ...{ tags: draft.tag.trim() ? [draft.tag] : undefined, task: orNothing(draft.task) },
    }),
  };
  const plan = useApi('make.plan', request, { keep: true, enabled: model !== undefined });
  const start = async () => {
    rememberModel(list, 'writes', model);
    rememberModel(list, 'checks', checker);
    const started = await call('make.start', {
      ...request,
      concurrency: concurrency ?? undefined,
      seed: seed ?? undefined,
      budget: budget ?? undefined,
    });
    discard();
    return started;
  };
  const which = (
    <SelectField
      label={brief ? 'Files' : 'Videos'}
      none="All that need it"
      choices={[medium.name]}
      {...field('media')}
    />
  );
  const budgetField = <NumberField label="Budget ($)" placeholder="None" min={0} step="any" {...field('budget')} />;
  const limits = (
    <div className="fields">
      <NumberField label="Jobs, at most" placeholder="All" min={1} {...field('limit')} />
      <NumberField label="Calls at once" placeholder="Default" min={1} {...field('concurrency')} />
      {!brief && budgetField}
      {props.seeded && <NumberField label="Seed" placeholder="0" min={0} {...field('seed')} />}
    </div>
  );
  return (
    <StartDialog
      title={props.title}
      about={props.about}
      models={list}
      chosen={[model, checker]}
      withoutModels="The built-in baselines cannot write, but you can type all of this yourself."
      plan={plan}
      ready={Boolean(plan.data?.estimate.requests)}
      onStart={start}
      onClose={onClose}
    >
      <div className="fields">
        <SelectField
          label={brief ? 'Writer' : 'Model'}
          none={names.length ? undefined : 'None yet'}
          choices={names}
          {...field('model')}
          value={model}
        />
        {brief ? (
          <SelectField
            label="Checker"
            none={names.length ? undefined : 'None yet'}
            choices={names}
            {...field('checker')}
            value={checker}
          />
        ) : (
          which
        )}
      </div>
      {brief ? (
        <>
          <div className="fields">
            {which}
            <NumberField
              label="Questions for each"
              placeholder={String(DRAFT_DEFAULTS.count)}
              min={1}
              max={50}
              {...field('count')}
            />
            {budgetField}
          </div>
          {props.tasks && <TextField label="Task" {...field('task')} />}
          <Fold title="More settings" values={[frames, maxSide, draft.tag, limit, concurrency, seed]}>
            <div className="fields">
              <NumberField label="Frames" placeholder={String(DRAFT_DEFAULTS.frames)} min={1} {...field('frames')} />
              <NumberField label="Long side (px)" placeholder="Default" min={16} {...field('maxSide')} />
              <TextField label="Tag" placeholder="None" {...field('tag')} />
            </div>
            {limits}
          </Fold>
        </>
      ) : (
        limits
      )}
      {props.seesFrames && (
        <NumberField
          label="Frames"
          hint="0 for a model that takes only text"
          placeholder="16"
          min={0}
          {...field('frames')}
        />
      )}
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
      <Button icon={Sparkles} disabled={props.brief === ''} onClick={() => setOpen(true)}>
        {props.title}
      </Button>
      {open && <Loaded query={models}>{(list) => <StepDialog {...props} list={list} onClose={close} />}</Loaded>}
    </>
  );
}
