// Cuts one or two clips into a conflicting set, with a preview of the real videos.

import { ArrowLeft, Clapperboard, Eye, FolderOpen } from 'lucide-react';
import { useState } from 'react';
import type { Cut, Playable, Recipe } from '../../../../shared/curation/make-api';
import { ASPECTS, type Aspect, setNames } from '../../../../shared/curation/making';
import { count } from '../../../../shared/text';
import { queryClient } from '../../../api/queries';
import { call } from '../../../api/transport';
import { setParams } from '../../../app/route';
import { Player } from '../../../player/Player';
import { Button, IconButton } from '../../../ui/Button';
import { Form } from '../../../ui/Form';
import { NumberField, SelectField, TextField } from '../../../ui/fields';
import { choosePath } from '../../../ui/PathChooser';
import { Rendering, unlessCancelled } from '../../../ui/Rendering';
import { scrolls } from '../../../ui/scrolling';
import { Empty } from '../../../ui/states';
import { toast } from '../../../ui/toasts';
import { PlayheadField } from './parts';
import { movePlayhead, orNothing, useDraft } from './state';

const KINDS: { value: Recipe['kind']; label: string; shows: string; other?: string }[] = [
  { value: 'reverse', label: 'Forwards and backwards', shows: 'Forwards, it is', other: 'Backwards, it is' },
  { value: 'speeds', label: 'Two speeds, stacked', shows: 'It is' },
  { value: 'order', label: 'Two clips, in both orders', shows: 'First clip’s event', other: 'Second clip’s event' },
  { value: 'clip', label: 'One clip, trimmed', shows: 'It is' },
];

/** Members differ only at the end of their names, which a narrow pane would cut off. */
const tailOf = (name: string): string => (name.length > 20 ? `…${name.slice(-19)}` : name);

type Source = Cut & Playable;
type Slot = 'clip' | 'second';

function ClipFields({
  label,
  source,
  onChange,
  onFocus,
}: {
  label: string;
  source?: Source;
  onChange(source: Source): void;
  onFocus(): void;
}) {
  const choose = async () => {
    const path = await choosePath({ title: 'Choose a video', kind: 'file' });
    if (path) onChange({ path, ...(await call('make.open', { path })) });
  };
  const number = (own: Source, name: 'start' | 'end' | 'speed') => ({
    value: own[name] ?? null,
    onChange: (value: number | null) => onChange({ ...own, [name]: value ?? undefined }),
  });
  return (
    <fieldset className="clip-fields" aria-label={label}>
      <div className="row">
        {source ? (
          <Button look="quiet" className="grow" title="Show it in the player" onClick={onFocus}>
            <span className="truncate">{source.name}</span>
          </Button>
        ) : (
          <span className="grow muted">{label}</span>
        )}
        <Button onClick={choose}>Choose {label.toLowerCase()}…</Button>
      </div>
      {source && (
        <div className="fields">
          <PlayheadField label="From" placeholder="0" {...number(source, 'start')} />
          <PlayheadField label="To" placeholder="End" {...number(source, 'end')} />
          <NumberField label="Speed" placeholder="1" min={0.1} step={0.25} {...number(source, 'speed')} />
        </div>
      )}
    </fieldset>
  );
}

export function SetMaker({ dataset, withRecords }: { dataset: string; withRecords: boolean }) {
  const { draft, change, field, discard } = useDraft(`set ${dataset}`, {
    ...{
      kind: 'reverse' as string | undefined,
      factor: null as number | null,
      out: undefined as string | undefined,
      aspect: undefined as string | undefined,
    },
    ...{ id: '', subject: '', shows: '', other: '' },
    ...({} as Partial<Record<Slot, Source>>),
  });
  const [slot, setSlot] = useState<Slot>('clip');
  const [preview, setPreview] = useState<{ of: string; clips: Playable[] }>();
  const { value: kind, shows, other } = KINDS.find(({ value }) => value === draft.kind) as (typeof KINDS)[number];
  const second = kind === 'order' ? draft.second : undefined;
  const recipe: Recipe | undefined =
    draft.clip && (second || kind !== 'order')
      ? { kind, clip: draft.clip, second, factor: draft.factor ?? undefined, id: orNothing(draft.id) }
      : undefined;
  const previewed = preview?.of === JSON.stringify(recipe) ? preview?.clips : undefined;
  const source = (slot === 'second' && second) || draft.clip;
  const hasAspect = kind === 'reverse' || kind === 'clip';

  const showSource = (own: Slot) => {
    setSlot(own);
    setPreview(undefined);
  };
  const clipFields = (own: Slot, label: string) => (
    <ClipFields
      label={label}
      source={draft[own]}
      onFocus={() => showSource(own)}
      onChange={(changed) => {
        change({ [own]: changed });
        showSource(own);
      }}
    />
  );
  const chooseFolder = async () =>
    change({ out: (await choosePath({ title: 'Choose a folder for the videos', kind: 'folder' })) ?? draft.out });
  const showPreview = async () => {
    const clips = recipe && (await unlessCancelled(call('make.preview', { recipe })));
    if (clips) setPreview({ of: JSON.stringify(recipe), clips });
  };
  const save = async () => {
    const story = orNothing(draft.shows) && {
      shows: draft.shows,
      other: orNothing(draft.other),
      subject: orNothing(draft.subject),
      aspect: hasAspect ? (draft.aspect as Aspect | undefined) : undefined,
    };
    const made =
      recipe &&
      (await unlessCancelled(call('make.set', { dataset, recipe, out: draft.out, story: story || undefined })));
    if (!made) return;
    await queryClient.refetchQueries({ queryKey: ['make.about'] });
    discard();
    toast(`Made ${count(made.videos.length, 'video')}.`);
    setParams({ view: undefined, search: undefined, media: made.videos[0]?.name });
  };
  const cutLane = source && [
    {
      name: 'Kept',
      spans: [
        {
          id: 'cut',
          start: source.start ?? 0,
          end: source.end ?? Number.POSITIVE_INFINITY,
          at: source.start ?? 0,
          title: 'The part that is kept',
        },
      ],
    },
  ];
  const more = (
    <>
      <Button icon={Eye} disabled={!recipe} onClick={showPreview}>
        Preview
      </Button>
      <span className="grow" />
      <Button look="quiet" icon={ArrowLeft} onClick={() => setParams({ view: undefined })}>
        Back
      </Button>
    </>
  );
  return (
    <div className="result make">
      <div className="result-media">
        {previewed && (
          <Player clips={previewed.map((own) => ({ ...own, name: tailOf(own.name), kind: 'video', gaze: null }))} />
        )}
        {!previewed && source && (
          <Player
            clips={[{ name: source.name, mediaId: source.mediaId, kind: 'video', gaze: null }]}
            lanes={cutLane}
            onFrame={movePlayhead}
          />
        )}
        {!source && (
          <Empty icon={Clapperboard} title="Choose a clip">
            A conflicting set has the same still content and different motion, so that one frame cannot answer for all
            of its videos.
          </Empty>
        )}
      </div>
      <div className="result-text" ref={scrolls}>
        <Form label="Conflicting set" action="Make the videos" ready={recipe !== undefined} onSubmit={save} more={more}>
          <div className="fields">
            <SelectField label="Set" choices={KINDS} {...field('kind')} />
            {kind === 'speeds' && (
              <NumberField label="Changed speed" placeholder="2" min={0.5} step={0.5} {...field('factor')} />
            )}
          </div>
          {clipFields('clip', 'Clip')}
          {kind === 'order' && clipFields('second', 'Second clip')}
          <div className="with-button">
            <TextField label="Name" placeholder="From the file" {...field('id')} />
            <IconButton icon={FolderOpen} label="Choose where to write them" onClick={chooseFolder} />
          </div>
          {recipe && (
            <small>
              {setNames(recipe).join(', ')}, in {draft.out ?? 'the workspace'}
            </small>
          )}
          {withRecords && kind !== 'order' && (
            <div className="fields">
              <TextField label="Subject" placeholder="ball" {...field('subject')} />
              {hasAspect && (
                <SelectField
                  label="Aspect"
                  choices={ASPECTS}
                  {...field('aspect')}
                  value={draft.aspect ?? (kind === 'clip' ? 'action' : 'direction')}
                />
              )}
            </div>
          )}
          {withRecords && (
            <div className="fields">
              <TextField label={shows} placeholder="Optional" {...field('shows')} />
              {other && <TextField label={other} {...field('other')} />}
            </div>
          )}
        </Form>
        <Rendering />
      </div>
    </div>
  );
}
