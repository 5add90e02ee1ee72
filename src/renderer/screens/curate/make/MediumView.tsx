// One video or picture, beside the panels that make questions from it.
import { useRef, useState } from 'react';
import type { MediumDetail } from '../../../../shared/curation/make-api';
import { type Format, GAZE_TASKS, type GazeTask } from '../../../../shared/curation/making';
import { type Box, cornersOf } from '../../../../shared/geometry';
import type { GazeSource } from '../../../../shared/requests';
import { isActive } from '../../../../shared/runs';
import { clip } from '../../../../shared/text';
import { useApi } from '../../../api/queries';
import { call } from '../../../api/transport';
import { go, setParams, useRoute } from '../../../app/route';
import type { Lane, Span } from '../../../player/Lanes';
import { PictureViewer } from '../../../player/PictureViewer';
import { Player, type PlayerHandle } from '../../../player/Player';
import { Button } from '../../../ui/Button';
import { Loaded } from '../../../ui/states';
import { WorkTable } from '../../arena/WorkTable';
import { ActionsPanel } from './ActionsPanel';
import { EpisodePanel } from './EpisodePanel';
import { FixationsPanel } from './FixationsPanel';
import { GeneratePanel } from './GeneratePanel';
import { ItemPanel } from './ItemPanel';
import { movePlayhead, type PanelProps, playhead } from './state';
import { TempCompassPanel } from './TempCompassPanel';

const PANELS: Partial<Record<Format, Record<string, string>>> = {
  tempcompass: { steps: 'Records and steps', type: 'Type a question' },
  streamgaze: { gaze: 'Gaze', objects: 'Objects', actions: 'Actions', generate: 'Generate', type: 'Type' },
};

function gazeLanes(
  { fixations, episodes, actions }: MediumDetail,
  chosen: number | undefined,
  choose: (id: number) => void,
): Lane[] {
  const span = ({ start, end }: { start: number; end: number }, what: string): Span => ({
    ...{ id: `${start} ${end} ${what}`, start, end, at: start },
    title: `${what}, ${start.toFixed(1)} to ${end.toFixed(1)} s`,
  });
  return [
    {
      name: 'Fixations',
      spans: fixations.map((own) => ({
        ...span(own, own.dropped ? `Dropped (${own.dropped})` : 'Fixation'),
        tone: own.dropped && 'failed',
      })),
    },
    {
      name: 'Episodes',
      spans: episodes.map((own) => ({
        ...span(own, own.main?.name ?? 'No objects yet'),
        ...{
          label: `${own.checked ? '✓ ' : ''}${own.main?.name ?? ''}`,
          tone: own.checked ? 'correct' : undefined,
          current: own.id === chosen,
          onChoose: () => choose(own.id),
        },
      })),
    },
    {
      name: 'Actions',
      spans: actions.map((own) => ({
        ...span(own, own.text),
        label: own.text,
        onChoose: () => setParams({ panel: 'actions' }),
      })),
    },
  ];
}

function questionLanes(dataset: string, { items }: MediumDetail): Lane[] {
  const spans = items.flatMap(({ id, task, question, media: { end } }): Span[] =>
    end === undefined
      ? []
      : [
          {
            id,
            start: end,
            end,
            at: end,
            title: `${GAZE_TASKS[task as GazeTask] ?? 'Question'}: ${question}`,
            onChoose: () => go('curate', dataset, { tab: 'review', item: id }),
          },
        ],
  );
  return spans.length ? [{ name: 'Questions', spans }] : [];
}

function Work({ dataset }: { dataset: string }) {
  const work = useApi('make.work', { dataset }).data ?? [];
  const shown = work.filter(({ status, done, total }, index) => index === 0 || isActive(status) || done < total);
  return <WorkTable work={shown} onControl={(run, action) => call('make.control', { run, action })} />;
}

function Bench({ format, ...props }: PanelProps & { format: Format }) {
  const { dataset, medium } = props;
  const panels = PANELS[format];
  const wanted = useRoute((route) => route.params.panel);
  const names = Object.keys(panels ?? { type: '' });
  const panel = names.find((name) => name === wanted) ?? names[0];
  const player = useRef<PlayerHandle>(null);
  const [box, setBox] = useState<Box>();
  const [episode, setEpisode] = useState<number>();
  const [gazeDraft, setGazeDraft] = useState<GazeSource>();
  const track = useApi(
    'gaze.track',
    { media: medium.id, source: gazeDraft },
    { keep: true, enabled: medium.kind === 'video' },
  );
  const chosen = medium.episodes.find(({ id }) => id === episode) ?? medium.episodes[0];
  const showEpisode = (id: number) => {
    setEpisode(id);
    setParams({ panel: 'objects' });
  };
  const showTime = (time: number) => player.current?.showTime(time);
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
            onFrame={movePlayhead}
          />
        )}
        {panels && <Work dataset={dataset} />}
      </div>
      <div className="result-text">
        {panels && (
          <nav className="segments" aria-label="Panels">
            {Object.entries(panels).map(([name, label]) => (
              <Button key={name} look="quiet" aria-pressed={name === panel} onClick={() => setParams({ panel: name })}>
                {label}
              </Button>
            ))}
          </nav>
        )}
        {panel === 'steps' && <TempCompassPanel {...props} />}
        {panel === 'gaze' && <FixationsPanel {...props} track={track} draft={gazeDraft} onDraft={setGazeDraft} />}
        {panel === 'objects' && <EpisodePanel {...props} episode={chosen} onChoose={setEpisode} showTime={showTime} />}
        {panel === 'actions' && <ActionsPanel {...props} showTime={showTime} />}
        {panel === 'generate' && <GeneratePanel {...props} />}
        {panel === 'type' && (
          <ItemPanel
            {...props}
            format={format}
            box={box}
            onAdded={() => setBox(undefined)}
            onTyping={() => showTime(playhead())}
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
