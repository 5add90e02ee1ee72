// A system prompt and templates, for a model or for a run.
import { useState } from 'react';
import type { PromptsForm } from '../../../shared/models-api';
import { DEFAULT_SCOPE, PLACEHOLDERS, PROMPT_KINDS } from '../../../shared/templates';
import { LinesField } from '../../ui/Form';
import { SelectField } from '../../ui/fields';
import './PromptFields.css';

const KIND_LABELS: Record<string, string> = {
  [DEFAULT_SCOPE]: 'All questions',
  choice: 'Multiple choice',
  'yes-no': 'Yes or no',
  open: 'Short answers',
  long: 'Captions and long answers',
  number: 'Numbers',
  spans: 'Time spans',
  box: 'Boxes',
} satisfies Record<(typeof PROMPT_KINDS)[number] | typeof DEFAULT_SCOPE, string>;

/** `inherited` is what applies where a field is left empty. */
export function PromptFields({
  value: { systemPrompt, templates = {} },
  inherited,
  tasks,
  onChange,
}: {
  value: PromptsForm;
  inherited?: PromptsForm;
  tasks: string[];
  onChange(changes: PromptsForm): void;
}) {
  const [chosen, setScope] = useState(Object.keys({ ...templates, ...inherited?.templates })[0] ?? DEFAULT_SCOPE);
  const scopes = [...new Set([DEFAULT_SCOPE, ...PROMPT_KINDS, ...tasks, ...Object.keys(templates)])];
  const scope = scopes.includes(chosen) ? chosen : DEFAULT_SCOPE;
  const setTemplate = (text: string) => {
    const { [scope]: _, ...others } = templates;
    onChange({ templates: text ? { ...others, [scope]: text } : others });
  };
  const usual = [templates[DEFAULT_SCOPE], inherited?.templates?.[scope], inherited?.templates?.[DEFAULT_SCOPE]];
  return (
    <div className="prompt-fields">
      <LinesField
        label="System prompt"
        placeholder={inherited?.systemPrompt ?? 'None'}
        value={systemPrompt ?? ''}
        onChange={(text) => onChange({ systemPrompt: text || null })}
      />
      <div className="template-fields">
        <SelectField
          label="Template for"
          value={scope}
          choices={scopes.map((value) => ({
            value,
            label: `${KIND_LABELS[value] ?? `Task ${value}`}${templates[value] ? ' (set)' : ''}`,
          }))}
          onChange={(value) => setScope(value ?? DEFAULT_SCOPE)}
        />
        <LinesField
          label="Template"
          rows={3}
          placeholder={usual.find(Boolean) ?? 'The benchmark’s own prompt'}
          value={templates[scope] ?? ''}
          onChange={setTemplate}
        />
      </div>
      <small>
        <code>{'{question}'}</code> is the question with its options. Also:{' '}
        <code>
          {PLACEHOLDERS.slice(1)
            .map((name) => `{${name}}`)
            .join(' ')}
        </code>
      </small>
    </div>
  );
}
