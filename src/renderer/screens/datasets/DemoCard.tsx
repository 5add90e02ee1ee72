import { Sparkles } from 'lucide-react';
import type { Outputs } from '../../../shared/api';
import { CHECKPOINT_PREFIX, STARTER_MODEL } from '../../../shared/local-models';
import { blankLocalForm } from '../../../shared/models-forms';
import { useProgress } from '../../api/queries';
import { call } from '../../api/transport';
import { go } from '../../app/route';
import { Button } from '../../ui/Button';
import { toast } from '../../ui/toasts';

/** Few enough that a laptop's CPU shows the first answers within seconds. */
const STARTER_RUN = { tasks: ['multi-choice', 'yes_no'], frames: 4, judge: null };

/** The card shows that it is busy until `then` is done too. */
async function withDemo<T>(then: (demo: Outputs['demo.build']) => T | Promise<T>): Promise<T> {
  useProgress.setState({ demo: 0 });
  try {
    return await then(await call('demo.build', {}));
  } finally {
    useProgress.setState({ demo: 1 });
  }
}

function openDemo(screen: 'datasets' | 'arena'): Promise<void> {
  const from = location.hash;
  return withDemo(({ dataset, arena }) => {
    // Someone who has moved on while it was built is left where they are.
    if (location.hash !== from) return toast('The demo is ready.');
    go(screen, screen === 'arena' ? arena : dataset, { tab: screen === 'arena' ? 'judge' : 'sets' });
  });
}

/** Nothing is added to the workspace until the user has agreed to the download. */
async function runStarterModel(): Promise<void> {
  const from = location.hash;
  const { name, checkpoint } = STARTER_MODEL;
  await call('models.setUp', { name: CHECKPOINT_PREFIX + checkpoint });
  if (!(await call('models.list', {})).models.some((model) => model.name === name))
    await call('models.saveLocal', { form: { ...blankLocalForm(), name, checkpoint }, isNew: true });
  const { id } = await withDemo(({ dataset }) => call('runs.start', { ...STARTER_RUN, dataset, model: name }));
  if (location.hash !== from) return toast(`${name} is answering the demo. Find it on the Runs screen.`);
  go('runs', id, { tab: 'results' });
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
      {opens === 'datasets' && <p>A small open model, {STARTER_MODEL.name}, can answer them too, after a download.</p>}
      <div className="row">
        <Button look="primary" busy={share < 1} onClick={() => openDemo(opens)}>
          Open the demo
        </Button>
        {opens === 'datasets' && share === 1 && <Button onClick={runStarterModel}>Try a real model…</Button>}
        {share < 1 && <progress aria-label="Building the demo" value={share} />}
      </div>
    </section>
  );
}
