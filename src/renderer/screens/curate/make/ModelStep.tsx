// Starts one of the steps that need a model, after showing how many calls it will make.
import { Sparkles } from 'lucide-react';
import { useState } from 'react';
import { ASPECTS, type Aspect, type MakeStepName } from '../../../../shared/curation/making';
import type { ModelList } from '../../../../shared/models';
import { count } from '../../../../shared/text';
import { useApi } from '../../../api/queries';
import { call } from '../../../api/transport';
import { href } from '../../../app/route';
import { Button } from '../../../ui/Button';
import { Dialog } from '../../../ui/Dialog';
import { Checkbox, NumberField, SelectField } from '../../../ui/fields';
import { Loaded, Notice } from '../../../ui/states';
import { Form } from './parts';
import type { PanelProps } from './state';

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

type Props = PanelProps & { step: MakeStepName };

function StepForm({ dataset, medium, step, list, onClose }: Props & { list: ModelList; onClose(): void }) {
  const names = list.models.filter(({ baseline }) => !baseline).map(({ name }) => name);
  const [model, setModel] = useState(names.find((name) => name === list.judgeModel) ?? names[0]);
  const [media, setMedia] = useState<string>();
  const [aspect, setAspect] = useState<string>();
  const [limit, setLimit] = useState<number | null>(null);
  const [concurrency, setConcurrency] = useState<number | null>(null);
  const [budget, setBudget] = useState<number | null>(null);
  const [seed, setSeed] = useState<number | null>(null);
  const [unreviewed, setUnreviewed] = useState(false);
  const request = { dataset, step, media, unreviewed, aspect: aspect as Aspect | undefined };
  const { data: pending } = useApi('make.pending', request, { keep: true });
  if (names.length === 0)
    return (
      <Notice tone="info">
        The built-in baselines cannot write. Add a model on the <a href={href('models')}>Models</a> screen, or type this
        yourself.
      </Notice>
    );
  const jobs = Math.min(pending?.jobs ?? 0, limit ?? Number.POSITIVE_INFINITY);
  const start = async () => {
    await call('make.start', {
      ...request,
      model,
      limit: limit ?? undefined,
      concurrency: concurrency ?? undefined,
      seed: seed ?? undefined,
      budget: budget ?? undefined,
    });
    onClose();
  };
  const calls = pending && (
    <span className="muted">{jobs ? count((pending.calls * jobs) / pending.jobs, 'call') : 'Nothing to do'}</span>
  );
  return (
    <Form label={STEPS[step].title} action="Start" ready={jobs > 0} onSubmit={start} more={calls}>
      <p className="muted">{STEPS[step].about}</p>
      <div className="fields">
        <SelectField label="Model" choices={names} value={model} onChange={setModel} />
        <SelectField label="Videos" none="All that need it" choices={[medium.name]} value={media} onChange={setMedia} />
      </div>
      <div className="fields">
        <NumberField label="Jobs, at most" placeholder="All" min={1} value={limit} onChange={setLimit} />
        <NumberField
          label="Calls at once"
          placeholder="The model’s own"
          min={1}
          value={concurrency}
          onChange={setConcurrency}
        />
        <NumberField label="Budget ($)" placeholder="None" min={0} step="any" value={budget} onChange={setBudget} />
        {(step === 'questions' || step === 'formats') && (
          <NumberField label="Seed" placeholder="0" min={0} value={seed} onChange={setSeed} />
        )}
      </div>
      {step === 'records' && (
        <SelectField
          label="Aspect"
          none="From each video's name"
          choices={ASPECTS}
          value={aspect}
          onChange={setAspect}
        />
      )}
      {step === 'formats' && (
        <Checkbox checked={unreviewed} onChange={setUnreviewed}>
          Also build on questions that nobody has accepted
        </Checkbox>
      )}
      {pending?.waiting && <Notice tone="warning">{pending.waiting}</Notice>}
    </Form>
  );
}

export function ModelStep(props: Props) {
  const [open, setOpen] = useState(false);
  const models = useApi('models.list', {}, { enabled: open });
  const { title } = STEPS[props.step];
  const close = () => setOpen(false);
  return (
    <>
      <Button icon={Sparkles} onClick={() => setOpen(true)}>
        {title}
      </Button>
      {open && (
        <Dialog title={title} onClose={close}>
          <Loaded query={models}>{(list) => <StepForm {...props} list={list} onClose={close} />}</Loaded>
        </Dialog>
      )}
    </>
  );
}
