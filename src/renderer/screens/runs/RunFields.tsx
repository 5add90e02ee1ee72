// New run's fields for how much is sent, and the settings that most people leave alone.
import type { BenchmarkTraits } from '../../../shared/datasets';
import type { RunRequest } from '../../../shared/requests';
import type { RunPlan } from '../../../shared/runs';
import { Fold } from '../../ui/Fold';
import { Checkbox, NumberField, SelectField, TextField } from '../../ui/fields';

interface Props {
  request: RunRequest;
  plan: RunPlan | undefined;
  onChange(changes: Partial<RunRequest>): void;
}

const READER_CHOICES = [
  { value: 'robust', label: 'Robust' },
  { value: 'official', label: 'Official (the authors’ rule)' },
];

const SIGHTS = [
  { value: 'all', label: 'The frames or picture' },
  { value: 'shuffled', label: 'Shuffled frames' },
  { value: 'text-only', label: 'Text only' },
];

const numberFields =
  ({ request, onChange }: Props) =>
  (field: 'frames' | 'maxSide' | 'sample' | 'seed' | 'limit' | 'concurrency' | 'fps' | 'repeats') => ({
    min: 1,
    value: request[field] ?? null,
    onChange: (value: number | null) => onChange({ [field]: value ?? undefined }),
  });

export function AmountFields(props: Props & { hidesFrames: boolean }) {
  const { plan, hidesFrames } = props;
  const number = numberFields(props);
  return (
    <div className="fields">
      {!hidesFrames && (
        <NumberField
          label="Frames"
          hint={props.request.fps ? 'The most for a video.' : 'For each video.'}
          placeholder={String(plan?.frames ?? '')}
          {...number('frames')}
        />
      )}
      <NumberField label="Sample size" hint="Fair to every task." placeholder="No sample" {...number('sample')} />
      <NumberField label="Item limit" hint="The first items only." placeholder="All" {...number('limit')} />
    </div>
  );
}

export function MoreSettings(props: Props & { traits: BenchmarkTraits }) {
  const { request, plan, traits, onChange } = props;
  const { reader, shuffle, mode, maxSide, concurrency, seed, fresh, fps, timestamps, repeats, circular } = request;
  const number = numberFields(props);
  return (
    <Fold
      title="More settings"
      values={[
        reader === 'official',
        shuffle,
        !traits.searches && mode,
        maxSide,
        concurrency,
        seed,
        fresh,
        fps,
        timestamps,
        repeats,
        circular,
        request.shard,
      ]}
    >
      {!traits.searches && (
        <div className="fields">
          {traits.hasOfficialRule && (
            <SelectField
              label="Reader"
              hint="Finds the answer in a reply. Free to switch later."
              value={request.reader ?? 'robust'}
              choices={READER_CHOICES}
              onChange={(reader) => onChange({ reader: reader as RunRequest['reader'] })}
            />
          )}
          <SelectField
            label="The model sees"
            hint="Shuffle or withhold them to test the questions."
            value={request.shuffle ? 'shuffled' : (request.mode ?? 'all')}
            choices={SIGHTS}
            onChange={(sight) =>
              onChange({ shuffle: sight === 'shuffled', mode: sight === 'text-only' ? sight : undefined })
            }
          />
        </div>
      )}
      <div className="fields">
        <NumberField label="Longest side (px)" placeholder={String(plan?.side ?? '')} {...number('maxSide')} min={16} />
        <NumberField label="Calls at once" placeholder="Model’s" {...number('concurrency')} />
        <TextField
          label="Shard"
          placeholder="Such as 2/4"
          value={request.shard ?? ''}
          onChange={(shard) => onChange({ shard: shard.trim() || undefined })}
        />
      </div>
      <div className="fields">
        {!traits.searches && (
          <NumberField
            label="Frames a second"
            hint="In place of a fixed number."
            placeholder="None"
            {...number('fps')}
            min={0.001}
            max={240}
            step="any"
          />
        )}
        <NumberField label="Repeats" hint="Scores are their mean." placeholder="1" {...number('repeats')} max={100} />
        <NumberField label="Seed" hint="For the sample and the model." placeholder="None" {...number('seed')} min={0} />
      </div>
      {!traits.searches && (
        <div className="stack">
          <Checkbox checked={Boolean(timestamps)} onChange={(timestamps) => onChange({ timestamps })}>
            Put each frame’s time before it
          </Checkbox>
          <Checkbox checked={Boolean(circular)} onChange={(circular) => onChange({ circular })}>
            Count a question as right only under every rotation of its options
          </Checkbox>
        </div>
      )}
      <Checkbox checked={Boolean(request.fresh)} onChange={(fresh) => onChange({ fresh })}>
        Ask everything afresh, ignoring saved replies
      </Checkbox>
    </Fold>
  );
}
