// What the dialogs that start model work share: the estimate, the warnings, and why it cannot start.
import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ModelList } from '../../../shared/models';
import { type Estimate, estimateText } from '../../../shared/runs';
import { href } from '../../app/route';
import { FormDialog } from '../../ui/Form';
import { Notice } from '../../ui/states';

interface Props {
  title: string;
  about: string;
  action?: string;
  models: ModelList;
  /** The models that it would call. */
  chosen: (string | null | undefined)[];
  /** Said while the user has no model of their own. */
  withoutModels?: string;
  plan: { data?: { estimate: Estimate; warnings?: string[] }; error: Error | null } | undefined;
  ready: boolean;
  onStart(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

export function StartDialog({ title, about, action = 'Start', models, chosen, withoutModels, plan, ...props }: Props) {
  const problem =
    plan?.error?.message ?? models.models.find(({ name, problem }) => problem && chosen.includes(name))?.problem;
  const { estimate, warnings = [] } = (!plan?.error && plan?.data) || {};
  const more = (
    <small className="grow" role="status" title={estimate?.basis}>
      {estimate && (estimate.requests ? estimateText(estimate) : 'Nothing to ask')}
    </small>
  );
  const toModels = (words: string) => (
    <a className="button" href={href('models')}>
      {words}
    </a>
  );
  return (
    <FormDialog
      label={title}
      action={action}
      icon={Play}
      ready={props.ready && !problem}
      more={more}
      onSubmit={props.onStart}
      onClose={props.onClose}
    >
      <p className="muted">{about}</p>
      {props.children}
      {withoutModels && models.models.every(({ baseline }) => baseline) && (
        <Notice tone="info" action={toModels('Add a model')}>
          You have no model of your own yet. {withoutModels}
        </Notice>
      )}
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {problem && (
        <Notice tone="error" action={!plan?.error && toModels('Open Models')}>
          {problem}
        </Notice>
      )}
    </FormDialog>
  );
}
