import type { ModelInfo } from '../../../shared/models';
import { PRESETS } from '../../../shared/models-presets';
import { fileName } from '../../../shared/text';
import { arrowsMove } from '../../ui/arrows';
import { Name } from '../../ui/Name';

function caption({ python, local, unreadable, preset, model }: ModelInfo): string {
  if (unreadable) return 'Faulty in the config';
  if (local) return `This computer · ${fileName(local.checkpoint)}`;
  if (python) return `Python · ${python.module.split(/[\\/]/).at(-1)}`;
  return preset === 'custom' ? model : `${PRESETS[preset].label} · ${model}`;
}

export function ModelRows({
  models,
  current,
  onSelect,
}: {
  models: ModelInfo[];
  current?: ModelInfo;
  onSelect(name: string): void;
}) {
  const row = (model: ModelInfo) => (
    <button
      key={model.name}
      type="button"
      className={`list-row ${model.baseline ? 'baseline' : ''}`}
      aria-current={model === current}
      tabIndex={model === (current ?? models[0]) ? 0 : -1}
      onClick={() => onSelect(model.name)}
    >
      <span className="grow">
        <span>
          <Name>{model.name}</Name>
        </span>
        {!model.baseline && <small className="truncate">{caption(model)}</small>}
      </span>
      {model.problem && <span className="tag warns">needs a fix</span>}
    </button>
  );
  const userModels = models.filter(({ baseline }) => !baseline);
  return (
    <section className="list model-list" aria-label="Models" data-arrows onKeyDown={arrowsMove('down')}>
      <h3>Your models</h3>
      {userModels.length ? userModels.map(row) : <small>None yet. Fill in the form to add one.</small>}
      <h3>Built-in baselines, which need no key</h3>
      {models.filter(({ baseline }) => baseline).map(row)}
    </section>
  );
}
