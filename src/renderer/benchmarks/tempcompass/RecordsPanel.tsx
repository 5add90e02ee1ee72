// A video's records, and the two reviewed steps from them to questions.
import { FileUp, Trash2 } from 'lucide-react';
import { ASPECTS, type Aspect, FINE_TYPES } from '../../../shared/benchmarks/tempcompass';
import type { AspectRecord } from '../../../shared/benchmarks/tempcompass-schemas';
import { madeText } from '../../../shared/curation/making';
import { call } from '../../api/transport';
import { href } from '../../app/route';
import { ModelStep } from '../../screens/curate/make/ModelStep';
import { Clashes, importNotes, Step } from '../../screens/curate/make/parts';
import { orNothing, type PanelProps, saveThen, useFields } from '../../screens/curate/make/state';
import { Button, IconButton } from '../../ui/Button';
import { useDraft, usePerson } from '../../ui/drafts';
import { Form } from '../../ui/Form';
import { SelectField, TextField } from '../../ui/fields';
import { toast } from '../../ui/toasts';

function RecordForm(props: PanelProps) {
  const {
    dataset,
    medium: { name: media, records, recordsBy },
  } = props;
  const [chosen, setChosen] = useDraft<string | undefined>(`make/aspect/${media}`, undefined, dataset);
  const aspect = (chosen ?? records[0]?.aspect ?? ASPECTS[0]) as Aspect;
  const saved = records.find((record) => record.aspect === aspect);
  const { draft, field, isChanged, clashes, discard } = useFields(
    `record/${media}/${aspect}`,
    {
      ...{ subject: saved?.subject ?? '', value: saved?.value ?? '', after: saved?.after ?? '', type: saved?.type },
    },
    dataset,
  );
  /** The other aspects' records are read afresh, as an undo may come after they have been changed. */
  const write = async (...changed: AspectRecord[]) => {
    const others = (await call('make.medium', { dataset, media })).records.filter((record) => record.aspect !== aspect);
    await call('make.records', { dataset, media, records: [...others, ...changed] });
  };
  const save = () =>
    saveThen(
      write({ ...draft, aspect, subject: orNothing(draft.subject) ?? 'entire video', after: orNothing(draft.after) }),
      discard,
    );
  const remove = async (record: AspectRecord) => {
    setChosen(aspect);
    await saveThen(write(), discard);
    toast(`Removed the ${aspect} record.`, { undo: () => write(record) });
  };
  const choices = ASPECTS.map((value) => ({
    value,
    label: records.some((record) => record.aspect === value) ? `${value} ✓` : value,
  }));
  const more = (
    <>
      <ModelStep
        {...props}
        step="records"
        title="Draft records"
        about="The model sees 16 frames of each video that has no record."
        aspects={ASPECTS}
      />
      <span className="grow" />
      <IconButton
        icon={FileUp}
        label="Import meta_info.json"
        onClick={() => importNotes('Choose meta_info.json', dataset)}
      />
      {saved && <IconButton icon={Trash2} label="Remove this record" onClick={() => remove(saved)} />}
    </>
  );
  return (
    <Form
      label="Record"
      action="Save"
      ready={(isChanged || recordsBy !== null) && draft.value.trim() !== ''}
      onSubmit={save}
      more={more}
    >
      <Clashes clashes={clashes} discard={discard} />
      <div className="fields">
        <SelectField label="Aspect" choices={choices} value={aspect} onChange={setChosen} />
        {aspect !== 'order' && (
          <SelectField label="Fine type" none="None" choices={FINE_TYPES[aspect]} {...field('type')} />
        )}
      </div>
      <TextField label="Subject" placeholder="entire video" {...field('subject')} />
      <TextField label={aspect === 'order' ? 'First event' : 'What it does'} {...field('value')} />
      {aspect === 'order' && (
        <TextField label="Second event" placeholder="None if they happen at once" {...field('after')} />
      )}
    </Form>
  );
}

export function RecordsPanel(props: PanelProps) {
  const { dataset, medium } = props;
  const choices = medium.items.filter(({ task }) => task === 'multi-choice').length;
  const here = (items: number) => items > 0 && <span className="count">{items} here</span>;
  const review = (
    <a className="button quiet" href={href('curate', dataset, { tab: 'review', state: 'unreviewed' })}>
      Review them
    </a>
  );
  const { name: person } = usePerson();
  const captioning = async () => toast(madeText(await call('make.captioning', { dataset, person })));
  return (
    <>
      <Step
        title="What it shows"
        note={medium.recordsBy && <span className="tag warns">by {medium.recordsBy}, unchecked</span>}
      >
        <RecordForm {...props} />
      </Step>
      <Step title="1. Multi-choice" note={here(choices)}>
        <div className="row">
          <ModelStep
            {...props}
            step="questions"
            title="Write questions"
            about="A model sees each video and its record, and writes about five multi-choice questions."
            seesFrames
            seeded
          />
          {choices > 0 && review}
        </div>
      </Step>
      <Step title="2. Yes/no, matching and captioning" note={here(medium.items.length - choices)}>
        <small>Built on the multi-choice questions that you have accepted.</small>
        <div className="row wrap">
          <ModelStep
            {...props}
            step="formats"
            title="Write the other formats"
            about="A text model writes yes/no questions and captions from the accepted multi-choice questions."
            seeded
            needsReview
          />
          <Button title="Needs no model" onClick={captioning}>
            Captioning only
          </Button>
        </div>
      </Step>
    </>
  );
}
