// Whatever an item has been edited into, each layout gives it back.
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { streamGaze } from '../../src/main/benchmarks/streamgaze/index';
import { windowAt } from '../../src/main/benchmarks/streamgaze/tasks';
import { tempCompass } from '../../src/main/benchmarks/tempcompass/index';
import { compareItems } from '../../src/main/curation/release/compare';
import { placeMedia } from '../../src/main/datasets/writing';
import type { Benchmark } from '../../src/main/eval/benchmark';
import { custom } from '../../src/main/eval/table-benchmark';
import { openSource } from '../../src/main/formats/source';
import { type Item, letter, type Question } from '../../src/shared/items';
import { scratch, write } from '../support/files';

const phrase = fc
  .array(fc.constantFrom('a', 'cup', 'yes', 'true', 'A.', 'B', '"', "'", '|', ';', '=1', '猫', '\\'), {
    minLength: 1,
    maxLength: 4,
  })
  .map((words) => words.join(' '));
const choice = fc.tuple(phrase, fc.uniqueArray(phrase, { minLength: 2, maxLength: 5 }), fc.nat()).map(
  ([question, texts, key]): Question => ({
    kind: 'choice',
    question: `Which ${question}?`,
    options: texts.map((text, index) => ({ label: letter(index), text })),
    key: letter(key % texts.length),
  }),
);
const plain = (kind: Question['kind'], key: fc.Arbitrary<string>) =>
  fc.record({ kind: fc.constant(kind), question: phrase, options: fc.constant([]), key });
const yesNo = plain('yes-no', fc.constantFrom('yes', 'no'));
const name = fc.constantFrom('1.mp4', 'clips/1.mp4', '../1.mov', '/abs/One.mp4', 'one.mp4');

/** Their source's wording is left over from before an edit. */
const itemsOf = (...kinds: [string, fc.Arbitrary<Question>, (time: number) => object][]) =>
  fc
    .array(
      fc.oneof(
        ...kinds.map(([task, questions, window]) =>
          fc.tuple(questions, name, fc.nat(9000)).map(([question, own, tenths]) => ({
            ...question,
            task,
            media: { name: own, kind: 'video' as const, ...window(tenths / 10) },
          })),
        ),
      ),
      { minLength: 1, maxLength: 6 },
    )
    .map((list) =>
      list.map(
        (own, index): Item => ({
          ...own,
          id: `${own.task}/0/${index}`,
          source: { question: 'Old?\nA. x\nB. y', answer: 'B. y' },
          groups: ['action'],
          extra: { prediction: 'not a reply' },
        }),
      ),
    );

const whole = () => ({});
const gaze = (task: string, questions: fc.Arbitrary<Question>) =>
  [task, questions, (time: number) => windowAt(task, time)] as Parameters<typeof itemsOf>[0];

test.each<[string, Benchmark, fc.Arbitrary<Item[]>]>([
  [
    'tempcompass',
    tempCompass,
    itemsOf(['multi-choice', choice, whole], ['caption_matching', choice, whole], ['yes_no', yesNo, whole]),
  ],
  [
    'streamgaze',
    streamGaze,
    itemsOf(
      gaze('past_scene_recall', choice),
      gaze('present_future_action_prediction', plain('open', phrase)),
      gaze('proactive_gaze_triggered_alert', yesNo),
    ),
  ],
  ['custom', custom, itemsOf(['custom', fc.oneof(choice, yesNo, plain('open', phrase)), (end) => ({ end })])],
])('%s', async (_, benchmark, items) => {
  const root = scratch();
  let turn = 0;
  const property = fc.asyncProperty(items, async (own) => {
    const folder = join(root, String(turn++));
    const { files = [], media } = benchmark.write?.(own) ?? {};
    for (const file of files) write(join(folder, file.name), file.content);
    const read = (await benchmark.read(openSource(folder), 'dataset'))?.dataset;
    const home = { items: own, pathOf: (name: string) => join(folder, media?.get(name) ?? '') };
    const imported = { items: read?.items ?? [], pathOf: (name: string) => read?.media.get(name) };
    expect(compareItems(home, imported, false)).toEqual({ altered: [], added: 0 });
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test('media that want one place are numbered apart, whatever their case', () => {
  const places = placeMedia(['a/x.mp4', 'b/X.mp4', 'a/x.mp4'], (own) => `videos/${own.slice(2)}`);
  expect([...places.values()]).toEqual(['videos/x.mp4', 'videos/X-2.mp4']);
});
