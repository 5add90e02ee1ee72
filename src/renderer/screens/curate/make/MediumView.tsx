// One video or picture, beside the panels that make questions from it.

import { useCallback, useRef } from 'react';
import type { Format } from '../../../../shared/curation/making';
import { type Box, cornersOf } from '../../../../shared/geometry';
import type { GazeSource } from '../../../../shared/requests';
import { isActive } from '../../../../shared/runs';
import { clip } from '../../../../shared/text';
import { useApi } from '../../../api/queries';
import { setParams, useRoute } from '../../../app/route';
import { PictureViewer } from '../../../player/PictureViewer';
import { Player, type PlayerHandle } from '../../../player/Player';
import { Button } from '../../../ui/Button';
import { useDraft } from '../../../ui/drafts';
import { Segments } from '../../../ui/Segments';
import { scrolls } from '../../../ui/scrolling';
import { Loaded, Notice } from '../../../ui/states';
import { WorkTable } from '../../work/WorkTable';
import { ActionsPanel } from './ActionsPanel';
import { EpisodePanel } from './EpisodePanel';
import { FixationsPanel } from './FixationsPanel';
import { GeneratePanel } from './GeneratePanel';
import { ItemPanel } from './ItemPanel';
import { gazeLanes, questionLanes } from './lanes';
import { movePlayhead, type PanelProps, playhead } from './state';
import { TempCompassPanel } from './TempCompassPanel';

const PANELS: Partial<Record<Format, Record<string, string>>> = {
  tempcompass: { steps: 'Records and steps', type: 'Type a question' },
  streamgaze: { gaze: 'Gaze', objects: 'Objects', actions: 'Actions', generate: 'Generate', type: 'Type' },
};

function Work({ dataset }: { dataset: string }) {
  const work = useApi('work.list', { kind: 'making', name: dataset }).data ?? [];
  const shown = work.filter(({ status, done, total }, index) => index === 0 || isActive(status) || done < total);
  return <WorkTable strip work={shown} />;
}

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

const useKept = <T,>(what: string, { dataset, medium }: PanelProps) =>
  useDraft<T | undefined>(`make/${what}/${medium.name}`, undefined, dataset);

function Bench({ format, ...props }: PanelProps & { format: Format }) {
  const { dataset, medium } = props;
  const panels = PANELS[format];
  const wanted = useRoute((route) => route.params.panel);
  const names = Object.keys(panels ?? { type: '' });
  const panel = names.find((name) => name === wanted) ?? names[0];
  const player = useRef<PlayerHandle>(null);
  const [box, setBox] = useKept<Box>('box', props);
  const [episode, setEpisode] = useKept<number>('open-episode', props);
  const [gazeDraft, setGazeDraft] = useKept<GazeSource>('gaze', props);
  const chosen = medium.episodes.find(({ id }) => id === episode) ?? medium.episodes[0];
  // A form that was left half typed is still about its moment: the episode, or the playhead when the question was begun.
  const [askedAt, setAskedAt] = useKept<number>('asked-at', props);
  const resumeAt = useRef(panel === 'objects' && chosen ? (chosen.start + chosen.end) / 2 : askedAt);
  const onFrame = useCallback((time: number) => {
    const wanted = resumeAt.current;
    resumeAt.current = undefined;
    movePlayhead(wanted ?? time);
    if (wanted) player.current?.showTime(wanted);
  }, []);
  const track = useApi(
    'gaze.track',
    { media: medium.id, source: gazeDraft },
    { keep: true, enabled: medium.kind === 'video' },
  );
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
  const lanes = [
    ...(format === 'streamgaze' ? gazeLanes(medium, chosen?.id, showEpisode) : []),
    ...questionLanes(dataset, medium),
  ];
  const outlines = medium.items.flatMap(({ target, question }, index) =>
    target ? { corners: cornersOf(target), label: `${index + 1}. ${clip(question, 28)}`, look: 'step' as const } : [],
  );
  return (
    <div className="result">
      <div className="result-media">
        {medium.kind === 'image' ? (
          <PictureViewer mediaId={medium.id} name={medium.name} target={box} outlines={outlines} onDraw={setBox} />
        ) : (
          <Player
            ref={player}
            clips={[
              { name: medium.name, mediaId: medium.id, kind: 'video', gaze: (!track.error && track.data) || null },
            ]}
            lanes={lanes.length ? lanes : undefined}
            onFrame={onFrame}
          />
        )}
        {panels && <Work dataset={dataset} />}
      </div>
      <div className="result-text" ref={scrolls}>
        {panels && <Segments label="Panels" views={panels} current={panel} onChange={showPanel} />}
        {panel === 'steps' && <TempCompassPanel {...props} />}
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
        {panel === 'type' && (
          <ItemPanel
            {...props}
            format={format}
            box={box}
            onBox={setBox}
            onTyping={() => {
              showTime(playhead());
              setAskedAt(playhead());
            }}
            onAdded={() => setAskedAt(undefined)}
          />
        )}
      </div>
    </div>
  );
}

export function MediumView({ dataset, format, media }: { dataset: string; format: Format; media: string }) {
  return (
    <Loaded query={useApi('make.medium', { dataset, media })}>
      {(medium) => <Bench dataset={dataset} format={format} medium={medium} />}
    </Loaded>
  );
}
