// A question typed at the playhead of a video, or about a box on a picture.
import { Plus } from 'lucide-react';
import { ASPECTS, type Format, GAZE_TASKS } from '../../../../shared/curation/making';
import type { Box } from '../../../../shared/geometry';
import { letter } from '../../../../shared/items';
import { count } from '../../../../shared/text';
import { call } from '../../../api/transport';
import { href } from '../../../app/route';
import { timecode } from '../../../player/Transport';
import { Button } from '../../../ui/Button';
import { usePerson } from '../../../ui/drafts';
import { Form, LinesField } from '../../../ui/Form';
import { Checkbox, type Choice, SelectField, TextField } from '../../../ui/fields';
import { toast } from '../../../ui/toasts';
import { write } from '../actions';
import { PlayheadField } from './parts';
import { linesOf, orNothing, type PanelProps, playhead, useFields, usePlayhead } from './state';

const MOST_OPTIONS = 26;
const LISTED = 30;
const KINDS = [
  { value: 'choice', label: 'Multiple choice' },
  { value: 'yes-no', label: 'Yes or no' },
  { value: 'open', label: 'Open answer' },
];
const TASKS: Partial<Record<Format, Choice[]>> = {
  custom: KINDS,
  tempcompass: ['multi-choice', 'yes_no', 'caption_matching', 'captioning'],
  streamgaze: Object.entries(GAZE_TASKS).map(([value, label]) => ({ value, label })),
};
const FIRST_TASK: Partial<Record<Format, string>> = {
  custom: 'choice',
  tempcompass: 'multi-choice',
  streamgaze: 'present_object_identification_easy',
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

function kindOf(task: string | undefined): 'choice' | 'yes-no' | 'open' {
  if (task === undefined || task === 'open') return 'open';
  return /^(?:yes.no$|proactive_)/.test(task) ? 'yes-no' : 'choice';
}

const AtPlayhead = () => <span className="mono">{timecode(usePlayhead(({ time }) => time))}</span>;
const listOr = (texts: string[]) => (texts.length ? texts : undefined);

function Options({
  options,
  right,
  onChange,
}: {
  options: string[];
  right: number;
  onChange(changes: { options?: string[]; right?: number }): void;
}) {
  return (
    <fieldset className="options" aria-label="Options">
      <span className="label">Options, with the right one marked</span>
      {options.map((text, index) => (
        <div className="row" key={letter(index)}>
          <input
            type="radio"
            name="right"
            aria-label={`${letter(index)} is right`}
            checked={index === right}
            onChange={() => onChange({ right: index })}
          />
          <b>{letter(index)}</b>
          <input
            className="grow"
            aria-label={`Option ${letter(index)}`}
            value={text}
            onChange={({ target }) => onChange({ options: options.with(index, target.value) })}
          />
        </div>
      ))}
    </fieldset>
  );
}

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

interface Props extends PanelProps {
  format: Format;
  box: Box | undefined;
  onBox(box: Box | undefined): void;
  /** The video stops, so that the playhead stays where the question is about. */
  onTyping(): void;
  onAdded(): void;
}

export function ItemPanel({ format, box, onBox, onTyping, onAdded, ...props }: Props) {
  const { dataset, medium } = props;
  const { draft, change, field, current } = useFields(
    `item/${medium.name}`,
    {
      ...BLANK,
      task: FIRST_TASK[format],
      aspect: medium.records[0]?.aspect as string | undefined,
      ...{ tags: '', persona: '', atPlayhead: undefined as boolean | undefined, start: null as number | null },
    },
    dataset,
  );
  const kind = kindOf(draft.task);
  const inVideo = format === 'custom' && medium.kind === 'video';
  // At the first frame there is nothing to ask about yet, so the question is taken to be about the whole video.
  const hasMoved = usePlayhead(({ time }) => time > 0);
  const timed = format === 'streamgaze' || (inVideo && (draft.atPlayhead ?? hasMoved));
  const listsAnswers = kind === 'open' && format !== 'videoautobench';
  const shown = draft.task === 'caption_matching' ? draft.options.slice(0, 2) : draft.options;
  const answer = (kind === 'choice' ? shown[draft.right] : draft.answer)?.trim() ?? '';

  // A category is one name, whatever it holds.
  const tags = format === 'custom' ? draft.tags.replaceAll(',', '\n') : draft.tags;
  const groups = format === 'tempcompass' ? (draft.aspect ?? ASPECTS[0]) : tags;

  const add = async () => {
    const person = usePerson.getState().name;
    const { change: gesture, items } = await call('make.item', {
      ...{
        dataset,
        media: medium.name,
        question: draft.question,
        answer,
        target: box,
        person,
      },
      ...(kind === 'choice'
        ? { options: shown.filter(orNothing), right: shown.slice(0, draft.right).filter(orNothing).length }
        : { kind: format === 'custom' ? kind : undefined }),
      task: format === 'custom' ? undefined : draft.task,
      groups: listOr(linesOf(groups)),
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
  const ready = draft.question.trim() !== '' && answer !== '' && (format !== 'visualneedle' || box !== undefined);
  const anotherOption = kind === 'choice' && shown === draft.options && shown.length < MOST_OPTIONS && (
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
        {TASKS[format] && (
          <div className="fields">
            <SelectField
              label={format === 'custom' ? 'Kind' : 'Task'}
              choices={TASKS[format]}
              value={draft.task}
              onChange={(task) => change({ task, answer: '' })}
            />
            {format === 'tempcompass' && <SelectField label="Aspect" choices={ASPECTS} {...field('aspect')} />}
            {inVideo && timed && <PlayheadField label="Shown from" placeholder="0" {...field('start')} />}
          </div>
        )}
        {format === 'streamgaze' && (
          <p>
            Asked at the playhead, <AtPlayhead />
          </p>
        )}
        {inVideo && (
          <Checkbox checked={timed} onChange={(atPlayhead) => change({ atPlayhead })}>
            Ask at the playhead, <AtPlayhead />, and show nothing later
          </Checkbox>
        )}
        {format === 'videoautobench' && <LinesField label="Persona" {...field('persona')} />}
        <LinesField label="Question" onFocus={onTyping} {...field('question')} />
        {kind === 'choice' && <Options options={shown} right={draft.right} onChange={change} />}
        {kind === 'yes-no' && (
          <SelectField
            label="Answer"
            none="Choose"
            choices={['yes', 'no']}
            value={draft.answer}
            onChange={(said = '') => change({ answer: said })}
          />
        )}
        {listsAnswers && <TextField label="Answer" {...field('answer')} />}
        {listsAnswers && (
          <div className="fields">
            <LinesField label="Also right" placeholder="One a line" {...field('alsoRight')} />
            <LinesField label="Always wrong" placeholder="One a line" {...field('alwaysWrong')} />
          </div>
        )}
        {format === 'videoautobench' && <LinesField label="Selected answer" rows={4} {...field('answer')} />}
        {format === 'videoautobench' && <LinesField label="Rejected answer" rows={4} {...field('rejected')} />}
        {format === 'custom' && <TextField label="Tags" placeholder="Separated by commas" {...field('tags')} />}
        {format === 'visualneedle' && <TextField label="Category" {...field('tags')} />}
      </Form>
      <Written {...props} />
    </>
  );
}
