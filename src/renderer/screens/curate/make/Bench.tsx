// One video or picture, beside the panels that make questions from it.

import { type ReactNode, type RefObject, useCallback, useRef } from 'react';
import { type Box, cornersOf } from '../../../../shared/geometry';
import type { GazeSource } from '../../../../shared/requests';
import { isActive } from '../../../../shared/runs';
import { clip } from '../../../../shared/text';
import { useApi } from '../../../api/queries';
import { setParams, useRoute } from '../../../app/route';
import type { Lane } from '../../../player/Lanes';
import { PictureViewer } from '../../../player/PictureViewer';
import { Player, type PlayerHandle } from '../../../player/Player';
import { useDraft } from '../../../ui/drafts';
import { Segments } from '../../../ui/Segments';
import { scrolls } from '../../../ui/scrolling';
import { WorkTable } from '../../work/WorkTable';
import { ItemPanel } from './ItemPanel';
import { questionLanes } from './lanes';
import { movePlayhead, type PanelProps, playhead } from './state';
import type { BenchProps } from './views';

function Work({ dataset }: { dataset: string }) {
  const work = useApi('work.list', { kind: 'making', name: dataset }).data ?? [];
  const shown = work.filter(({ status, done, total }, index) => index === 0 || isActive(status) || done < total);
  return <WorkTable strip work={shown} />;
}

export const useKept = <T,>(what: string, { dataset, medium }: PanelProps) =>
  useDraft<T | undefined>(`make/${what}/${medium.name}`, undefined, dataset);

/** `source` is gaze that is being tried, in place of the saved one. */
export const useTrack = ({ medium }: PanelProps, source: GazeSource | undefined) =>
  useApi('gaze.track', { media: medium.id, source }, { keep: true, enabled: medium.kind === 'video' });

/** The one that is open. That named `type` holds the form for a typed question. */
export function usePanel(panels: Record<string, string> = { type: '' }): string | undefined {
  const wanted = useRoute((route) => route.params.panel);
  return Object.keys(panels).find((name) => name === wanted) ?? Object.keys(panels)[0];
}

interface Props extends BenchProps {
  /** Their titles, by name. `children` are the content of the open one. */
  panels?: Record<string, string>;
  children?: ReactNode;
  onPanel?(name: string): void;
  player?: RefObject<PlayerHandle | null>;
  lanes?: Lane[];
  gaze?: GazeSource;
  /** The time to show first. */
  startAt?: number;
}

export function Bench({ panels, children, onPanel, player: given, lanes: more = [], gaze, startAt, ...props }: Props) {
  const { dataset, medium } = props;
  const panel = usePanel(panels);
  const fallback = useRef<PlayerHandle>(null);
  const player = given ?? fallback;
  const [box, setBox] = useKept<Box>('box', props);
  // A question that was left half typed is still about the moment at which it was begun.
  const [askedAt, setAskedAt] = useKept<number>('asked-at', props);
  const resumeAt = useRef(startAt ?? askedAt);
  const onFrame = useCallback(
    (time: number) => {
      const wanted = resumeAt.current;
      resumeAt.current = undefined;
      movePlayhead(wanted ?? time);
      if (wanted) player.current?.showTime(wanted);
    },
    [player],
  );
  const track = useTrack(props, gaze);
  const showPanel = onPanel ?? ((name: string) => setParams({ panel: name }));
  const lanes = [...more, ...questionLanes(props)];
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
        {children}
        {panel === 'type' && (
          <ItemPanel
            {...props}
            box={box}
            onBox={setBox}
            onTyping={() => {
              player.current?.showTime(playhead());
              setAskedAt(playhead());
            }}
            onAdded={() => setAskedAt(undefined)}
          />
        )}
      </div>
    </div>
  );
}
