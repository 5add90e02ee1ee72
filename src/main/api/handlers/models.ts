import { testEndpoints } from '../../models/connection-test';
import { listedRates } from '../../models/prices';
import { saveLocal, savePython, saveServed } from '../../models/save-form';
import { setUpModel } from '../../setup/model';
import type { Handlers } from './types';

export const modelHandlers: Handlers<'models.'> = {
  'models.list': (_, open) => open().models.list(),
  'models.save': ({ form, isNew }, open) => saveServed(open().models, form, isNew),
  'models.savePython': ({ form, isNew }, open) => savePython(open().models, form, isNew),
  'models.saveLocal': ({ form, isNew }, open) => saveLocal(open().models, form, isNew),
  'models.setUp': (input, open) => setUpModel(open(), input),
  'models.offered': ({ name, form, key }, open) => open().models.offered(name, form, key),
  'models.listedPrice': listedRates,
  'models.remove': ({ name }, open) => open().models.config.remove(name),
  'models.restore': ({ name }, open) => open().models.config.restore(name),
  'models.defaults': (defaults, open) => open().models.config.setDefaults(defaults),
  'models.setKey': ({ name, key, keep }, open) => open().models.setKey(name, key, keep),
  'models.log': ({ name }, open) => open().models.log(name),
  'models.test': async ({ name }, open) => testEndpoints(await open().models.openEach(name)),
};
