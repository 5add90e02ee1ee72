// Empty forms for each kind of model. They are apart from their schemas, which the page must not load.
import type { LocalForm, ModelForm, PythonForm } from './models-api';
import { type PresetName, presetFields } from './models-presets';

export function blankForm(preset: PresetName): ModelForm {
  const unset = { maxTokens: null, concurrency: null, inputPrice: null, outputPrice: null };
  return { name: '', model: '', ...unset, ...presetFields(preset) };
}

export function blankLocalForm(): LocalForm {
  const unset = { adapter: null, python: null, device: null, dtype: null, maxTokens: null, timeout: null };
  return { name: '', checkpoint: '', ...unset, temperature: 0, sharedPrefix: true, trustRemoteCode: false };
}

export function blankPythonForm(): PythonForm {
  return { name: '', module: '', className: null, python: null, cutClips: false, timeout: null, loadTimeout: null };
}
