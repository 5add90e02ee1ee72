// Making StreamGaze's questions: from gaze to episodes, their objects and actions, and the ten tasks.
import { FileUp } from 'lucide-react';
import { useRef } from 'react';
import { GAZE_TASKS } from '../../../shared/benchmarks/streamgaze';
import type { GazeSource } from '../../../shared/requests';
import { setParams } from '../../app/route';
import type { PlayerHandle } from '../../player/Player';
import { Bench, useKept, usePanel, useTrack } from '../../screens/curate/make/Bench';
import { importNotes } from '../../screens/curate/make/parts';
import { playhead } from '../../screens/curate/make/state';
import type { BenchProps, MakeViews } from '../../screens/curate/make/views';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/states';
import { ActionsPanel } from './ActionsPanel';
import { EpisodePanel } from './EpisodePanel';
import { FixationsPanel } from './FixationsPanel';
import { GeneratePanel } from './GeneratePanel';
import { gazeLanes } from './lanes';
import './streamgaze.css';

const PANELS = { gaze: 'Gaze', objects: 'Objects', actions: 'Actions', generate: 'Generate', type: 'Type' };

/** Says what comes next, and leads to the panel where that is done. */
function Onward({ action, onClick, children }: { action: string; onClick(): void; children: string }) {
  return (
    <Notice tone="info">
      {children}
      <span className="row remedies">
        <Button onClick={onClick}>{action}</Button>
      </span>
    </Notice>
  );
}

function GazeBench(props: BenchProps) {
  const { medium } = props;
  const panel = usePanel(PANELS);
  const player = useRef<PlayerHandle>(null);
  const [episode, setEpisode] = useKept<number>('open-episode', props);
  const [gazeDraft, setGazeDraft] = useKept<GazeSource>('gaze', props);
  const track = useTrack(props, gazeDraft);
  const chosen = medium.episodes.find(({ id }) => id === episode) ?? medium.episodes[0];
  const showEpisode = (id: number) => {
    setEpisode(id);
    setParams({ panel: 'objects' });
  };
  const showTime = (time: number) => player.current?.showTime(time);
  const showPanel = (name: string) => {
    setParams({ panel: name });
    // An episode's objects are judged by its frames.
    const elsewhere = chosen && (playhead() < chosen.start || playhead() > chosen.end);
    if (name === 'objects' && elsewhere) showTime((chosen.start + chosen.end) / 2);
  };
  return (
    <Bench
      {...props}
      panels={PANELS}
      onPanel={showPanel}
      player={player}
      lanes={gazeLanes(medium, chosen?.id, showEpisode)}
      gaze={gazeDraft}
      startAt={panel === 'objects' && chosen ? (chosen.start + chosen.end) / 2 : undefined}
    >
      {panel === 'gaze' && <FixationsPanel {...props} track={track} draft={gazeDraft} onDraft={setGazeDraft} />}
      {panel === 'gaze' && !gazeDraft && chosen && (
        <Onward action="Name the objects" onClick={() => showPanel('objects')}>
          Next, each episode needs its objects.
        </Onward>
      )}
      {panel === 'objects' && <EpisodePanel {...props} episode={chosen} onChoose={setEpisode} showTime={showTime} />}
      {panel === 'actions' && <ActionsPanel {...props} showTime={showTime} />}
      {panel === 'generate' && !medium.episodes.some(({ main }) => main) && (
        <Onward
          action={chosen ? 'Name the objects' : 'Find the episodes'}
          onClick={() => showPanel(chosen ? 'objects' : 'gaze')}
        >
          Questions come from episodes with objects, and this video has none yet.
        </Onward>
      )}
      {panel === 'generate' && <GeneratePanel {...props} />}
    </Bench>
  );
}

export const streamGaze: MakeViews = {
  form: {
    tasks: Object.entries(GAZE_TASKS).map(([value, label]) => ({
      value,
      label,
      kind: value.startsWith('proactive_') ? 'yes-no' : 'choice',
    })),
    firstTask: 'present_object_identification_easy',
    isTimed: true,
  },
  Bench: GazeBench,
  Sources: ({ dataset }) => (
    <Button icon={FileUp} onClick={() => importNotes("Choose StreamGaze's metadata CSV", dataset)}>
      Import metadata…
    </Button>
  ),
};
