// The packs of a dataset's review: making them, and how far each person is.
import { Package } from 'lucide-react';
import { useState } from 'react';
import type { CuratedDataset, ReviewFilter } from '../../../shared/curation/api';
import { REVIEW_STATES } from '../../../shared/curation/review';
import type { ReviewerProgress } from '../../../shared/packs/api';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
import { Card } from '../../ui/Card';
import { useDraft } from '../../ui/drafts';
import { LinesField } from '../../ui/Form';
import { Checkbox, SelectField } from '../../ui/fields';
import { Table } from '../../ui/Table';
import { STATES } from '../curate/StateMark';
import { PackDialog, packColumns, withdrawColumn } from './PackDialog';

const START = { blind: false, instructions: '', filter: {} as ReviewFilter };

/** The dialog is kept apart from its button, which moves when the first pack has been made. */
export function useReviewPacks({ name: dataset, tasks, groups }: CuratedDataset) {
  const [isOpen, setOpen] = useState(false);
  const [typed, setTyped] = useDraft('review/packs', START, dataset);
  const narrow = (changes: ReviewFilter) => setTyped({ ...typed, filter: { ...typed.filter, ...changes } });
  const { state, task, group } = typed.filter;
  const states = REVIEW_STATES.map((value) => ({ value, label: STATES[value].title }));
  const button = (
    <Button icon={Package} onClick={() => setOpen(true)}>
      Make packs…
    </Button>
  );
  const dialog = isOpen && (
    <PackDialog
      home={dataset}
      noun="item"
      make={(request) => call('packs.review', { dataset, ...typed, ...request })}
      onClose={() => setOpen(false)}
    >
      <div className="fields">
        <SelectField
          label="State"
          none="Any state"
          value={state}
          choices={states}
          onChange={(state) => narrow({ state })}
        />
        {tasks.length > 1 && (
          <SelectField
            label="Task"
            none="All tasks"
            value={task}
            choices={tasks}
            onChange={(task) => narrow({ task })}
          />
        )}
        {groups.length > 0 && (
          <SelectField
            label="Tag"
            none="All tags"
            value={group}
            choices={groups}
            onChange={(group) => narrow({ group })}
          />
        )}
      </div>
      <LinesField
        label="Instructions"
        value={typed.instructions}
        onChange={(instructions) => setTyped({ ...typed, instructions })}
      />
      <Checkbox checked={typed.blind} onChange={(blind) => setTyped({ ...typed, blind })}>
        Blind: the pack holds no key, and they answer each question
      </Checkbox>
    </PackDialog>
  );
  return { button, dialog };
}

export function ReviewPacks({ dataset, people }: { dataset: string; people: ReviewerProgress[] }) {
  if (people.length === 0) return null;
  return (
    <Card title="Packs" about="As of the files that have been merged">
      <Table
        label="Packs"
        rows={people}
        rowId={({ name }) => name}
        sortable
        columns={[...packColumns('The median time from one decision to the next'), withdrawColumn(dataset, 'item')]}
      />
    </Card>
  );
}
