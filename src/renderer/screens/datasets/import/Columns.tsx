// The controls of the import preview: the benchmark, what the answers are, and each column's role.

import { useState } from 'react';
import type { ImportPreview } from '../../../../shared/datasets';
import type { Mapping } from '../../../../shared/files-api';
import { rolesOf, withRole } from '../../../../shared/import-preview';
import { type AnswerForm, isTemplate, type MappedField } from '../../../../shared/read-options';
import { fileName } from '../../../../shared/text';
import { Select, SelectField, TextField } from '../../../ui/fields';
import { choosePath } from '../../../ui/PathChooser';
import { scrolls } from '../../../ui/scrolling';
import { Table } from '../../../ui/Table';

export type Choices = ImportPreview['choices'];

interface Props {
  preview: ImportPreview;
  choices: Choices;
  onChange(changes: Partial<Choices>): void;
}

const ROLES: Record<MappedField, string> = {
  question: 'Question',
  media: 'Media',
  options: 'Options',
  answer: 'Answer',
  id: 'Id',
  start: 'Window start',
  end: 'Window end',
  tags: 'Tags',
  group: 'Conflicting set',
  subtitles: 'Subtitles',
  evidence: 'Evidence',
};

const ANSWER_FORMS: Record<AnswerForm, string> = {
  letter: 'Letters',
  index0: 'Positions from 0: 0 is A',
  index1: 'Positions from 1: 1 is A',
  text: 'The options’ own text',
  number: 'Numbers',
  spans: 'Time spans',
  box: 'Boxes',
};

const PATTERNS = { media: 'clips/{video}.mp4', id: '{video}_{qid}', answer: '{start}-{end}' } as const;
const FROM_FILE = 'choose.yaml';

const listed = (labels: Record<string, string>) => Object.entries(labels).map(([value, label]) => ({ value, label }));

export function ReadingFields({ first, preview, choices, onChange }: Props & { first: ImportPreview }) {
  const { benchmark, answerIs = 'auto' } = choices;
  const benchmarks = {
    ...(benchmark && { [benchmark]: fileName(benchmark) }),
    ...Object.fromEntries(
      first.benchmarks.toSorted((a, b) => a.title.localeCompare(b.title)).map(({ id, title }) => [id, title]),
    ),
    [FROM_FILE]: 'A benchmark file…',
  };
  const chooseBenchmark = async (value: string | undefined) => {
    const chosen = value === FROM_FILE ? await choosePath({ title: 'Choose a benchmark file', kind: 'file' }) : value;
    if (chosen !== null) onChange({ benchmark: chosen, map: {}, answerIs: 'auto' });
  };
  const isInDoubt = preview.needs === 'answerIs';
  const found = answerIs === 'auto' && preview.answer_is;
  return (
    <div className="fields">
      <SelectField
        label="Benchmark"
        none={first.choices.benchmark ? undefined : (first.title ?? undefined)}
        choices={listed(benchmarks)}
        value={benchmark}
        onChange={chooseBenchmark}
      />
      <SelectField
        label="The answers are"
        none={isInDoubt ? 'Choose…' : found ? `${ANSWER_FORMS[found]} (found)` : 'As each row writes them'}
        choices={listed(ANSWER_FORMS)}
        aria-invalid={isInDoubt}
        value={answerIs === 'auto' || isInDoubt ? undefined : answerIs}
        // The empty mapping makes it another request than the first, which may have had an earlier choice in doubt.
        onChange={(value = 'auto') => onChange({ answerIs: value as AnswerForm, map: choices.map ?? {} })}
      />
    </div>
  );
}

/** While it is being typed in, it shows what was typed, even where that is a column's name or nothing. */
function Pattern({
  field,
  source,
  onChange,
}: {
  field: keyof typeof PATTERNS;
  source: Mapping[MappedField];
  onChange(text: string): void;
}) {
  const [typed, setTyped] = useState<string>();
  const type = (text: string) => {
    setTyped(text);
    onChange(text);
  };
  return (
    <TextField
      label={`${ROLES[field]} pattern`}
      placeholder={PATTERNS[field]}
      value={typed ?? (typeof source === 'string' && isTemplate(source) ? source : '')}
      onChange={type}
      onBlur={() => setTyped(undefined)}
    />
  );
}

export function Columns({ preview, choices, onChange }: Props) {
  const { columns, rows, unused } = preview;
  const [hasPatterns] = useState(Object.values(preview.mapping).some((source) => isTemplate(String(source))));
  if (columns.length === 0) return null;
  // A change shows at once, ahead of its preview.
  const mapping = { ...preview.mapping, ...choices.map };
  const remap = (entries: Mapping) =>
    onChange({ map: { ...choices.map, ...entries }, ...('answer' in entries && { answerIs: 'auto' }) });
  const setPattern = (field: MappedField, text: string) => {
    const { [field]: _, ...others } = choices.map ?? {};
    onChange({ map: text ? { ...others, [field]: text } : others });
  };
  const described = columns.map((name, column) => {
    const [role] = rolesOf(mapping, name);
    const isUnused = !role && (unused.includes(name) || rolesOf(preview.mapping, name).length > 0);
    return { name, role, isUnused, cells: rows.map((row) => row[column]).filter(Boolean) };
  });
  return (
    <>
      <div className="column-roles" ref={scrolls}>
        <Table
          label="Columns"
          rows={described}
          rowId={({ name }) => name}
          rowClass={({ isUnused }) => (isUnused ? 'unused' : undefined)}
          columns={[
            {
              title: 'Column',
              is: 'name',
              className: 'truncate',
              cellHint: ({ name }) => name,
              value: ({ name }) => name,
            },
            {
              title: 'First rows',
              className: 'truncate muted',
              cellHint: ({ cells }) => cells.join('\n'),
              value: ({ cells }) => cells.join(' · '),
            },
            {
              title: 'Role',
              cell: ({ name, role, isUnused }) => (
                <Select
                  aria-label={`Role of ${name}`}
                  none={role || isUnused ? 'Unused' : 'Also read'}
                  choices={listed(ROLES)}
                  value={role}
                  onChange={(value) => remap(withRole({ mapping, columns }, name, value as MappedField))}
                />
              ),
            },
          ]}
        />
      </div>
      <details open={hasPatterns}>
        <summary>Build a field from columns</summary>
        <div className="fields">
          {(Object.keys(PATTERNS) as (keyof typeof PATTERNS)[]).map((field) => (
            <Pattern key={field} field={field} source={mapping[field]} onChange={(text) => setPattern(field, text)} />
          ))}
        </div>
      </details>
    </>
  );
}
