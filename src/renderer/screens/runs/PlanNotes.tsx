// What there is to know before a run starts.
import type { RunPlan } from '../../../shared/runs';
import { count, some } from '../../../shared/text';
import { href } from '../../app/route';
import { Notice } from '../../ui/states';

export function PlanNotes({ plan, dataset, judged }: { plan: RunPlan; dataset: string; judged: boolean }) {
  const errors = plan.findings.filter(({ severity }) => severity === 'error');
  return (
    <>
      {plan.missing > 0 && (
        <Notice tone="warning">
          {count(plan.missing, 'item')} will fail for want of media or gaze: {some(plan.missingNames, 3)}.
        </Notice>
      )}
      {plan.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {errors.length > 0 && (
        <Notice tone="warning">
          Some of these items are faulty, such as {errors[0]?.item}: {errors[0]?.message}{' '}
          <a href={href('curate', dataset, { tab: 'validate' })}>See {count(plan.findingCount, 'finding')}</a>
        </Notice>
      )}
      {plan.needJudge > 0 && !judged && (
        <Notice tone="warning">
          Without a judge, {count(plan.needJudge, 'reply', 'replies')} will stay unread. You can add one later without
          asking the model again.
        </Notice>
      )}
      {plan.rejected > 0 && (
        <Notice tone="info">{count(plan.rejected, 'item')} rejected in review will be left out.</Notice>
      )}
      {plan.resumes && (
        <Notice tone="info">
          These settings continue “{plan.resumes.name}”, which has {count(plan.resumes.done, 'answer')} already.
        </Notice>
      )}
    </>
  );
}
