import { Play } from 'lucide-react';
import { useState } from 'react';
import type { DatasetSummary } from '../../../shared/datasets';
import { downloadText } from '../../../shared/downloads';
import { messageOf } from '../../../shared/errors';
import type { ModelList } from '../../../shared/models';
import type { RunRequest } from '../../../shared/requests';
import { estimateText, totalEstimate } from '../../../shared/runs';
import { CONDITIONS, IN_CONDITION } from '../../../shared/search';
import { count, some } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { go, href } from '../../app/route';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { useDraft } from '../../ui/drafts';
import { Checkbox, NumberField, SelectField } from '../../ui/fields';
import { Loaded, Notice } from '../../ui/states';
import { modelChoices, suggestedModel } from '../models/choices';
import { BatchSwitch } from './Batches';
import { type Condition, GazeOptions } from './GazeOptions';
import { OptionFields } from './OptionFields';
import { PlanNotes } from './PlanNotes';
import { AmountFields, MoreSettings } from './RunFields';
import { RunPrompts, usePlannedRequests } from './RunPrompts';
import { type SearchChoice, SearchOptions } from './SearchOptions';
import { usePlans } from './usePlans';

/** The runs that the form stands for. The last is the one to show. */
function requestsFor(request: RunRequest, gaze: Condition, search: SearchChoice | undefined): RunRequest[] {
  if (search === 'all') return CONDITIONS.toReversed().map((condition) => ({ ...request, ...IN_CONDITION[condition] }));
  if (search) return [{ ...request, ...IN_CONDITION[search] }];
  return (gaze === 'both' ? [false, true] : [gaze === 'gaze']).map((withGaze) => ({ ...request, gaze: withGaze }));
}

/** A large download starts as a sample, so that a first run is quick. */
const FIRST_SAMPLE = 50;

const forDataset = ({ name, missing, media, items, downloadable }: DatasetSummary) => ({
  dataset: name,
  tasks: undefined,
  reader: undefined,
  mode: undefined,
  shuffle: undefined,
  likelihood: undefined,
  fps: undefined,
  timestamps: undefined,
  circular: undefined,
  dataFormat: undefined,
  options: undefined,
  subtitles: undefined,
  template: undefined,
  allowRemoteImages: undefined,
  available: !downloadable && missing > 0 && missing < media,
  ...(downloadable && missing > 0 && items > FIRST_SAMPLE && { sample: FIRST_SAMPLE }),
});

/** A request to begin with. Its draft is kept under its `id`, apart from the usual one. */
interface Filled {
  id: number;
  request: RunRequest;
}

function formFor({ gaze, mode, tools, ...request }: RunRequest): {
  request: RunRequest;
  condition: Condition;
  search: SearchChoice;
} {
  return {
    request: { ...request, mode: mode === 'text-only' ? mode : undefined },
    condition: gaze ? 'gaze' : 'plain',
    search: mode && mode !== 'standard' ? mode : tools === false ? 'no-tools' : 'standard',
  };
}

function Form({
  first,
  filled,
  datasets,
  models,
  onClose,
}: {
  first: DatasetSummary;
  filled?: Filled;
  datasets: DatasetSummary[];
  models: ModelList;
  onClose(): void;
}) {
  const answering = modelChoices(models, 'answers');
  const blank = formFor(
    filled?.request ?? { ...forDataset(first), model: suggestedModel(models, 'answers'), judge: models.judgeModel },
  );
  const [draft, setDraft, discard] = useDraft(filled ? `new-run/${filled.id}` : 'new-run', blank, first.name);
  // What a draft names may have been removed since.
  const isUsable =
    datasets.some(({ name }) => name === draft.request.dataset) &&
    answering.some(({ value }) => value === draft.request.model);
  const form = isUsable ? draft : blank;
  const { request, condition, search } = form;
  const [failure, setFailure] = useState<string>();
  const change = (changes: Partial<RunRequest>, choices: Partial<typeof blank> = {}) => {
    setFailure(undefined);
    setDraft({ ...form, ...choices, request: { ...request, ...changes } });
  };
  const cancel = () => {
    discard();
    onClose();
  };
  const dataset = datasets.find(({ name }) => name === request.dataset) ?? first;
  const tasks = request.tasks ?? dataset.tasks.map(({ task }) => task);
  const searches = dataset.traits.searches;
  const requests = requestsFor(request, condition, searches ? search : undefined);
  const planned = usePlannedRequests(requests);
  const { plans, error, isCurrent } = usePlans(planned);
  const downloads = [...new Set(plans?.flatMap(({ download }) => (download ? downloadText(download) : [])))];
  const plan = plans?.at(-1);
  const estimate = plans && !error && totalEstimate(plans.map((plan) => plan.estimate));
  const items = tasks.length ? plan?.items : 0;
  const problem =
    failure ??
    error?.message ??
    (request.limit === 0
      ? 'An item limit of 0 selects nothing. Give at least 1, or leave it empty for all.'
      : undefined) ??
    (tasks.length === 0 ? 'Choose at least one task.' : undefined) ??
    models.models.find(({ name, problem }) => problem && [request.model, request.judge].includes(name))?.problem;
  const start = async () => {
    try {
      const { ids } = await call('runs.startAll', { requests, download: isCurrent && downloads.length > 0 });
      discard();
      go('runs', ids.at(-1), { tab: ids.length === 1 ? undefined : searches ? 'ablation' : 'gaze' });
    } catch (refusal) {
      setFailure(messageOf(refusal));
    }
  };
  const footer = (
    <>
      <div className="grow muted">
        {items !== undefined && <p>{count(items, 'item')} selected</p>}
        {estimate && estimate.requests > 0 && items ? <small>{estimateText(estimate)}</small> : null}
      </div>
      <Button onClick={cancel}>Cancel</Button>
      <Button look="primary" icon={Play} disabled={!items || Boolean(error)} onClick={start}>
        {downloads.length ? 'Download and run' : 'Start run'}
      </Button>
    </>
  );
  return (
    <Dialog title="New run" onClose={onClose} footer={footer}>
      <div className="fields">
        <SelectField
          label="Dataset"
          value={dataset.name}
          choices={datasets.map(({ name }) => name)}
          onChange={(name) =>
            change(forDataset(datasets.find((other) => other.name === name) ?? first), { condition: 'plain' })
          }
        />
        <SelectField
          label="Model"
          value={request.model}
          choices={answering}
          onChange={(model) => change({ model, likelihood: undefined })}
        />
      </div>
      {models.models.every((model) => model.baseline) && (
        <Notice tone="info">
          Only the built-in baselines are set up. <a href={href('models')}>Add your model</a> to evaluate it.
        </Notice>
      )}
      {dataset.tasks.length > 1 && (
        <fieldset className="task-picks">
          <legend>Tasks</legend>
          {dataset.tasks.map(({ task }) => (
            <Checkbox
              key={task}
              checked={tasks.includes(task)}
              onChange={(on) => change({ tasks: on ? [...tasks, task] : tasks.filter((other) => other !== task) })}
            >
              {task}
            </Checkbox>
          ))}
        </fieldset>
      )}
      <div className="fields">
        <SelectField
          label="Judge"
          hint={
            searches
              ? 'Without one, an answer that does not match stays unread.'
              : 'Grades captions, and replies that no rule reads.'
          }
          none="No judge"
          value={request.judge}
          choices={modelChoices(models, 'judges')}
          onChange={(judge) => change({ judge: judge ?? null })}
        />
        <NumberField
          label="Budget ($)"
          hint={
            requests.length > 1 ? `For the ${requests.length} runs together.` : 'The run stops before it spends more.'
          }
          placeholder="None"
          min={0}
          step="any"
          value={request.budget ?? null}
          onChange={(budget) => change({ budget: budget ?? undefined })}
        />
      </div>
      <BatchSwitch
        offers={plans?.map(({ batch }) => batch) ?? []}
        checked={Boolean(request.batch)}
        onChange={(batch) => change({ batch })}
      />
      {searches && (
        <SearchOptions
          request={request}
          choice={search}
          onChoice={(choice) => change({}, { search: choice })}
          onChange={change}
        />
      )}
      <AmountFields request={request} plan={plan} hidesFrames={searches} onChange={change} />
      <GazeOptions
        dataset={dataset}
        request={request}
        condition={condition}
        onCondition={(condition) => change({}, { condition })}
        onChange={change}
      />
      <OptionFields
        fields={dataset.traits.options}
        values={request.options}
        onChange={(options) => change({ options })}
      />
      <div className="stack">
        {dataset.missing > 0 && (
          <Checkbox checked={Boolean(request.available)} onChange={(available) => change({ available })}>
            Only items whose media are present
          </Checkbox>
        )}
        {plan?.subtitles && (
          <Checkbox checked={request.subtitles ?? plan.subtitles.sent} onChange={(subtitles) => change({ subtitles })}>
            Put subtitles among the frames ({count(plan.subtitles.videos, 'video has', 'videos have')} them)
          </Checkbox>
        )}
        {plan && plan.remoteHosts.length > 0 && (
          <Checkbox
            checked={Boolean(request.allowRemoteImages)}
            onChange={(allowRemoteImages) => change({ allowRemoteImages })}
          >
            Fetch the pictures from {some(plan.remoteHosts, 3)}
          </Checkbox>
        )}
        {searches && (
          <Checkbox checked={Boolean(request.multipleChoice)} onChange={(multipleChoice) => change({ multipleChoice })}>
            Also accept the right option’s letter
          </Checkbox>
        )}
        {!searches && models.models.some(({ name, local }) => local && name === request.model) && (
          <Checkbox checked={Boolean(request.likelihood)} onChange={(likelihood) => change({ likelihood })}>
            Answer by each option’s likelihood, and leave out the questions that have none
          </Checkbox>
        )}
      </div>
      <MoreSettings request={request} plan={plan} traits={dataset.traits} onChange={change} />
      <RunPrompts
        request={request}
        planned={planned.at(-1) ?? request}
        model={models.models.find(({ name }) => name === request.model)}
        tasks={dataset.tasks.length > 1 ? dataset.tasks.map(({ task }) => task) : []}
        onChange={change}
      />
      {estimate && estimate.cost !== 0 && <small>The estimate below is rough. {estimate.basis}</small>}
      <div className="pinned">
        {!problem &&
          downloads.map((text) => (
            <Notice key={text} tone="info">
              {text}
            </Notice>
          ))}
        {problem ? (
          <Notice tone="error">{problem}</Notice>
        ) : (
          plan && tasks.length > 0 && <PlanNotes plan={plan} dataset={dataset.name} judged={Boolean(request.judge)} />
        )}
      </div>
    </Dialog>
  );
}

export function NewRunDialog({ dataset, filled, onClose }: { dataset?: string; filled?: Filled; onClose(): void }) {
  const datasets = useApi('datasets.list', {}).data;
  const models = useApi('models.list', {});
  const first = datasets?.find(({ name }) => name === dataset) ?? datasets?.[0];
  if (datasets && first && models.data && !models.error)
    return <Form first={first} filled={filled} datasets={datasets} models={models.data} onClose={onClose} />;
  if (!models.error && datasets?.length !== 0) return null;
  return (
    <Dialog title="New run" onClose={onClose}>
      <Loaded query={models}>
        {() => (
          <Notice tone="info">
            A run needs questions. <a href={href('datasets')}>Import a dataset or open the demo</a> first.
          </Notice>
        )}
      </Loaded>
    </Dialog>
  );
}
