import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { arrowsMove } from '../ui/arrows';
import type { Lockstep } from './lockstep';

/** A stretch of the clock's reference video, or a moment if it has a `mark`. Choosing it shows its `at`. */
export interface Span {
  id: string;
  start: number;
  end: number;
  at: number;
  title: string;
  /** Written on the stretch, where there is room. */
  label?: string;
  tone?: string;
  mark?: ReactNode;
  current?: boolean;
  onChoose?(): void;
}

export interface Lane {
  name: string;
  spans: Span[];
}

function Playhead({ clock }: { clock: Lockstep }) {
  const time = useStore(clock.state, (state) => state.time);
  return <i className="playhead" style={{ left: `${(100 * time) / clock.leader.length}%` }} />;
}

/** Rows of spans under the player, on the same time axis. */
export function Lanes({ clock, lanes }: { clock: Lockstep; lanes: Lane[] }) {
  const [{ origin }, { length }] = [clock.reference, clock.leader];
  const percentAt = (time: number) => 100 * Math.min(1, Math.max(0, (time - origin) / length));
  const choose = (span: Span) => {
    clock.showTime(span.at);
    span.onChoose?.();
  };
  return (
    <div className="lanes">
      {lanes.map(({ name, spans }) => (
        <section key={name} aria-label={name} data-arrows onKeyDown={arrowsMove('across')}>
          <small className="truncate" title={name}>
            {name}
          </small>
          <div className="lane">
            {spans
              .toSorted((a, b) => a.at - b.at)
              .map((span, index) => (
                <button
                  key={span.id}
                  type="button"
                  className={span.mark ? 'point' : `span ${span.tone ?? ''}`}
                  title={span.title}
                  aria-label={span.title}
                  aria-current={span.current}
                  tabIndex={index === 0 ? 0 : -1}
                  style={{
                    left: `${percentAt(span.start)}%`,
                    width: span.mark ? undefined : `${percentAt(span.end) - percentAt(span.start)}%`,
                    // Where stretches overlap, the longest lie underneath.
                    zIndex: Math.round(100 - percentAt(span.end) + percentAt(span.start)),
                  }}
                  onClick={() => choose(span)}
                >
                  {span.mark}
                  {span.label && <span className="span-label">{span.label}</span>}
                </button>
              ))}
            <Playhead clock={clock} />
          </div>
        </section>
      ))}
    </div>
  );
}
