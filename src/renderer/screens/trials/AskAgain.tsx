// Asks a result's item again with other settings, and shows the replies side by side.
import { MessageSquarePlus, Send } from 'lucide-react';
import { type KeyboardEvent, useState } from 'react';
import type { Outputs } from '../../../shared/api';
import { askedMedia, askedOf, keyText } from '../../../shared/items';
import type { ModelList } from '../../../shared/models';
import type { ReaderName } from '../../../shared/outcomes';
import { estimateText } from '../../../shared/runs';
import type { Trial, TrialChanges } from '../../../shared/trials';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { useDraft } from '../../ui/drafts';
import { LinesField } from '../../ui/Form';
import { Checkbox, NumberField, SelectField } from '../../ui/fields';
import { useShortcuts } from '../../ui/keys';
import { scrolls } from '../../ui/scrolling';
import { Loaded, Notice } from '../../ui/states';
import { toast } from '../../ui/toasts';
import { useSettled } from '../../ui/useSettled';
import { modelChoices, suggestedModel } from '../models/choices';
import { NewRunDialog } from '../runs/NewRunDialog';
import { TrialCard } from './TrialCard';
import './trials.css';

interface Props {
  run: { id: number; dataset: string };
  item: string;
  reader: ReaderName;
}

function Trials({
  run,
  item,
  list: { original, trials, usual },
  models,
  onStartRun,
  onClose,
}: Omit<Props, 'reader'> & {
  list: Outputs['trials.list'];
  models: ModelList;
  onStartRun(trial: Trial): void;
  onClose(): void;
}) {
  // The model and the frames carry over to the run's next item. A template and a window suit this one alone.
  const [forRun, setForRun, resetRun] = useDraft<TrialChanges>(`ask-again/${run.id}`, {}, run.dataset);
  const [forItem, setForItem, resetItem] = useDraft<TrialChanges>(`ask-again/${run.id}/${item}`, {}, run.dataset);
  const answering = modelChoices(models, 'answers');
  const model =
    answering.find(({ value }) => value === forRun.model)?.value ?? usual.model ?? suggestedModel(models, 'answers');
  const changes = { ...forRun, ...forItem, model };
  const plan = useApi('trials.plan', useSettled({ run: run.id, item, ...changes }), { keep: true });
  const shown = original.result?.item;
  const ask = async () => {
    const { id } = await call('trials.start', { run: run.id, item, ...changes });
    const same = trials.find((trial) => trial.id === id)?.result;
    if (same?.answer.reply) toast('That was asked before, and its reply is shown. For another, tick “Ask afresh”.');
  };
  const number = (name: 'frames' | 'maxSide' | 'start' | 'end', min: number, none = '') => {
    const set = name === 'start' || name === 'end' ? setForItem : setForRun;
    return {
      ...{ min, value: changes[name] ?? null, placeholder: String(usual[name] ?? none) },
      onChange: (value: number | null) => set((now) => ({ ...now, [name]: value ?? undefined })),
    };
  };
  const footer = (
    <>
      <small className="grow">
        {plan.data && !plan.error && `${estimateText(plan.data.estimate)}. It counts toward no run.`}
      </small>
      <Button onClick={() => [resetRun(), resetItem()]}>Reset</Button>
      <Button look="primary" icon={Send} title="Ask (Ctrl Enter)" disabled={Boolean(plan.error)} onClick={ask}>
        Ask
      </Button>
    </>
  );
  const keys = {
    Enter({ ctrlKey, metaKey, target, currentTarget }: KeyboardEvent<HTMLElement>) {
      if (ctrlKey || metaKey || target instanceof HTMLInputElement)
        currentTarget.querySelector<HTMLElement>(':scope > footer .primary')?.click();
    },
  };
  return (
    <Dialog wide title="Ask again" onClose={onClose} footer={footer} keys={keys}>
      <div className="trials">
        <div className="trial-form" ref={scrolls}>
          <SelectField
            label="Model"
            value={model}
            choices={answering}
            onChange={(name) => setForRun({ ...forRun, model: name })}
          />
          <div className="fields">
            {shown && askedMedia(shown).some(({ kind }) => kind === 'video') && (
              <NumberField label="Frames" {...number('frames', 1)} />
            )}
            <NumberField label="Longest side (px)" {...number('maxSide', 16)} />
          </div>
          {shown?.media.kind === 'video' && (
            <div className="fields">
              <NumberField label="From (s)" step="any" {...number('start', 0, 'Start')} />
              <NumberField label="To (s)" step="any" {...number('end', 0, 'End')} />
            </div>
          )}
          <LinesField
            label="Template"
            rows={5}
            value={forItem.template ?? usual.template ?? ''}
            onChange={(text) => setForItem({ ...forItem, template: text === usual.template ? undefined : text })}
          />
          <LinesField
            label="System prompt"
            placeholder={
              (model !== usual.model &&
                forRun.system === undefined &&
                models.models.find(({ name }) => name === model)?.systemPrompt) ||
              'None'
            }
            value={forRun.system ?? (model === usual.model ? usual.system : undefined) ?? ''}
            onChange={(system) => setForRun({ ...forRun, system })}
          />
          <SelectField
            label="Judge"
            none="No judge"
            value={forRun.judge === undefined ? usual.judge : forRun.judge}
            choices={modelChoices(models, 'judges')}
            onChange={(judge) => setForRun({ ...forRun, judge: judge ?? null })}
          />
          <Checkbox checked={Boolean(forItem.fresh)} onChange={(fresh) => setForItem({ ...forItem, fresh })}>
            Ask afresh, ignoring saved replies
          </Checkbox>
        </div>
        <div className="trial-replies">
          {shown && (
            <p className="trial-question" ref={scrolls}>
              {askedOf(shown).question} <span className="muted">Key:</span> <b>{keyText(askedOf(shown))}</b>
            </p>
          )}
          {plan.error ? (
            <Notice tone="error" problem={plan.error} />
          ) : (
            plan.data?.warnings.map((warning) => (
              <Notice key={warning} tone="warning">
                {warning}
              </Notice>
            ))
          )}
          <div className="trial-cards" ref={scrolls}>
            <TrialCard trial={original} />
            {trials.map((trial) => (
              <TrialCard key={trial.id} trial={trial} onStartRun={() => onStartRun(trial)} />
            ))}
            {trials.length === 0 && (
              <p className="trial none">Change a setting and press Ask. The new reply appears here.</p>
            )}
          </div>
        </div>
      </div>
    </Dialog>
  );
}

function AskAgainDialog({ run, item, reader, onClose }: Props & { onClose(): void }) {
  const [starting, setStarting] = useState<Trial>();
  const list = useApi('trials.list', { run: run.id, item, reader });
  const models = useApi('models.list', {});
  if (starting?.record)
    return (
      <NewRunDialog
        dataset={run.dataset}
        filled={{ id: starting.id, request: starting.record.request }}
        onClose={() => setStarting(undefined)}
      />
    );
  if (list.data && models.data)
    return <Trials {...{ run, item, onClose }} list={list.data} models={models.data} onStartRun={setStarting} />;
  return (
    (list.error || models.error) && (
      <Dialog title="Ask again" onClose={onClose}>
        <Loaded<unknown> query={list.error ? list : models}>{() => null}</Loaded>
      </Dialog>
    )
  );
}

export function AskAgainButton(props: Props) {
  const [isOpen, setOpen] = useState(false);
  useShortcuts('Results', [{ keys: ['a'], does: 'Ask again, with other settings', run: () => setOpen(true) }]);
  return (
    <>
      <Button
        icon={MessageSquarePlus}
        title="With another model, prompt, frames or window (A)"
        onClick={() => setOpen(true)}
      >
        Ask again…
      </Button>
      {isOpen && <AskAgainDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
