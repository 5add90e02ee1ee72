// The settings that most models leave alone. A section starts open if it holds anything.
import type { ModelForm, PromptsForm } from '../../../shared/models-api';
import { PRESETS } from '../../../shared/models-presets';
import { useApi } from '../../api/queries';
import { Fold } from '../../ui/Fold';
import { Checkbox, NumberField, SelectField, TextField } from '../../ui/fields';
import type { FormState } from './EditorFrame';
import { PromptFields } from './PromptFields';

const ORDERS = [
  { value: 'xyxy', label: 'x1, y1, x2, y2' },
  { value: 'yxyx', label: 'y1, x1, y2, x2' },
];
const SCALES = [
  { value: '1000', label: '0 to 1000' },
  { value: '1', label: '0 to 1' },
  { value: 'pixels', label: 'Pixels of the picture as sent' },
];

function ModelPrompts({ form, onChange }: { form: PromptsForm; onChange(changes: PromptsForm): void }) {
  const datasets = useApi('datasets.list', {}).data ?? [];
  const tasks = datasets.flatMap((dataset) => dataset.tasks.map(({ task }) => task));
  return <PromptFields value={form} tasks={tasks} onChange={onChange} />;
}

export function PromptSection({ form, change }: { form: PromptsForm; change(changes: PromptsForm): void }) {
  return (
    <Fold title="System prompt and template" values={[form.systemPrompt, ...Object.values(form.templates ?? {})]}>
      <small>Sent when this model answers, unless the run has its own. Never sent when it judges.</small>
      <ModelPrompts form={form} onChange={change} />
    </Fold>
  );
}

export function PriceFields({ form, field }: FormState<ModelForm>) {
  const { preset, model, server, inputPrice } = form;
  const listed = useApi('models.listedPrice', { preset, model, server }, { keep: true }).data;
  const cacheRate = (rate: number | undefined, claudeMultiple: number) => {
    if (listed?.input && inputPrice === null) return `${rate ?? listed.input}`;
    const multiple = listed?.input
      ? (rate ?? listed.input) / listed.input
      : preset === 'anthropic'
        ? claudeMultiple
        : 1;
    return multiple === 1 ? 'As input' : `${Number(multiple.toPrecision(3))} × input`;
  };
  const [read, write] = [cacheRate(listed?.cacheRead, 0.1), cacheRate(listed?.cacheWrite, 1.25)];
  const price = { min: 0, step: 'any' };
  return (
    <div className="field">
      <div className="fields">
        <NumberField
          label="$ per 1M in"
          placeholder={`${listed?.input ?? 'Unknown'}`}
          {...price}
          {...field('inputPrice')}
        />
        <NumberField
          label="$ per 1M out"
          placeholder={`${listed?.output ?? 'Unknown'}`}
          {...price}
          {...field('outputPrice')}
        />
        <NumberField label="$ per 1M cache reads" placeholder={read} {...price} {...field('cacheReadPrice')} />
        <NumberField label="$ per 1M cache writes" placeholder={write} {...price} {...field('cacheWritePrice')} />
      </div>
      {listed && inputPrice === null && (
        <small>These are the provider’s list prices. Type your own to replace them.</small>
      )}
    </div>
  );
}

export function SettingSections({ form, change, field, optionalText }: FormState<ModelForm>) {
  const preset = form.preset ?? 'custom';
  const { limits, clipPart, concurrency = 4 } = PRESETS[preset];
  const endpoints = 1 + (form.moreServers?.length ?? 0);
  const scale = form.boxScale?.toString();
  const unset = (limit: number | undefined) => limit?.toString() ?? 'None known';
  return (
    <>
      <div className="fields">
        <NumberField label="Temperature" placeholder="Server’s" min={0} step="any" {...field('temperature')} />
        <NumberField
          label="Max tokens"
          placeholder={preset === 'anthropic' ? '8192' : 'Server’s'}
          min={1}
          {...field('maxTokens')}
        />
        <TextField label="Reasoning effort" placeholder="Server’s" {...optionalText('reasoningEffort')} />
        <NumberField
          label="Calls at once"
          placeholder={`${concurrency * endpoints}`}
          min={1}
          {...field('concurrency')}
        />
      </div>
      <div>
        <PromptSection form={form} change={change} />
        <Fold
          title="Pictures and video"
          values={[form.maxPictures, form.maxSide, form.maxRequestMb, form.sendClips, form.promptCache === false]}
        >
          <div className="fields">
            <NumberField
              label="Pictures a request"
              placeholder={unset(limits?.pictures)}
              min={1}
              {...field('maxPictures')}
            />
            <NumberField
              label="Longest side (px)"
              placeholder={preset === 'anthropic' ? 'The model’s own' : unset(undefined)}
              min={1}
              {...field('maxSide')}
            />
            <NumberField
              label="MB a request"
              placeholder={unset(limits?.requestMb)}
              min={0}
              step="any"
              {...field('maxRequestMb')}
            />
          </div>
          <small>A run that exceeds a limit says so before it starts. Frames are never dropped to fit.</small>
          {clipPart && (
            <Checkbox checked={form.sendClips ?? false} onChange={(sendClips) => change({ sendClips })}>
              Send a clip cut to the question’s window, in place of frames
            </Checkbox>
          )}
          {clipPart === 'native' && form.sendClips && (
            <NumberField
              label="Frames a second taken from the clip"
              placeholder="1"
              min={0}
              max={24}
              step="any"
              {...field('videoFps')}
            />
          )}
          {(preset === 'anthropic' || preset === 'openai') && (
            <Checkbox checked={form.promptCache ?? true} onChange={(promptCache) => change({ promptCache })}>
              Mark a video’s frames for the provider’s cache
            </Checkbox>
          )}
        </Fold>
        <Fold title="Boxes for the zoom tool" values={[form.boxOrder, form.boxScale]}>
          <div className="fields">
            <SelectField
              label="Order of a box"
              none={`Default: ${ORDERS[preset === 'gemini' ? 1 : 0]?.label}`}
              value={form.boxOrder}
              choices={ORDERS}
              onChange={(order) => change({ boxOrder: (order as ModelForm['boxOrder']) ?? null })}
            />
            <SelectField
              label="Scale of a box"
              none="Default: 0 to 1000"
              value={scale}
              choices={!scale || SCALES.some(({ value }) => value === scale) ? SCALES : [...SCALES, scale]}
              onChange={(chosen) => change({ boxScale: chosen === 'pixels' ? chosen : Number(chosen) || null })}
            />
          </div>
        </Fold>
        <Fold title="Waiting" values={[form.timeout, form.maxRetries]}>
          <div className="fields">
            <NumberField label="Seconds for one attempt" placeholder="300" min={0} step="any" {...field('timeout')} />
            <NumberField
              label="Retries"
              placeholder="3, or up to 12 on a flaky server"
              min={0}
              max={20}
              {...field('maxRetries')}
            />
          </div>
        </Fold>
      </div>
    </>
  );
}
