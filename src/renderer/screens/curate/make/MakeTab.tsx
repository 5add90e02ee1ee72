import { Clapperboard, Eye, FilePlus, Trash2, VideoOff } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { FORMATS, type Format } from '../../../../shared/benchmarks/registry';
import type { MakeAbout } from '../../../../shared/curation/make-api';
import { count } from '../../../../shared/text';
import { queryClient, useApi } from '../../../api/queries';
import { call } from '../../../api/transport';
import { setParams, useRoute } from '../../../app/route';
import { viewsOf } from '../../../benchmarks/registry';
import { Button, IconButton } from '../../../ui/Button';
import { usePerson } from '../../../ui/drafts';
import { SearchBox } from '../../../ui/fields';
import { useOnceSeen, useShortcuts } from '../../../ui/keys';
import { Menu } from '../../../ui/Menu';
import { Name } from '../../../ui/Name';
import { type ListHandle, PagedList } from '../../../ui/PagedList';
import { choosePath } from '../../../ui/PathChooser';
import { Empty, Loaded } from '../../../ui/states';
import { attempt, toast } from '../../../ui/toasts';
import { write } from '../actions';
import { AsCurator } from '../NamePrompt';
import { Bench, usePanel } from './Bench';
import { BriefPanel } from './BriefPanel';
import { SetMaker } from './SetMaker';
import type { BenchProps } from './views';
import './make.css';

interface Props {
  dataset: string;
  about: MakeAbout;
}

const takes = ({ mediaKinds }: MakeAbout): string =>
  mediaKinds.map((kind) => (kind === 'image' ? 'pictures' : 'videos')).join(' or ');

/** `next` is the one to show afterwards. */
async function remove(dataset: string, media: string[], next?: string): Promise<void> {
  const { id, summary } = await call('make.remove', { dataset, media, person: usePerson.getState().name });
  // With none selected the first is, which must not be one that has gone.
  if (!next) await queryClient.refetchQueries({ queryKey: ['make.media'], type: 'active' });
  if (useRoute.getState().id === dataset) setParams({ media: next });
  toast(`${summary}. No file was deleted.`, { undo: () => write('curation.undo', { dataset, change: id }) });
}

function Sources({ dataset, about }: Props) {
  const { Sources: MoreSources } = viewsOf(about.format);
  const add = async (kind: 'file' | 'folder') => {
    const path = await choosePath({ title: `Add ${takes(about)}`, kind });
    if (!path) return;
    const { names, added } = await call('make.add', { dataset, paths: [path] });
    if (added.length === 0) toast('The dataset already has that.');
    else
      toast(`Added ${added.length > 1 ? count(added.length, 'file') : added[0]}.`, {
        undo: () => remove(dataset, added),
      });
    setParams({ media: names[0], search: undefined });
  };
  const choices = [
    { label: 'A file…', run: () => add('file') },
    { label: 'A folder…', run: () => add('folder') },
  ];
  return (
    <>
      <Menu label={`Add ${about.mediaKinds.length > 1 ? 'media' : takes(about)}`} icon={FilePlus} choices={choices} />
      {about.sets && (
        <Button icon={Clapperboard} onClick={() => setParams({ view: 'set' })}>
          Make a conflicting set
        </Button>
      )}
      {MoreSources && <MoreSources dataset={dataset} />}
    </>
  );
}

const TABLE_PANELS = { type: 'Type a question', brief: 'Draft from a brief' };

/** Drafts are multiple-choice questions, so they are offered where a table benchmark takes those. */
function PlainBench(props: BenchProps) {
  const {
    dataset,
    medium,
    form: { table },
  } = props;
  const panel = usePanel(TABLE_PANELS);
  if (!table?.kinds.includes('choice')) return <Bench {...props} />;
  return (
    <Bench {...props} panels={TABLE_PANELS}>
      {panel === 'brief' && <BriefPanel dataset={dataset} medium={medium} table={table} />}
    </Bench>
  );
}

function MediumView({ dataset, about: { format, table }, media }: Props & { media: string }) {
  const { Bench: View = PlainBench, form = { table: table ?? undefined } } = viewsOf(format);
  return (
    <Loaded query={useApi('make.medium', { dataset, media })}>
      {(medium) => <View dataset={dataset} medium={medium} form={form} />}
    </Loaded>
  );
}

function Workbench({ dataset, about }: Props) {
  const { media, search } = useRoute((route) => route.params);
  const list = useRef<ListHandle>(null);
  const onceSeen = useOnceSeen(media);
  const removeShown = () => onceSeen(async () => media && remove(dataset, [media], await list.current?.next()));
  useShortcuts('List', [{ keys: ['Delete'], does: 'Remove it from the dataset', run: () => attempt(removeShown) }]);
  return (
    <div className="split narrow make">
      <aside>
        <div className="filters">
          <Sources dataset={dataset} about={about} />
          <div className="row">
            <div className="grow">
              <SearchBox value={search} onChange={(text) => setParams({ search: text })} />
            </div>
            <IconButton
              icon={Trash2}
              label={`Remove ${media ?? 'it'} from the dataset`}
              shortcut="Delete"
              disabled={!media}
              onClick={removeShown}
            />
          </div>
        </div>
        <PagedList
          label="Media"
          method="make.media"
          input={{ dataset, search }}
          rowHeight={36}
          handle={list}
          selection={{ id: media, idOf: ({ name }) => name, onSelect: (name) => setParams({ media: name }) }}
          empty={<Empty title="No such name" />}
        >
          {({ name, gaze, missing, items }) => (
            <>
              <span className="grow">
                <span>
                  <Name>{name.replace(/\.mp4$/, '')}</Name>
                </span>
              </span>
              {gaze && <Eye size={14} className="muted" role="img" aria-label="Has raw gaze" />}
              {missing && <VideoOff size={14} className="muted" role="img" aria-label="File missing" />}
              {items > 0 && (
                <span className="count" title={count(items, 'item')}>
                  {items}
                </span>
              )}
            </>
          )}
        </PagedList>
      </aside>
      <article>{media && <MediumView key={media} dataset={dataset} about={about} media={media} />}</article>
    </div>
  );
}

function Make({ dataset }: { dataset: string }) {
  const view = useRoute((route) => route.params.view);
  // An empty dataset opens here by default, and its first item must not move it on to the review.
  useEffect(() => setParams({ tab: 'make' }), []);
  return (
    <Loaded query={useApi('make.about', { dataset })}>
      {(about) => {
        if (view === 'set') return <SetMaker dataset={dataset} StoryFields={viewsOf(about.format).Story} />;
        if (about.media > 0) return <Workbench dataset={dataset} about={about} />;
        return (
          <Empty
            icon={FilePlus}
            title={`Start with your ${takes(about)}`}
            action={<Sources dataset={dataset} about={about} />}
          >
            {FORMATS[about.format as Format]?.about} Your files stay where they are.
          </Empty>
        );
      }}
    </Loaded>
  );
}

export function MakeTab({ dataset }: { dataset: string }) {
  return <AsCurator title="Who is making questions?">{() => <Make dataset={dataset} />}</AsCurator>;
}
