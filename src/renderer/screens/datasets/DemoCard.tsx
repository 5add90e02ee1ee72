import { Sparkles } from 'lucide-react';
import { useProgress } from '../../api/queries';
import { call } from '../../api/transport';
import { go } from '../../app/route';
import { Button } from '../../ui/Button';
import { toast } from '../../ui/toasts';

async function openDemo(screen: 'datasets' | 'arena'): Promise<void> {
  useProgress.setState({ demo: 0 });
  const from = location.hash;
  try {
    const { dataset, arena } = await call('demo.build', {});
    // Someone who has moved on while it was built is left where they are.
    if (location.hash !== from) return toast('The demo is ready.');
    go(screen, screen === 'arena' ? arena : dataset, { tab: screen === 'arena' ? 'judge' : 'sets' });
  } finally {
    useProgress.setState({ demo: 1 });
  }
}

export function DemoCard({ opens }: { opens: 'datasets' | 'arena' }) {
  const share = useProgress((progress) => progress.demo) ?? 1;
  return (
    <section className="card">
      <Sparkles size={20} />
      <h2>Try the demo</h2>
      <p>
        Short clips with known truth, drawn on this computer and answered by the built-in baselines. It needs no key and
        no network.
      </p>
      <div className="row">
        <Button look="primary" busy={share < 1} onClick={() => openDemo(opens)}>
          Open the demo
        </Button>
        {share < 1 && <progress aria-label="Building the demo" value={share} />}
      </div>
    </section>
  );
}
