// The one player: a video or a picture, or several side by side on one clock.

import { useQueries } from '@tanstack/react-query';
import { LoaderCircle, VideoOff } from 'lucide-react';
import { type ReactNode, type Ref, useCallback, useEffect, useImperativeHandle, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import type { Cue } from '../../shared/arena/types';
import type { VideoFacts } from '../../shared/datasets';
import type { GazeTrack } from '../../shared/gaze';
import { type Box, cornersOf, type Size } from '../../shared/geometry';
import type { Ring } from '../../shared/requests';
import { apiQuery, useProgress } from '../api/queries';
import { readAddress } from '../api/transport';
import { Name } from '../ui/Name';
import { useAnimated } from './animated';
import { GazeLayer } from './GazeLayer';
import { type Lane, Lanes } from './Lanes';
import { Lockstep, type Track } from './lockstep';
import { type Outline, PictureViewer, Shape } from './PictureViewer';
import { Transport, usePlayback } from './Transport';
import './player.css';

export interface Clip {
  name: string;
  mediaId: number;
  kind: 'video' | 'image';
  start?: number;
  end?: number;
  subtitles?: Cue[];
  /** In place of the gaze that is saved for the video; null for none. */
  gaze?: GazeTrack | null;
  ring?: Ring;
  /** In a picture: where the answer is. */
  target?: Box;
  /** What `target` is called. */
  targetName?: string;
  outlines?: Outline[];
  /** Makes a drag on a picture draw a box. */
  onDraw?(box: Box): void;
  /** Goes before its name. */
  label?: string;
  isReference?: Track['isReference'];
}

export const videoAddress = (mediaId: number, { fingerprint }: VideoFacts): string =>
  readAddress(`/media/video/${mediaId}?${fingerprint}`);

export interface PlayerHandle {
  /** Pauses on the frame at this time of the reference video, or of the clip at that index. */
  showTime(seconds: number, clip?: number): void;
  /** The time of the reference video's frame that is on screen. */
  time(): number;
}

function Placeholder({ icon, children }: { icon: ReactNode; children: ReactNode }) {
  return (
    <div className="placeholder">
      {icon}
      <p>{children}</p>
    </div>
  );
}

const broken = (message: string) => <Placeholder icon={<VideoOff size={24} />}>{message}</Placeholder>;

function Preparing({ mediaId }: { mediaId: number }) {
  const share = useProgress((progress) => progress[`convert:${mediaId}`]);
  return (
    <Placeholder icon={<LoaderCircle size={22} className="spin" />}>
      {share !== undefined && `Making a playable copy: ${Math.round(100 * share)}%`}
    </Placeholder>
  );
}

/** Drawn over every frame of a video. */
function Boxes({ clip: { target, targetName = 'target', outlines = [] }, size }: { clip: Clip; size: Size }) {
  const zoom = 640 / size.width;
  return (
    <svg className="gaze-layer" viewBox={`0 0 ${size.width} ${size.height}`} role="img" aria-label="Boxes">
      {outlines.map((outline) => (
        <Shape key={outline.label} {...outline} zoom={zoom} />
      ))}
      {target && <Shape corners={cornersOf(target)} label={targetName} look="target" zoom={zoom} />}
    </svg>
  );
}

function Video({ clip, facts, clock, lane }: { clip: Clip; facts: VideoFacts; clock: Lockstep; lane: number }) {
  const frame = useStore(clock.state, ({ time }) => clock.lanes[lane]?.frameAt(time) ?? 0);
  const muted = usePlayback((playback) => playback.muted) || clock.lanes[lane] !== clock.leader;
  const [error, setError] = useState<string>();
  const { gaze, trail } = usePlayback();
  const attach = useCallback((element: HTMLVideoElement | null) => clock.attach(lane, element), [clock, lane]);
  const now = facts.times[frame] ?? 0;
  const lines = clip.subtitles?.filter(({ start, end }) => start <= now && now < (end ?? facts.duration)) ?? [];
  if (error) return broken(`${clip.name} cannot be played (${error}). Convert it to H.264 and relink it.`);
  return (
    <>
      <video
        ref={attach}
        src={videoAddress(clip.mediaId, facts)}
        aria-label={clip.name}
        muted={muted}
        playsInline
        preload="auto"
        onClick={() => clock.toggle()}
        onError={({ currentTarget }) => setError(currentTarget.error?.message || 'no reason given')}
      />
      <span
        className="pane-tag frame-count mono"
        title={facts.converted ? `Playing an H.264 copy of this ${facts.codec} file` : facts.codec}
      >
        {frame + 1} / {facts.times.length}
      </span>
      {gaze && clip.gaze && (
        <GazeLayer track={clip.gaze} size={facts} clock={clock} lane={lane} ring={clip.ring ?? {}} trail={trail} />
      )}
      {(clip.target || clip.outlines) && <Boxes clip={clip} size={facts} />}
      {lines.length > 0 && <p className="subtitle">{lines.map(({ text }) => text).join('\n')}</p>}
      {facts.warnings[0] && <span className="pane-tag pane-warning">{facts.warnings[0]}</span>}
    </>
  );
}

export function Player({
  clips: given,
  markers,
  lanes,
  onFrame,
  ref,
}: {
  clips: Clip[];
  markers?: number[];
  lanes?: Lane[];
  /** Told the time of the reference video's frame, whenever it may have changed. */
  onFrame?(seconds: number): void;
  ref?: Ref<PlayerHandle>;
}) {
  const clips = useAnimated(given);
  const queries = useQueries({
    queries: clips.map((clip) => ({
      ...apiQuery('media.video', { id: clip.mediaId }),
      enabled: clip.kind === 'video',
    })),
  });
  const saved = useQueries({
    queries: clips.map((clip) => ({
      ...apiQuery('gaze.track', { media: clip.mediaId }),
      enabled: clip.kind === 'video' && clip.gaze === undefined,
    })),
  });
  const gazes = clips.map((clip, index) => (clip.gaze === undefined ? saved[index]?.data : clip.gaze));
  const facts = queries.map((query) => (query.error ? undefined : query.data));
  const settled = queries.every((query) => !query.isLoading);
  const tracks = clips.flatMap(({ start, end, isReference }, index): Track[] =>
    facts[index] && settled ? [{ ...facts[index], start, end, isReference }] : [],
  );
  const identity = JSON.stringify([
    settled,
    clips.map(({ start, end }, index) => [facts[index]?.fingerprint, start, end]),
  ]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `identity` stands for the tracks, which are new objects on every render.
  const clock = useMemo(() => (tracks.length ? new Lockstep(tracks, usePlayback.getState()) : undefined), [identity]);
  useEffect(() => () => clock?.stop(), [clock]);
  useEffect(() => {
    if (!clock || !onFrame) return;
    const tell = () => onFrame(clock.frameTime());
    tell();
    return clock.state.subscribe(tell);
  }, [clock, onFrame]);
  const laneOf = (index: number) => facts.slice(0, index).filter(Boolean).length;
  useImperativeHandle(ref, () => ({
    showTime: (seconds, clip) => clock?.showTime(seconds, clip === undefined ? undefined : clock.lanes[laneOf(clip)]),
    time: () => clock?.frameTime() ?? 0,
  }));

  const content = (clip: Clip, index: number) => {
    const video = facts[index];
    const error = queries[index]?.error;
    if (clip.kind === 'image') return <PictureViewer {...clip} />;
    if (error) return broken(error.message);
    return video && clock ? (
      <Video clip={{ ...clip, gaze: gazes[index] }} facts={video} clock={clock} lane={laneOf(index)} />
    ) : (
      <Preparing mediaId={clip.mediaId} />
    );
  };
  return (
    <section className="player" aria-label="Player">
      <div className={`stage ${clips.length > 4 ? 'two-rows' : ''}`}>
        {clips.map((clip, index) => (
          <div className="pane" key={`${clip.mediaId} ${clip.name} ${clip.label}`}>
            {content(clip, index)}
            <span className="pane-tag">
              <Name>{clip.label ? `${clip.label} · ${clip.name}` : clip.name}</Name>
            </span>
          </div>
        ))}
      </div>
      {clock && <Transport clock={clock} markers={markers} hasGaze={gazes.some(Boolean)} />}
      {clock && lanes && <Lanes clock={clock} lanes={lanes} />}
    </section>
  );
}
