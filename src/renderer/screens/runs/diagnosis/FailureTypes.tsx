// One run's results by failure type, and the ways to give them one.
import { Pencil, Sparkles, Tag } from 'lucide-react';
import { useState } from 'react';
import type { ModelList } from '../../../../shared/models';
import type { RunDetail } from '../../../../shared/runs';
import { count, percent } from '../../../../shared/text';
import { useApi } from '../../../api/queries';
import { call } from '../../../api/transport';
import { href } from '../../../app/route';
import { Button } from '../../../ui/Button';
import { Card } from '../../../ui/Card';
import { useDraft } from '../../../ui/drafts';
import { NumberField, SelectField } from '../../../ui/fields';
import { Loaded } from '../../../ui/states';
import { StartDialog } from '../../work/StartDialog';
import { WorkTable } from '../../work/WorkTable';
import { TypeCounts, typeTable } from './TypeCounts';
import { TypesDialog } from './TypesDialog';

function ProposeDialog({ run, models, onClose }: { run: RunDetail; models: ModelList; onClose(): void }) {
  const names = models.models.filter(({ baseline }) => !baseline).map(({ name }) => name);
  const [draft, setDraft, discard] = useDraft<{ model?: string; limit: number | null; budget: number | null }>(
    `propose-types/${run.name}`,
    { limit: null, budget: null },
    run.dataset,
  );
  const model = names.find((name) => name === (draft.model ?? models.judgeModel)) ?? names[0];
  const request = { run: run.id, model, limit: draft.limit ?? undefined };
  const plan = useApi('labels.plan', request, { keep: true, enabled: model !== undefined });
  return (
    <StartDialog
      title="Propose failure types"
      about="A model sees the frames, the question, the key and the reply of each wrong or unread result, and picks one of your types. Its labels are kept apart from yours."
      models={models}
      chosen={[model]}
      withoutModels="The built-in baselines cannot do this."
      plan={plan}
      ready={Boolean(plan.data?.estimate.requests)}
      onStart={() => call('labels.propose', { ...request, budget: draft.budget ?? undefined }).then(discard)}
      onClose={onClose}
    >
      <div className="fields">
        <SelectField
          label="Model"
          none={names.length ? undefined : 'None yet'}
          choices={names}
          value={model}
          onChange={(name) => setDraft({ ...draft, model: name })}
        />
        <NumberField
          label="Results, at most"
          placeholder="All"
          min={1}
          value={draft.limit}
          onChange={(limit) => setDraft({ ...draft, limit })}
        />
        <NumberField
          label="Budget ($)"
          placeholder="None"
          min={0}
          step="any"
          value={draft.budget}
          onChange={(budget) => setDraft({ ...draft, budget })}
        />
      </div>
    </StartDialog>
  );
}

export function FailureTypes({ run }: { run: RunDetail }) {
  const [dialog, setDialog] = useState<'propose' | 'types'>();
  const models = useApi('models.list', {}, { enabled: dialog === 'propose' });
  const work = useApi('work.list', { kind: 'labelling', name: run.name }).data ?? [];
  const [counts] = useApi('labels.counts', { runs: [run.id] }).data ?? [];
  if (!counts) return null;
  const { misses, types, agreement } = counts;
  const close = () => setDialog(undefined);
  const about = [
    `${misses.toLocaleString('en-US')} wrong or unread, and ${types.reduce((sum, { person }) => sum + person, 0).toLocaleString('en-US')} labelled by you`,
    agreement &&
      `${counts.models.join(' and ')} agrees with you on ${percent(agreement.percent)}% of ${count(agreement.items, 'result')}${agreement.kappa === null ? '' : ` (kappa ${agreement.kappa.toFixed(2)})`}`,
  ];
  return (
    <>
      <Card
        title="Failure types"
        about={about.filter(Boolean).join(' · ')}
        saves={{ file: `${run.name}-failure-types`, table: () => typeTable([counts]) }}
        controls={
          <>
            <a className="button quiet" href={href('runs', run.id, { tab: 'results', labelled: 'no-type' })}>
              <Tag size={15} />
              Label results
            </a>
            <Button look="quiet" icon={Sparkles} disabled={misses === 0} onClick={() => setDialog('propose')}>
              Propose with a model
            </Button>
            <Button look="quiet" icon={Pencil} onClick={() => setDialog('types')}>
              Edit types
            </Button>
          </>
        }
      >
        <TypeCounts runs={[counts]} />
      </Card>
      <WorkTable work={work} />
      {dialog === 'propose' && (
        <Loaded query={models}>{(list) => <ProposeDialog run={run} models={list} onClose={close} />}</Loaded>
      )}
      {dialog === 'types' && <TypesDialog onClose={close} />}
    </>
  );
}
