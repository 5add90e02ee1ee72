// The New run dialog's label and prompts, with the text that they give for the first item.
import type { ModelInfo } from '../../../shared/models';
import type { RunRequest } from '../../../shared/requests';
import { templatesOf } from '../../../shared/templates';
import { useApi } from '../../api/queries';
import { Fold } from '../../ui/Fold';
import { Checkbox, NumberField, TextField } from '../../ui/fields';
import { useSettled } from '../../ui/useSettled';
import { PromptFields } from '../models/PromptFields';
import { Text } from './ResultText';

/** The requests to plan: with their prompts as they were at the last pause in typing, since a plan reads every item. */
export function usePlannedRequests(requests: RunRequest[]): RunRequest[] {
  const { system, template, label, step } = requests[0] ?? {};
  // A label bears on the plan only with a step.
  const typed = useSettled({ system, template, label: step === undefined ? undefined : label });
  return requests.map((request) => ({
    ...request,
    system: typed.system,
    template: typed.template,
    label: typed.label,
  }));
}

function Preview({ request }: { request: RunRequest }) {
  const { data } = useApi('runs.preview', request, { keep: true });
  if (!data) return null;
  if (data.text === null) return <small>There is no preview. {data.problem}</small>;
  return (
    <Text title="Preview" about={`The text for item ${data.item}`}>
      {data.text}
    </Text>
  );
}

export function RunPrompts({
  request: { label, step, system, template },
  planned,
  model,
  tasks,
  onChange,
}: {
  request: RunRequest;
  planned: RunRequest;
  model: ModelInfo | undefined;
  tasks: string[];
  onChange(changes: Partial<RunRequest>): void;
}) {
  const templates = templatesOf(template);
  const hasTemplates = (given = templates) => Object.keys(given).length > 0;
  return (
    <Fold title="Label and prompts" values={[label, step, system !== undefined, template !== undefined]}>
      <div className="fields">
        <TextField
          label="Label"
          hint="Names its row, and its curve over steps."
          placeholder="The model’s name"
          maxLength={120}
          value={label ?? ''}
          onChange={(text) => onChange({ label: text || undefined })}
        />
        <NumberField
          label="Training step"
          hint="For a checkpoint. Steps share no reply."
          placeholder="None"
          min={0}
          value={step ?? null}
          onChange={(step) => onChange({ step: step ?? undefined })}
        />
      </div>
      <PromptFields
        value={{ systemPrompt: system, templates }}
        inherited={{
          systemPrompt: system === '' ? null : model?.systemPrompt,
          templates: template === null ? {} : model?.templates,
        }}
        tasks={tasks}
        onChange={({ systemPrompt, templates: changed }) =>
          onChange(
            changed ? { template: hasTemplates(changed) ? changed : undefined } : { system: systemPrompt ?? undefined },
          )
        }
      />
      {model?.systemPrompt && !system && (
        <Checkbox checked={system === ''} onChange={(isOff) => onChange({ system: isOff ? '' : undefined })}>
          Leave out the model’s system prompt
        </Checkbox>
      )}
      {hasTemplates(model?.templates ?? {}) && !hasTemplates() && (
        <Checkbox checked={template === null} onChange={(isOff) => onChange({ template: isOff ? null : undefined })}>
          Leave out the model’s templates
        </Checkbox>
      )}
      <Preview request={planned} />
    </Fold>
  );
}
