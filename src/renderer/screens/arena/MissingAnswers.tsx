import type { BattleDetail } from '../../../shared/arena/api';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/states';
import { openStep } from './actions';

/** Says why a battle lacks an answer, and offers to get it. */
export function MissingAnswers({ battle: { id, waiting, answering } }: { battle: BattleDetail }) {
  if (!waiting) return null;
  if (answering?.status === 'running') return <Notice tone="info">The models are answering.</Notice>;
  const get = <Button onClick={() => openStep('finish', [id])}>{answering ? 'Try again…' : 'Get the answers…'}</Button>;
  return (
    <Notice tone={answering ? 'error' : 'info'} action={get}>
      {answering ? `An answer failed: ${answering.error}` : 'An answer is missing, and no model is being asked for it.'}
    </Notice>
  );
}
