// Each dataset's headline over training steps.
import { TrendingUp } from 'lucide-react';
import { useApi } from '../../api/queries';
import { scrolls } from '../../ui/scrolling';
import { Empty, Loaded } from '../../ui/states';
import { CurveCard } from '../experiments/CurveCard';

export function StepsTab() {
  return (
    <Loaded query={useApi('compare.steps', {})}>
      {(curves) =>
        curves.length === 0 ? (
          <Empty icon={TrendingUp} title="No checkpoint has a score yet">
            Give each checkpoint’s run a training step, under “Label and prompts” or with --step.
          </Empty>
        ) : (
          <div className="page" ref={scrolls}>
            <div className="step-curves">
              {curves.map((curve) => {
                const dataset = curve.points[0]?.dataset ?? '';
                return (
                  <CurveCard
                    key={dataset}
                    title={dataset}
                    about="A point opens its run"
                    file={`${dataset}-steps`}
                    curve={curve}
                  />
                );
              })}
            </div>
          </div>
        )
      }
    </Loaded>
  );
}
