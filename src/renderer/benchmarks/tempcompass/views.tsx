// Making TempCompass's questions: what a conflicting set shows, each video's records, and the four formats.
import { ASPECTS } from '../../../shared/benchmarks/tempcompass';
import { Bench, usePanel } from '../../screens/curate/make/Bench';
import type { BenchProps, MakeViews, StoryProps } from '../../screens/curate/make/views';
import { SelectField, TextField } from '../../ui/fields';
import { RecordsPanel } from './RecordsPanel';

const PANELS = { steps: 'Records and steps', type: 'Type a question' };

const STORY_LABELS: Record<StoryProps['kind'], [shows: string, other?: string]> = {
  reverse: ['Forwards, it is', 'Backwards, it is'],
  speeds: ['It is'],
  order: ['First clip’s event', 'Second clip’s event'],
  clip: ['It is'],
};

function Story({ kind, field }: StoryProps) {
  const [shows, other] = STORY_LABELS[kind];
  const aspect = field('aspect');
  return (
    <>
      {kind !== 'order' && (
        <div className="fields">
          <TextField label="Subject" placeholder="ball" {...field('subject')} />
          {kind !== 'speeds' && (
            <SelectField
              label="Aspect"
              choices={ASPECTS}
              {...aspect}
              value={aspect.value ?? (kind === 'clip' ? 'action' : 'direction')}
            />
          )}
        </div>
      )}
      <div className="fields">
        <TextField label={shows} placeholder="Optional" {...field('shows')} />
        {other && <TextField label={other} {...field('other')} />}
      </div>
    </>
  );
}

function RecordsBench(props: BenchProps) {
  const panel = usePanel(PANELS);
  return (
    <Bench {...props} panels={PANELS}>
      {panel === 'steps' && <RecordsPanel {...props} />}
    </Bench>
  );
}

export const tempCompass: MakeViews = {
  form: {
    tasks: [
      { value: 'multi-choice', label: 'multi-choice', kind: 'choice' },
      { value: 'yes_no', label: 'yes_no', kind: 'yes-no' },
      { value: 'caption_matching', label: 'caption_matching', kind: 'choice', options: 2 },
      { value: 'captioning', label: 'captioning', kind: 'choice' },
    ],
    group: { label: 'Aspect', choices: ASPECTS, usual: ({ records }) => records[0]?.aspect ?? ASPECTS[0] },
  },
  Bench: RecordsBench,
  Story,
};
