// Cuts one or two clips into a conflicting set, with a preview of the real videos.

import { ArrowLeft, Clapperboard, Eye, FolderOpen } from 'lucide-react';
import { useState } from 'react';
import type { Input } from '../../../../shared/api';
import type { Playable, Recipe } from '../../../../shared/curation/make-api';
import { setNames } from '../../../../shared/curation/making';
import { count } from '../../../../shared/text';
import { queryClient, useApi } from '../../../api/queries';
import { call } from '../../../api/transport';
import { setParams, useRoute } from '../../../app/route';
import { Player } from '../../../player/Player';
import { Button, IconButton } from '../../../ui/Button';
import { Form } from '../../../ui/Form';
import { NumberField, SelectField, TextField } from '../../../ui/fields';
import { choosePath } from '../../../ui/PathChooser';
import { Rendering, unlessCancelled } from '../../../ui/Rendering';
import { scrolls } from '../../../ui/scrolling';
import { Empty } from '../../../ui/states';
import { toast } from '../../../ui/toasts';
import { ClipFields, type Source } from './ClipFields';
import { movePlayhead, orNothing, useFields } from './state';
import type { MakeViews } from './views';

const KINDS: { value: Recipe['kind']; label: string }[] = [
  { value: 'reverse', label: 'Forwards and backwards' },
  { value: 'speeds', label: 'Two speeds, stacked' },
  { value: 'order', label: 'Two clips, in both orders' },
  { value: 'clip', label: 'One clip, trimmed' },
];

/** Members differ only at the end of their names, which a narrow pane would cut off. */
const tailOf = (name: string): string => (name.length > 20 ? `…${name.slice(-19)}` : name);

type Slot = 'clip' | 'second';

/** The video that was chosen in the list. */
function useListed(dataset: string): Source | undefined {
  const media = useRoute((route) => route.params.media);
  const { data } = useApi('make.medium', { dataset, media: media ?? '' }, { enabled: media !== undefined });
  return data?.kind === 'video' && !data.missing ? { path: data.path, name: data.name, mediaId: data.id } : undefined;
}

/** A set is named after its clip, and numbered if the dataset has that name, as it does once the clip has been added. */
function useFreeName(
  dataset: string,
  clip: Source | undefined,
  namesFor: (id: string) => string[],
): string | undefined {
  const stem = clip && setNames({ kind: 'clip', clip })[0]?.replace(/\.mp4$/, '');
  const { data } = useApi('make.media', { dataset, search: stem, offset: 0, limit: 1000 }, { enabled: Boolean(stem) });
  const taken = new Set(data?.rows.map(({ name }) => name));
  let id = stem;
  for (let number = 2; id && namesFor(id).some((name) => taken.has(name)); number++) id = `${stem}-${number}`;
  return id;
}

export function SetMaker({ dataset, StoryFields }: { dataset: string; StoryFields: MakeViews['Story'] }) {
  const { draft, change, field, discard } = useFields(
    'set',
    {
      ...{
        kind: 'reverse' as string | undefined,
        factor: null as number | null,
        out: undefined as string | undefined,
        aspect: undefined as string | undefined,
      },
      ...{ id: '', subject: '', shows: '', other: '' },
      ...({} as Partial<Record<Slot, Source>>),
    },
    dataset,
  );
  const [slot, setSlot] = useState<Slot>('clip');
  const [preview, setPreview] = useState<{ of: string; clips: Playable[] }>();
  const kind = draft.kind as Recipe['kind'];
  const second = kind === 'order' ? draft.second : undefined;
  const listed = useListed(dataset);
  const clip = draft.clip ?? listed;
  const unnamed =
    clip && (second || kind !== 'order') ? { kind, clip, second, factor: draft.factor ?? undefined } : undefined;
  const freeName = useFreeName(dataset, clip, (id) => (unnamed ? setNames({ ...unnamed, id }) : []));
  const recipe: Recipe | undefined = unnamed && { ...unnamed, id: orNothing(draft.id) ?? freeName };
  const previewed = preview?.of === JSON.stringify(recipe) ? preview?.clips : undefined;
  const source = (slot === 'second' && second) || clip;
  const hasAspect = kind === 'reverse' || kind === 'clip';

  const showSource = (slot: Slot) => {
    setSlot(slot);
    setPreview(undefined);
  };
  const clipFields = (slot: Slot, label: string) => (
    <ClipFields
      label={label}
      source={slot === 'clip' ? clip : draft.second}
      onFocus={() => showSource(slot)}
      onChange={(changed) => {
        change({ [slot]: changed });
        showSource(slot);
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
      aspect: hasAspect ? (draft.aspect as NonNullable<Input<'make.set'>['story']>['aspect']) : undefined,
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
          <Player
            clips={previewed.map((playable) => ({
              ...playable,
              name: tailOf(playable.name),
              kind: 'video',
              gaze: null,
            }))}
          />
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
            <TextField label="Name" placeholder={freeName ?? 'From the file'} {...field('id')} />
            <IconButton icon={FolderOpen} label="Choose where to write them" onClick={chooseFolder} />
          </div>
          {recipe && (
            <small>
              {setNames(recipe).join(', ')}, in {draft.out ?? 'the workspace'}
            </small>
          )}
          {StoryFields && <StoryFields kind={kind} field={field} />}
        </Form>
        <Rendering />
      </div>
    </div>
  );
}
