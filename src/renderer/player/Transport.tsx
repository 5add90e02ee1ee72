import { Eye, Pause, Play, Repeat, Spline, StepBack, StepForward, Volume2, VolumeX } from 'lucide-react';
import { useEffect } from 'react';
import { create, useStore } from 'zustand';
import { IconButton } from '../ui/Button';
import { Select } from '../ui/fields';
import { useShortcuts } from '../ui/keys';
import type { Lockstep } from './lockstep';

const SPEEDS = [0.25, 0.5, 1, 1.5, 2, 4];

/** These carry over from one video to the next. */
export const usePlayback = create(() => ({ speed: 1, loop: true, muted: true, gaze: true, trail: false }));

export function timecode(seconds: number): string {
  const millis = Math.round(seconds * 1000);
  return `${Math.floor(millis / 60_000)}:${((millis % 60_000) / 1000).toFixed(3).padStart(6, '0')}`;
}

/** `markers` are times in the clock's reference video. */
export function Transport({ clock, markers = [], hasGaze }: { clock: Lockstep; markers?: number[]; hasGaze: boolean }) {
  const { time, playing } = useStore(clock.state);
  const { speed, loop, muted, gaze, trail } = usePlayback();
  const { leader, reference } = clock;
  const span = leader.startOf(leader.last) - leader.origin || 1;
  useEffect(() => clock.state.setState({ speed, loop }), [clock, speed, loop]);
  const changeSpeed = (by: number) => usePlayback.setState({ speed: SPEEDS[SPEEDS.indexOf(speed) + by] ?? speed });
  const toggleLoop = () => usePlayback.setState({ loop: !loop });
  const toggleSound = () => usePlayback.setState({ muted: !muted });
  const toggleGaze = () => usePlayback.setState({ gaze: !gaze });
  const toggleTrail = () => usePlayback.setState({ trail: !trail });
  const gazeKeys = [
    { keys: ['g'], does: 'Show the gaze', run: toggleGaze },
    { keys: ['t'], does: 'Show its trail', run: toggleTrail },
  ];
  useShortcuts('Gaze', hasGaze ? gazeKeys : []);
  useShortcuts('Player', [
    { keys: [' '], does: 'Play or pause', run: () => clock.toggle() },
    {
      keys: ['ArrowLeft', 'ArrowRight'],
      does: 'Step one frame',
      run: ({ key }) => clock.step(key === 'ArrowLeft' ? -1 : 1),
    },
    {
      keys: ['Shift+ArrowLeft', 'Shift+ArrowRight'],
      does: 'Jump one second',
      run: ({ key }) => clock.seek(time + (key === 'ArrowLeft' ? -1 : 1)),
    },
    {
      keys: ['Home', 'End'],
      does: 'First or last frame',
      run: ({ key }) => clock.pauseAt(key === 'Home' ? 0 : leader.length),
    },
    { keys: ['[', ']'], does: 'Slower or faster', run: ({ key }) => changeSpeed(key === '[' ? -1 : 1) },
    { keys: ['l'], does: 'Loop', run: toggleLoop },
    { keys: ['m'], does: 'Sound', run: toggleSound },
  ]);
  return (
    <div className="transport">
      <IconButton icon={StepBack} label="Previous frame" shortcut="←" onClick={() => clock.step(-1)} />
      <IconButton
        icon={playing ? Pause : Play}
        label={playing ? 'Pause video' : 'Play video'}
        shortcut="Space"
        onClick={() => clock.toggle()}
      />
      <IconButton icon={StepForward} label="Next frame" shortcut="→" onClick={() => clock.step(1)} />
      <span className="mono">{timecode(reference.origin + time)}</span>
      <div className="timeline">
        <div className="markers">
          {markers
            .filter((marker) => marker - reference.origin <= span)
            .map((marker) => (
              <i key={marker} style={{ left: `${(100 * (marker - reference.origin)) / span}%` }} />
            ))}
        </div>
        <input
          type="range"
          aria-label="Position"
          aria-valuetext={timecode(reference.origin + time)}
          min={0}
          max={span}
          step="any"
          value={Math.min(time, span)}
          onChange={({ target }) => clock.seek(target.valueAsNumber)}
        />
      </div>
      <span className="mono muted">{timecode(reference.origin + leader.length)}</span>
      <Select
        aria-label="Speed"
        value={String(speed)}
        choices={SPEEDS.map((value) => ({ value: String(value), label: `${value}×` }))}
        onChange={(value) => usePlayback.setState({ speed: Number(value) })}
      />
      {hasGaze && <IconButton icon={Eye} label="Show the gaze" shortcut="G" aria-pressed={gaze} onClick={toggleGaze} />}
      {hasGaze && (
        <IconButton icon={Spline} label="Show its trail" shortcut="T" aria-pressed={trail} onClick={toggleTrail} />
      )}
      <IconButton icon={Repeat} label="Loop" shortcut="L" aria-pressed={loop} onClick={toggleLoop} />
      <IconButton
        icon={muted ? VolumeX : Volume2}
        label="Sound"
        shortcut="M"
        aria-pressed={!muted}
        onClick={toggleSound}
      />
    </div>
  );
}
