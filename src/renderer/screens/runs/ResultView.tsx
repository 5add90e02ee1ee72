import { useRef } from 'react';
import type { ResultDetail } from '../../../shared/runs';
import { sentByMedium } from '../../../shared/sent';
import { gazeAsSent, ItemPlayer } from '../../player/ItemPlayer';
import type { PlayerHandle } from '../../player/Player';
import { scrolls } from '../../ui/scrolling';
import { ExchangeText, OutcomeText } from './ResultText';
import { SentFrames } from './SentFrames';
import { TraceView } from './TraceView';

export function ResultView({ result }: { result: ResultDetail }) {
  const { item, score, answer, trace } = result;
  const player = useRef<PlayerHandle>(null);
  if (trace) return <TraceView key={answer.id} result={result} trace={trace} />;
  const sent = sentByMedium(result);
  const firstVideo = sent.find(({ record }) => record.frames.length > 0);
  return (
    <div className="result">
      <div className="result-media">
        <ItemPlayer
          ref={player}
          shown={result}
          answers={[{ name: 'Prediction', ...score }]}
          adjust={(index) => gazeAsSent(sent.find((medium) => medium.index === index)?.record.overlay)}
          markers={firstVideo?.record.frames.map((frame) => frame.time)}
        />
        <SentFrames
          key={answer.id}
          callId={answer.id}
          sent={sent}
          onChoose={(time, index) => player.current?.showTime(time, index)}
        />
      </div>
      <div className="result-text" ref={scrolls} key={item.id}>
        <OutcomeText result={result} />
        <ExchangeText result={result} />
      </div>
    </div>
  );
}
