import { useRef } from 'react';
import type { ResultDetail } from '../../../shared/runs';
import { Player, type PlayerHandle } from '../../player/Player';
import { scrolls } from '../../ui/scrolling';
import { ExchangeText, OutcomeText } from './ResultText';
import { SentFrames } from './SentFrames';
import { TraceView } from './TraceView';

export function ResultView({ result }: { result: ResultDetail }) {
  const { item, mediaId, answer, trace } = result;
  const player = useRef<PlayerHandle>(null);
  if (trace) return <TraceView key={answer.id} result={result} trace={trace} />;
  // The player shows gaze only where it was drawn for the model.
  const overlay = answer.media[0]?.overlay;
  return (
    <div className="result">
      <div className="result-media">
        <Player
          ref={player}
          clips={[
            {
              ...item.media,
              mediaId,
              target: item.evidence?.box,
              ring: overlay?.ring,
              gaze: overlay ? undefined : null,
            },
          ]}
          markers={answer.media[0]?.frames.map((frame) => frame.time)}
        />
        <SentFrames
          key={answer.id}
          call={answer}
          mediaId={mediaId}
          onChoose={(time) => player.current?.showTime(time)}
        />
      </div>
      <div className="result-text" ref={scrolls} key={item.id}>
        <OutcomeText result={result} />
        <ExchangeText result={result} />
      </div>
    </div>
  );
}
