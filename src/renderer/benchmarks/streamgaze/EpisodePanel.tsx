// One episode's objects and attribute, as a model wrote them or a person types them.
import { ChevronLeft, ChevronRight, Plus, Trash2 } from 'lucide-react';
import { ATTRIBUTES } from '../../../shared/benchmarks/streamgaze';
import type { Episode, EpisodeFields, Thing } from '../../../shared/benchmarks/streamgaze-schemas';
import { call } from '../../api/transport';
import { ModelStep } from '../../screens/curate/make/ModelStep';
import { Clashes, PlayheadField } from '../../screens/curate/make/parts';
import { linesOf, type PanelProps, playhead, saveThen, useFields } from '../../screens/curate/make/state';
import { IconButton } from '../../ui/Button';
import { Form, LinesField } from '../../ui/Form';
import { SelectField, TextField } from '../../ui/fields';
import { useOnceSeen, useShortcuts } from '../../ui/keys';
import { toast } from '../../ui/toasts';

const NEW_SECONDS = 2.5;
const PER_LINE = 'One a line, as name: description';

const asLines = (things: Thing[]): string =>
  things.map(({ name, caption }) => (caption ? `${name}: ${caption.replaceAll('\n', ' ')}` : name)).join('\n');

function thingsIn(text: string): Thing[] {
  return linesOf(text).map((line) => {
    const [name = '', ...caption] = line.split(': ');
    return { name, caption: caption.join(': ').trim() || undefined };
  });
}

function EpisodeForm({
  dataset,
  medium: { name: media },
  episode,
  onSaved,
}: PanelProps & { episode: Episode; onSaved(): void }) {
  const { id, main, inside, outside, attribute } = episode;
  const { draft, field, isChanged, clashes, discard } = useFields(
    `episode/${media}/${id}/${episode.start}`,
    {
      ...{ start: episode.start as number | null, end: episode.end as number | null },
      ...{ main: asLines(main ? [main] : []), inside: asLines(inside), outside: asLines(outside) },
      ...{
        kind: attribute?.kind as string | undefined,
        right: attribute?.right ?? '',
        wrong: attribute?.wrong.join('; ') ?? '',
      },
    },
    dataset,
  );
  const onceSeen = useOnceSeen(String(id));
  const write = (fields?: EpisodeFields) => call('make.episode', { dataset, media, id, episode: fields });
  const save = async () => {
    const kind = ATTRIBUTES.find((attribute) => attribute === draft.kind);
    const fields = {
      ...{ start: draft.start ?? episode.start, end: draft.end ?? episode.end },
      ...{ main: thingsIn(draft.main)[0], inside: thingsIn(draft.inside), outside: thingsIn(draft.outside) },
      attribute: kind && { kind, right: draft.right, wrong: linesOf(draft.wrong.replaceAll(';', '\n')) },
    };
    await saveThen(write(fields), discard);
    onSaved();
  };
  const remove = async () => {
    await saveThen(write(), discard);
    toast('Removed the episode.', {
      undo: () => call('make.episode', { dataset, media, episode, models: episode.models }),
    });
  };
  const more = (
    <>
      <small className="grow">
        {isChanged
          ? 'Not saved'
          : episode.checked
            ? 'Checked'
            : episode.models && `By ${episode.models.join(', ')}, unchecked`}
      </small>
      <IconButton icon={Trash2} label="Remove this episode" onClick={() => onceSeen(remove)} />
    </>
  );
  return (
    <Form
      label="Episode"
      action="Save and next"
      ready={!draft.kind || draft.right.trim() !== ''}
      onSubmit={async () => onceSeen(save)}
      more={more}
    >
      <Clashes clashes={clashes} discard={discard} />
      <div className="fields">
        <PlayheadField label="Start" {...field('start')} />
        <PlayheadField label="End" {...field('end')} />
      </div>
      <TextField label="Gazed at" {...field('main')} />
      <LinesField label="Others inside the ring" placeholder={PER_LINE} {...field('inside')} />
      <LinesField label="Outside the ring" rows={3} placeholder={PER_LINE} {...field('outside')} />
      <div className="fields">
        <SelectField label="Attribute" none="None" choices={ATTRIBUTES} {...field('kind')} />
        <TextField label="True value" disabled={!draft.kind} {...field('right')} />
      </div>
      {draft.kind && <TextField label="Three false values" placeholder="red; green; white" {...field('wrong')} />}
    </Form>
  );
}

interface Props extends PanelProps {
  episode: Episode | undefined;
  onChoose(id: number): void;
  showTime(seconds: number): void;
}

export function EpisodePanel({ episode, onChoose, showTime, ...props }: Props) {
  const {
    dataset,
    medium: { name: media, episodes },
  } = props;
  const index = episodes.findIndex(({ id }) => id === episode?.id);
  const step = (by: number) => {
    const next = episodes[index + by];
    if (!next) return;
    onChoose(next.id);
    showTime((next.start + next.end) / 2);
  };
  useShortcuts('Episodes', [
    { keys: [',', '.'], does: 'Previous or next episode', run: ({ key }) => step(key === ',' ? -1 : 1) },
  ]);
  const add = async () => {
    const start = playhead();
    const end = Math.min(
      start + NEW_SECONDS,
      episodes.find((episode) => episode.start > start)?.start ?? Number.POSITIVE_INFINITY,
    );
    const { id } = await call('make.episode', { dataset, media, episode: { start, end, inside: [], outside: [] } });
    onChoose(id as number);
  };
  return (
    <>
      <div className="row">
        <ModelStep
          {...props}
          step="objects"
          title="List objects"
          about="For each episode with no main object, the model sees a crop of the ring, and three frames with the ring blacked out."
        />
        <ModelStep
          {...props}
          step="attributes"
          title="Write attributes"
          about="For each main object with no attribute, the model sees a crop of the ring."
        />
      </div>
      <div className="row episode-bar">
        <h2 className="grow">{episode ? `Episode ${index + 1} of ${episodes.length}` : 'No episodes yet'}</h2>
        <IconButton icon={ChevronLeft} label="Previous episode (,)" disabled={index <= 0} onClick={() => step(-1)} />
        <IconButton
          icon={ChevronRight}
          label="Next episode (.)"
          disabled={index + 1 >= episodes.length}
          onClick={() => step(1)}
        />
        <IconButton icon={Plus} label="Add an episode at the playhead" onClick={add} />
      </div>
      {episode ? (
        <EpisodeForm {...props} episode={episode} onSaved={() => step(1)} />
      ) : (
        <p className="muted">
          Find the fixations under Gaze, import the metadata CSV, or add an episode at the playhead.
        </p>
      )}
    </>
  );
}
