import { useState } from 'react';
import type { KeySource, ModelInfo } from '../../../shared/models';
import type { ModelForm } from '../../../shared/models-api';
import { blankForm } from '../../../shared/models-forms';
import { PRESETS, type PresetName, presetFields } from '../../../shared/models-presets';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
import { Checkbox, TextField } from '../../ui/fields';
import { EditorFrame, useForm } from './EditorFrame';
import { type Kind, KindFields } from './KindFields';
import { AddressFields, ModelIdField } from './ServerFields';
import { PriceFields, SettingSections } from './SettingSections';

const KEY_STATES: Record<KeySource, string> = {
  none: 'None. A local server needs no key',
  typed: 'A typed key is in use until FrameJudge quits',
  kept: 'A key is kept in the system’s keychain',
  variable: 'Taken from the environment variable',
  file: 'Taken from the config file',
  unset: 'Type it here, or set the variable',
};

/** Without `model`, a new one, which begins as `start`. The key goes to the core and is never read back. */
export function ModelEditor({
  model,
  start,
  cannotKeepKeys,
  onKind,
  onCreated,
}: {
  model?: ModelInfo;
  start: { preset: PresetName; name: string };
  cannotKeepKeys: string | null;
  onKind(kind: Kind, name: string): void;
  onCreated(name: string): void;
}) {
  const state = useForm<ModelForm>(
    model ? `saved/${model.name}` : 'new',
    model ?? { ...blankForm(start.preset), name: start.name },
  );
  const { form, draft, change, optionalText } = state;
  const [key, setKey] = useState('');
  const [keep, setKeep] = useState(cannotKeepKeys === null);
  const [saved, setSaved] = useState(model !== undefined);
  const name = form.name.trim();
  const preset = PRESETS[form.preset ?? 'custom'];

  const choose = (kind: Kind) => {
    if (kind === 'python' || kind === 'local') {
      draft.discard();
      return onKind(kind, form.name);
    }
    const fresh = presetFields(kind);
    // An address that the user typed stays, and is not handed the new provider's usual key.
    const isTyped = form.server !== '' && form.server !== preset.server;
    change({
      ...(isTyped ? { preset: kind } : fresh),
      sendClips: PRESETS[kind].clipPart ? form.sendClips : false,
    });
  };
  const save = async () => {
    await call('models.save', { form, isNew: !saved });
    draft.markSaved();
    setSaved(true);
    if (!saved) onCreated(name);
    if (key.trim()) await call('models.setKey', { name, key, keep });
    setKey('');
  };

  return (
    <EditorFrame name={name} model={model} draft={draft} onSave={save}>
      <KindFields
        kind={form.preset ?? 'custom'}
        name={form.name}
        saved={saved}
        hint={preset.note}
        onKind={choose}
        onName={(typed) => change({ name: typed })}
      />
      <AddressFields {...state} />
      <div className="model-endpoints">
        <div className="fields">
          <TextField
            label="API key"
            type="password"
            placeholder={KEY_STATES[model?.key ?? (form.keyVariable ? 'unset' : 'none')]}
            value={key}
            onChange={setKey}
          />
          <TextField
            label="Or its environment variable"
            placeholder={preset.keyVariable ?? 'MY_KEY'}
            {...optionalText('keyVariable')}
          />
        </div>
        <div className="row">
          <div className="grow">
            {cannotKeepKeys ? (
              <small>A key is never written to the config or an export. {cannotKeepKeys}</small>
            ) : (
              <Checkbox checked={keep} onChange={setKeep}>
                Keep the key, encrypted by the system’s keychain. It is never written to the config or an export
              </Checkbox>
            )}
          </div>
          {(model?.key === 'typed' || model?.key === 'kept') && (
            <Button onClick={() => call('models.setKey', { name, key: null, keep: false })}>Forget the key</Button>
          )}
        </div>
      </div>
      <ModelIdField {...state} typedKey={key} />
      <PriceFields {...state} />
      <SettingSections {...state} />
    </EditorFrame>
  );
}
