// Answers the calls that the app's components make, from the pack's folder and the browser's storage.
import type { Input, Method, Outputs } from '../../shared/api';
import type { StoredDraft } from '../../shared/drafts';
import { AppError } from '../../shared/errors';
import { hostInPage } from '../api/transport';
import { addressOf, mediumOf } from './content';
import { keep, recall } from './work';

export type PageHandlers = { [M in Method]?: (input: Input<M>) => Outputs[M] | Promise<Outputs[M]> };

const drafts = () => recall<StoredDraft[]>('drafts') ?? [];

const COMMON: PageHandlers = {
  'media.video': async ({ id }) => (await mediumOf(id)).video as Outputs['media.video'],
  'media.picture': async ({ id }) => (await mediumOf(id)).picture as Outputs['media.picture'],
  'gaze.track': async ({ media }) => (await mediumOf(media)).gaze ?? null,
  'drafts.list': drafts,
  'drafts.set': ({ key, dataset, value }) => {
    const others = drafts().filter((draft) => draft.key !== key);
    keep('drafts', value === undefined ? others : [...others, { key, dataset, value }]);
    return null;
  },
};

export function serve(own: PageHandlers): void {
  const handlers = { ...COMMON, ...own } as Record<string, ((input: object) => unknown) | undefined>;
  const call = async (method: string, input: object) => {
    const handler = handlers[method];
    if (!handler) throw new AppError('internal', `A pack cannot do ${method}.`);
    return handler(input);
  };
  hostInPage({ call, addressOf });
}
