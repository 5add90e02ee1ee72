// A hidden split's items as they are published. Ids, file names, the items' order and the options' order can each tell a key,
// so all are made afresh from the dataset's secret. Change how, and submissions to published releases no longer match.
import { createHmac } from 'node:crypto';
import { extname } from 'node:path';
import type { KeyChoice } from '../../../shared/curation/release-formats';
import { askedMedia, clipName, type Item, splitOptions } from '../../../shared/items';
import { withOptionsSorted } from '../../../shared/rotation';
import { hasMediaExtension } from '../../datasets/table/row';
import { mediaNames } from '../../datasets/writing';
import type { ReleasedMedium } from '../../store/json-columns';
import type { Release } from '../../store/releases';
import { sidesOf } from './split';

type Digest = (...parts: unknown[]) => string;

/** The order depends on the texts alone, so it says nothing of the order that they had. */
function shuffled(item: Item, rank: (text: string) => string): Item {
  if (item.kind === 'choice') return { ...withOptionsSorted(item, rank), sourceKey: undefined };
  if (item.check === undefined) return item;
  // A caption's candidates are lines of its own text.
  const sorted = (question: string) => {
    const asChoice: Item = { ...item, kind: 'choice', ...splitOptions(question), source: { question, answer: '' } };
    return withOptionsSorted(asChoice, rank).source.question;
  };
  return {
    ...item,
    question: sorted(item.question),
    source: { question: sorted(item.source.question), answer: item.key ?? '' },
  };
}

/** Only what a model is sent. It lists what is kept, so that a field that is added to `Item` stays private. */
function withoutKey({ id, task, kind, question, options, media, moreMedia, source, ...rest }: Item): Item {
  return {
    ...{ id, task, kind, question, options, media, moreMedia, key: null, withheld: true },
    ...{ source: { question: source.question, answer: '' }, sharedReply: rest.sharedReply, groups: [], extra: {} },
    // Having these two picks the prompt.
    check: rest.check === undefined ? undefined : null,
    persona: rest.persona === undefined ? undefined : '',
  };
}

/** A changed question gets a new id, so a submission is never scored on other options than it was shown. */
function disguised(item: Item, names: Map<string, string>, digest: Digest): Item {
  const renamed = ({ name, url, ...medium }: Item['media']) => ({ ...medium, name: names.get(name) as string });
  const asked = shuffled(item, (text) => digest('option', item.id, text));
  return {
    ...asked,
    id: `hidden-${digest('item', item.id, asked.source.question, askedMedia(item).map(clipName))}`,
    media: renamed(item.media),
    moreMedia: item.moreMedia?.map(renamed),
    sharedReply: item.sharedReply && `hidden-${digest('reply', item.sharedReply)}`,
  };
}

/** For the public: every item, and no hidden key. For the authors: the hidden items as they were published, with their keys. */
export function withKeys(release: Release, keys: Exclude<KeyChoice, 'all'>, secret: string): Release {
  const digest: Digest = (...parts) =>
    createHmac('sha256', secret).update(JSON.stringify(parts)).digest('hex').slice(0, 16);
  const { hidden, open } = sidesOf(release);
  const byName = new Map(release.media.map((medium) => [medium.name, medium]));
  const mediaOf = (items: Item[]) => mediaNames(items).map((name) => byName.get(name) as ReleasedMedium);
  const extensionOf = ({ name, path }: ReleasedMedium) =>
    extname([name, path].find(hasMediaExtension) ?? '').toLowerCase();
  const names = new Map(
    mediaOf(hidden).map((medium) => [medium.name, `hidden/${digest('file', medium.name)}${extensionOf(medium)}`]),
  );
  const media = mediaOf(hidden)
    .map(({ name, info: { subtitles, subtitleOffset, gaze, overlayVideo }, ...medium }) => ({
      ...medium,
      name: names.get(name) as string,
      info: { subtitles, subtitleOffset, gaze, overlayVideo },
    }))
    .sort((a, b) => a.name.localeCompare(b.name));
  const items = hidden
    .map((item) => disguised(item, names, digest))
    .sort((a, b) => a.media.name.localeCompare(b.media.name) || a.id.localeCompare(b.id));
  return keys === 'private'
    ? { ...release, items, media }
    : { ...release, items: [...open, ...items.map(withoutKey)], media: [...mediaOf(open), ...media] };
}
