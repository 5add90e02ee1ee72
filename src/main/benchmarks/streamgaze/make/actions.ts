// What the wearer does and when, as a person types it.
import type { Input } from '../../../../shared/api';
import { datasetOf, mediumOf, refOf } from '../../../curation/make/media';
import { checkSpan, secondsOf } from '../../../curation/make/times';
import type { Services } from '../../../eval/services';
import { changeActions } from './notes';

export async function saveAction(services: Services, { add, remove, ...input }: Input<'make.action'>): Promise<void> {
  const { store } = services;
  const dataset = datasetOf(store, input.dataset, 'streamgaze');
  const file = mediumOf(store, dataset, input.media);
  if (add) checkSpan(file.name, await secondsOf(services, file), add);
  changeActions(refOf(store, dataset, file), add ? [add] : [], remove);
}
