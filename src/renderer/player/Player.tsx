// The one player: a video or a picture, or several side by side on one clock.

import { useQueries } from '@tanstack/react-query';
import { LoaderCircle, VideoOff } from 'lucide-react';
import { type ReactNode, type Ref, useCallback, useEffect, useImperativeHandle, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import type { Cue } from '../../shared/arena/types';
import type { VideoFacts } from '../../shared/datasets';
import type { GazeTrack } from '../../shared/gaze';
import type { Box } from '../../shared/geometry';
import type { Ring } from '../../shared/requests';
import { apiQuery, useProgress } from '../api/queries';
import { readAddress } from '../api/transport';
import { Name } from '../ui/Name';
import { useAnimated } from './animated';
import { GazeLayer } from './GazeLayer';
import { type Lane, Lanes } from './Lanes';
import { Lockstep, type Track } from './lockstep';
import { PictureViewer } from './PictureViewer';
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
}

export const videoAddress = (mediaId: number, { fingerprint }: VideoFacts): string =>
  readAddress(`/media/video/${mediaId}?${fingerprint}`);

export interface PlayerHandle {
  /** Pauses on the frame at this time of the leading video. */
  showTime(seconds: number): void;
  /** The time of the leading video's frame that is on screen. */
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
  /** Told the time of the leading video's frame, whenever it may have changed. */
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
  const tracks = clips.flatMap(({ start, end }, index): Track[] =>
    facts[index] && settled ? [{ ...facts[index], start, end }] : [],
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
  useImperativeHandle(
    ref,
    () => ({
      showTime: (seconds) => clock?.pauseAt(seconds - clock.leader.origin),
      time: () => clock?.frameTime() ?? 0,
    }),
    [clock],
  );

  const content = (clip: Clip, index: number) => {
    const own = facts[index];
    const error = queries[index]?.error;
    if (clip.kind === 'image') return <PictureViewer mediaId={clip.mediaId} name={clip.name} target={clip.target} />;
    if (error) return broken(error.message);
    return own && clock ? (
      <Video
        clip={{ ...clip, gaze: gazes[index] }}
        facts={own}
        clock={clock}
        lane={facts.slice(0, index).filter(Boolean).length}
      />
    ) : (
      <Preparing mediaId={clip.mediaId} />
    );
  };
  return (
    <section className="player" aria-label="Player">
      <div className="stage">
        {clips.map((clip, index) => (
          <div className="pane" key={`${clip.mediaId} ${clip.name}`}>
            {content(clip, index)}
            <span className="pane-tag">
              <Name>{clip.name}</Name>
            </span>
          </div>
        ))}
      </div>
      {clock && <Transport clock={clock} markers={markers} hasGaze={gazes.some(Boolean)} />}
      {clock && lanes && <Lanes clock={clock} lanes={lanes} />}
    </section>
  );
}
