// What the timeline under a video shows while questions are made from it.

import { go } from '../../../app/route';
import type { Lane, Span } from '../../../player/Lanes';
import type { BenchProps } from './views';

export function questionLanes({ dataset, medium: { items }, form }: BenchProps): Lane[] {
  const spans = items.flatMap(({ id, task, question, media: { end } }): Span[] =>
    end === undefined
      ? []
      : [
          {
            id,
            start: end,
            end,
            at: end,
            title: `${form.tasks?.find(({ value }) => value === task)?.label ?? 'Question'}: ${question}`,
            onChoose: () => go('curate', dataset, { tab: 'review', item: id }),
          },
        ],
  );
  return spans.length ? [{ name: 'Questions', spans }] : [];
}
