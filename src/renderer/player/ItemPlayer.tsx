// The player for one item: all of its media, with its key, its evidence and the answers given drawn on them.
import type { Ref } from 'react';
import type { SentMedia } from '../../shared/calls';
import { cornersOf } from '../../shared/geometry';
import { askedMedia, type Item, type MediaIds, mediaLabels } from '../../shared/items';
import type { Outcome } from '../../shared/outcomes';
import { parseBox, parseSpans, type Span } from '../../shared/targets';
import type { Lane } from './Lanes';
import { type Clip, Player, type PlayerHandle } from './Player';

/** Spans or a box that a model or a person gave. */
export interface GivenAnswer {
  name: string;
  read: string | null;
  outcome?: Outcome;
}

interface Props {
  /** In a blind pass the item has no key and no evidence, so none can be drawn. */
  shown: MediaIds & { item: Pick<Item, 'kind' | 'media' | 'moreMedia'> & Partial<Pick<Item, 'key' | 'evidence'>> };
  answers?: GivenAnswer[];
  /** Changes to the clip at each index. */
  adjust?(index: number): Partial<Clip>;
  markers?: number[];
  ref?: Ref<PlayerHandle>;
}

const MOST_BOXES = 4;

/** The player shows gaze only where it was drawn for the model. */
export const gazeAsSent = (overlay: SentMedia['overlay']): Partial<Clip> => ({
  ring: overlay?.ring,
  gaze: overlay ? undefined : null,
});

/** With `isRanked`, the first span is the one that is judged right or wrong, and the others are drawn thin. */
function laneOf(name: string, spans: Span[] | undefined, tone: string, isRanked = false): Lane[] {
  const drawn = spans?.map(([start, end], rank) => ({
    ...{ id: String(rank), start, end, at: start },
    title: `${name}: ${start} to ${end} s`,
    tone: isRanked && rank > 0 ? 'solid lesser' : `solid ${tone}`,
  }));
  return drawn?.length ? [{ name, spans: drawn }] : [];
}

export function ItemPlayer({ shown: { item, mediaId, moreMediaIds }, answers = [], adjust, markers, ref }: Props) {
  const { kind, key, evidence } = item;
  const [media, labels, ids] = [askedMedia(item), mediaLabels(item), [mediaId, ...moreMediaIds]];
  const spansIn = (text?: string | null) => (kind === 'spans' && text ? parseSpans(text) : undefined);
  const boxIn = (text?: string | null) => (kind === 'box' && text ? parseBox(text) : undefined);
  const lanes = [
    ...laneOf('Key', spansIn(key), 'correct'),
    ...answers.flatMap(({ name, read, outcome }) =>
      laneOf(name, spansIn(read), outcome === 'wrong' ? 'wrong' : '', outcome !== undefined),
    ),
    ...laneOf('Evidence', evidence?.spans, 'unread'),
  ];
  const outlines = answers.flatMap(({ name, read }) => {
    const box = boxIn(read);
    return box ? { corners: cornersOf(box), label: name, look: 'current' as const } : [];
  });
  const boxes: Partial<Clip> =
    kind === 'box'
      ? { target: boxIn(key), targetName: 'key', outlines: outlines.slice(0, MOST_BOXES) }
      : { target: evidence?.box };
  const firstVideo = media.findIndex((medium) => medium.kind === 'video');
  const clips = media.map(
    (medium, index): Clip => ({
      ...medium,
      ...{ mediaId: ids[index] ?? 0, label: labels[index], isReference: index === firstVideo },
      ...(index === 0 && boxes),
      ...adjust?.(index),
    }),
  );
  return <Player ref={ref} clips={clips} markers={markers} lanes={lanes.length ? lanes : undefined} />;
}
