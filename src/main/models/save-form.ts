// Writes a form of the Models screen to the config, once it is known to make a usable entry.
import { AppError } from '../../shared/errors';
import type { LocalForm, ModelForm, PythonForm } from '../../shared/models-api';
import type { ModelCatalog } from './catalog';
import { changesFor, pythonChanges, withChanges } from './forms';
import { Settings } from './settings';
import { localChanges, localSettings } from './transformers/entry';

function claim(catalog: ModelCatalog, name: string, isNew: boolean): void {
  if (isNew && catalog.entries().has(name))
    throw new AppError('input', `There is already a model named "${name}". Choose another name.`);
}

export function saveServed(catalog: ModelCatalog, form: ModelForm, isNew: boolean): void {
  const { config } = catalog;
  claim(catalog, form.name, isNew);
  const before = config.entry(form.name);
  const settings = new Settings(form.name, withChanges(before, changesFor(form, before)), config.path);
  settings.servers();
  if (form.sendClips) settings.served();
  config.save(form);
}

export function savePython(catalog: ModelCatalog, form: PythonForm, isNew: boolean): void {
  const { config } = catalog;
  claim(catalog, form.name, isNew);
  const changes = pythonChanges(form, config.entry(form.name));
  new Settings(form.name, withChanges(undefined, changes), config.path).python(catalog.logFile(form.name));
  config.change(form.name, changes);
}

export function saveLocal(catalog: ModelCatalog, form: LocalForm, isNew: boolean): void {
  const { config } = catalog;
  claim(catalog, form.name, isNew);
  const changes = localChanges(form, config.entry(form.name));
  localSettings(new Settings(form.name, withChanges(undefined, changes), config.path));
  config.change(form.name, changes);
}
