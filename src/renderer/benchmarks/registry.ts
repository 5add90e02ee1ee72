// The one place in the page that names the benchmarks' folders.
import type { MakeViews } from '../screens/curate/make/views';
import { streamGaze } from './streamgaze/views';
import { tempCompass } from './tempcompass/views';

interface Views extends MakeViews {
  /** Its runs can carry the gaze overlay. */
  hasGaze?: boolean;
}

const VIEWS = new Map<string, Views>([
  ['streamgaze', { ...streamGaze, hasGaze: true }],
  ['tempcompass', tempCompass],
  ['videoautobench', { form: { hasReferences: true } }],
  ['visualneedle', { form: { group: { label: 'Category' }, needsBox: true } }],
]);

export const viewsOf = (benchmark: string): Views => VIEWS.get(benchmark) ?? {};
