// A question typed at the playhead of a video, or about a box on a picture.

import { Plus } from 'lucide-react';
import type { Box } from '../../../../shared/geometry';
import type { Item } from '../../../../shared/items';
import { count } from '../../../../shared/text';
import { call } from '../../../api/transport';
import { href } from '../../../app/route';
import { timecode } from '../../../player/Transport';
import { Button } from '../../../ui/Button';
import { usePerson } from '../../../ui/drafts';
import { Form, LinesField } from '../../../ui/Form';
import { Checkbox, SelectField, TextField } from '../../../ui/fields';
import { toast } from '../../../ui/toasts';
import { write } from '../actions';
import { FacetFields, type Facets, Options, SpansField } from './ItemFields';
import { PlayheadField } from './parts';
import { linesOf, orNothing, type PanelProps, playhead, useFields, usePlayhead } from './state';
import type { BenchProps, QuestionForm } from './views';

const MOST_OPTIONS = 26;
const LISTED = 30;
const KIND_LABELS: Record<Item['kind'], string> = {
  choice: 'Multiple choice',
  'yes-no': 'Yes or no',
  open: 'Open answer',
  number: 'A number',
  spans: 'Time spans',
  box: 'A box',
};
const BLANK = {
  question: '',
  options: ['', '', '', ''],
  right: -1,
  answer: '',
  alsoRight: '',
  alwaysWrong: '',
  rejected: '',
};

/** A table's kinds stand in for tasks. Of those that it may choose from, spans need a video and a box a picture. */
function tasksOf({ form: { table, tasks = [] }, medium }: BenchProps): NonNullable<QuestionForm['tasks']> {
  const unfit = table?.kinds.length === 1 ? undefined : medium.kind === 'video' ? 'box' : 'spans';
  return (
    table?.kinds.flatMap((kind) => (kind === unfit ? [] : { value: kind, label: KIND_LABELS[kind], kind })) ?? tasks
  );
}

const AtPlayhead = () => <span className="mono">{timecode(usePlayhead(({ time }) => time))}</span>;
const listOr = (texts: string[]) => (texts.length ? texts : undefined);

function Written({ dataset, medium: { items } }: PanelProps) {
  if (items.length === 0) return null;
  return (
    <section className="answers" aria-label="Items here">
      <h3>
        {count(items.length, 'item')} here{items.length > LISTED && `, the last ${LISTED}`}
      </h3>
      {items.slice(-LISTED).map(({ id, question }) => (
        <a key={id} href={href('curate', dataset, { tab: 'review', item: id })}>
          <span className="truncate">{question}</span>
        </a>
      ))}
    </section>
  );
}

interface Props extends BenchProps {
  box: Box | undefined;
  onBox(box: Box | undefined): void;
  /** The video stops, so that the playhead stays where the question is about. */
  onTyping(): void;
  onAdded(): void;
}

export function ItemPanel({ box, onBox, onTyping, onAdded, ...props }: Props) {
  const { dataset, medium, form } = props;
  const { table, group } = form;
  const tasks = tasksOf(props);
  const { draft, change, field, current } = useFields(
    `item/${medium.name}`,
    {
      ...BLANK,
      task: form.firstTask,
      tags: group?.usual?.(medium) ?? '',
      facets: {} as Facets,
      ...{ persona: '', atPlayhead: undefined as boolean | undefined, start: null as number | null },
    },
    dataset,
  );
  const task = tasks.find(({ value }) => value === draft.task) ?? tasks[0];
  const kind = task?.kind ?? 'open';
  const inVideo = table !== undefined && medium.kind === 'video';
  // At the first frame there is nothing to ask about yet, so the question is taken to be about the whole video. So is one
  // whose spans are being marked.
  const hasMoved = usePlayhead(({ time }) => time > 0) && kind !== 'spans';
  const timed = form.isTimed || (inVideo && (draft.atPlayhead ?? hasMoved));
  const listsAnswers = kind === 'open' && !form.hasReferences;
  const shown = draft.options.slice(0, task?.options);
  const answer =
    (kind === 'choice' ? shown[draft.right] : kind === 'box' ? box?.join(', ') : draft.answer)?.trim() ?? '';

  const add = async () => {
    const typedFacets = Object.entries(draft.facets).filter(
      ([name, value]) => value.trim() && table?.facets.some((facet) => facet.name === name),
    );
    const { change: gesture, items } = await call('make.item', {
      ...{ dataset, media: medium.name, question: draft.question, answer, person: usePerson.getState().name },
      target: kind === 'box' ? undefined : box,
      ...(kind === 'choice'
        ? { options: shown.filter(orNothing), right: shown.slice(0, draft.right).filter(orNothing).length }
        : { kind: table && kind }),
      task: table ? undefined : task?.value,
      facets: typedFacets.length ? Object.fromEntries(typedFacets) : undefined,
      // A group is one name, whatever it holds.
      groups: listOr(linesOf(table ? draft.tags.replaceAll(',', '\n') : draft.tags)),
      start: (timed && draft.start) || undefined,
      end: timed ? playhead() : undefined,
      alsoRight: listsAnswers ? listOr(linesOf(draft.alsoRight)) : undefined,
      alwaysWrong: listsAnswers ? listOr(linesOf(draft.alwaysWrong)) : undefined,
      persona: orNothing(draft.persona),
      rejected: orNothing(draft.rejected),
    });
    change(BLANK);
    onBox(undefined);
    onAdded();
    toast(`Added the question, as ${items[0]}.`, {
      undo: async () => {
        const { skipped } = await write('curation.undo', { dataset, change: gesture });
        // The question goes back into its form, unless the next one has been begun there.
        if (skipped || current().question !== '') return;
        change(draft);
        onBox(box);
      },
    });
  };
  const ready = draft.question.trim() !== '' && answer !== '' && (!form.needsBox || box !== undefined);
  const anotherOption = kind === 'choice' && !task?.options && shown.length < MOST_OPTIONS && (
    <Button look="quiet" icon={Plus} onClick={() => change({ options: [...shown, ''] })}>
      Option
    </Button>
  );
  return (
    <>
      <Form label="New question" action="Add question" ready={ready} onSubmit={add} more={anotherOption}>
        {medium.kind === 'image' && (
          <p className="muted">
            {box
              ? `Target: ${box[2] - box[0]} × ${box[3] - box[1]} px at ${box[0]}, ${box[1]}.`
              : 'Drag a box around the target, or zoom in on it (+ and Shift+arrows) and press M.'}
          </p>
        )}
        {(tasks.length > 1 || (inVideo && timed)) && (
          <div className="fields">
            {tasks.length > 1 && (
              <SelectField
                label={table ? 'Kind' : 'Task'}
                choices={tasks}
                value={task?.value}
                onChange={(task) => change({ task, answer: '' })}
              />
            )}
            {group?.choices && (
              <SelectField
                label={group.label}
                choices={group.choices}
                value={draft.tags}
                onChange={(tags) => change({ tags })}
              />
            )}
            {inVideo && timed && <PlayheadField label="Shown from" placeholder="0" {...field('start')} />}
          </div>
        )}
        {form.isTimed && (
          <p>
            Asked at the playhead, <AtPlayhead />
          </p>
        )}
        {inVideo && (
          <Checkbox checked={timed} onChange={(atPlayhead) => change({ atPlayhead })}>
            Ask at the playhead, <AtPlayhead />, and show nothing later
          </Checkbox>
        )}
        {form.hasReferences && <LinesField label="Persona" {...field('persona')} />}
        <LinesField label="Question" onFocus={onTyping} {...field('question')} />
        {kind === 'choice' && <Options options={shown} right={draft.right} onChange={change} />}
        {kind === 'yes-no' && (
          <SelectField
            label="Answer"
            none="Choose"
            choices={['yes', 'no']}
            value={draft.answer}
            onChange={(said) => change({ answer: said ?? '' })}
          />
        )}
        {kind === 'spans' && <SpansField {...field('answer')} />}
        {(listsAnswers || kind === 'number') && <TextField label="Answer" {...field('answer')} />}
        {listsAnswers && (
          <div className="fields">
            <LinesField label="Also right" placeholder="One a line" {...field('alsoRight')} />
            <LinesField label="Always wrong" placeholder="One a line" {...field('alwaysWrong')} />
          </div>
        )}
        {form.hasReferences && <LinesField label="Selected answer" rows={4} {...field('answer')} />}
        {form.hasReferences && <LinesField label="Rejected answer" rows={4} {...field('rejected')} />}
        {table?.facets[0] && <FacetFields facets={table.facets} {...field('facets')} />}
        {table?.facets.every(({ name }) => name === 'task') && (
          <TextField label="Tags" placeholder="Separated by commas" {...field('tags')} />
        )}
        {group && !group.choices && <TextField label={group.label} {...field('tags')} />}
      </Form>
      <Written {...props} />
    </>
  );
}
