// What the wearer does and when, as a person types it.
import type { Input } from '../../../../shared/api';
import type { Services } from '../../../eval/services';
import { datasetOf, mediumOf, placeOf } from '../media';
import { changeActions } from '../notes';
import { checkSpan, secondsOf } from '../times';

export async function saveAction(services: Services, { add, remove, ...input }: Input<'make.action'>): Promise<void> {
  const { store } = services;
  const dataset = datasetOf(store, input.dataset, 'streamgaze');
  const file = mediumOf(store, dataset, input.media);
  if (add) checkSpan(file.name, await secondsOf(services, file), add);
  changeActions(placeOf(store, dataset, file), add ? [add] : [], remove);
}
