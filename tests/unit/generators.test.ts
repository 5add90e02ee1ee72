import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { mergeFixations } from '../../src/main/benchmarks/streamgaze/make/episodes';
import { filterFor } from '../../src/main/benchmarks/streamgaze/make/filters';
import { GENERATORS, sceneOf } from '../../src/main/benchmarks/streamgaze/make/generators';
import { inRandomOrder, randomFor } from '../../src/main/curation/make/chance';
import { readJsonReply } from '../../src/main/engine/json-reply';
import { parsePythonLiteral } from '../../src/main/formats/python-literal';
import { type GazeTask, THRESHOLDS } from '../../src/shared/benchmarks/streamgaze';
import type { Episode } from '../../src/shared/benchmarks/streamgaze-schemas';

const SEEDED = { seed: 6, numRuns: 60 };
const NAMES = 'kettle mug knife egg bread jar candle towel clock bottle radio plant sponge lid'.split(' ');
const things = (names: string[]) => names.map((name) => ({ name }));
const episode = (
  id: number,
  start: number,
  end: number,
  [main = '', ...inside]: string[],
  outside: string[],
): Episode => ({ id, start, end, main: { name: main }, inside: things(inside), outside: things(outside) });
const make = (task: GazeTask, episodes: Episode[], actions: Parameters<typeof sceneOf>[1] = [], duration = 1000) =>
  GENERATORS[task].make(sceneOf(episodes, actions, duration), (key) => randomFor(task, key));

test('on any video, each right answer is right and each wrong one is wrong', () => {
  const look = fc.tuple(fc.shuffledSubarray(NAMES, { minLength: 2, maxLength: 7 }), fc.integer({ min: 1, max: 2 }));
  const asked = new Set<string>();
  fc.assert(
    fc.property(fc.array(look, { minLength: 3, maxLength: 7 }), (looks) => {
      const ins = looks.map(([names, split]) => names.slice(0, split));
      const outs = looks.map(([names, split]) => names.slice(split));
      const episodes = looks.map((_, at) =>
        episode(at, 10 * at, 10 * at + 5, ins[at] as string[], outs[at] as string[]),
      );
      const [inAt, outAt] = [(at: number) => ins[at] ?? [], (at: number) => outs[at] ?? []];
      const rules: Partial<
        Record<GazeTask, [right: (name: string, at: number) => boolean, wrong: (name: string, at: number) => boolean]>
      > = {
        past_object_transition_prediction: [
          (name, at) => name === inAt(at).find((own) => !inAt(at - 1).includes(own)),
          (name, at) => ![...inAt(at - 1), ...inAt(at)].includes(name),
        ],
        past_non_fixated_object_identification: [
          (name, at) => outs.slice(0, at).flat().includes(name) && !ins.flat().includes(name),
          (name, at) => ins.slice(0, at).flat().includes(name),
        ],
        past_scene_recall: [
          (name, at) => outs.flat().includes(name) && ![...outAt(at), ...inAt(at)].includes(name),
          (name, at) => outAt(at).includes(name),
        ],
        present_object_identification_easy: [
          (name, at) => name === inAt(at)[0],
          (name, at) => ![...inAt(at), ...outAt(at), inAt(at - 1)[0], inAt(at + 1)[0]].includes(name),
        ],
        present_object_identification_hard: [
          (name, at) => name === inAt(at)[0],
          (name, at) => outAt(at).includes(name),
        ],
        past_gaze_sequence_matching: [
          (text, at) =>
            text ===
            ins
              .slice(at - 2, at + 1)
              .map((group) => group.join(' + '))
              .join(' → '),
          (text, at) =>
            text
              .split(' → ')
              .some((group, step) => group.split(' + ').some((name) => !inAt(at - 2 + step).includes(name))),
        ],
      };
      for (const [task, [isRight, isWrong]] of Object.entries(rules)) {
        for (const { time, options = [] } of make(task as GazeTask, episodes)) {
          const [right = '', ...wrong] = options;
          asked.add(task);
          expect([
            task,
            new Set(options).size,
            isRight(right, time / 10),
            wrong.every((name) => isWrong(name, time / 10)),
          ]).toEqual([task, 4, true, true]);
        }
      }
    }),
    SEEDED,
  );
  expect(asked.size).toBe(6);
});

test('the future action is the first from 3 to 60 s after the episode, and nothing sooner is offered as wrong', () => {
  const actions = [
    [11, 'lift the lid'],
    [14, 'pour the water'],
    [20, 'slice the bread'],
    [90, 'crack an egg'],
    [200, 'dry a plate'],
  ].map(([start, text]) => ({ start: Number(start), end: Number(start) + 1, text: String(text) }));
  const made = make(
    'present_future_action_prediction',
    [episode(0, 5, 10, ['mug'], []), episode(1, 100, 105, ['jar'], [])],
    actions,
  );
  expect(made.map(({ time, options = [] }) => [time, options[0], options.slice(1).sort()])).toEqual([
    [10, 'pour the water', ['crack an egg', 'dry a plate', 'slice the bread']],
  ]);
});

test('alerts are tested around the first appearance, and due only within an episode that has the object', () => {
  const episodes = [
    episode(0, 15, 20, ['mug'], []),
    episode(1, 30, 34, ['jar'], ['egg']),
    episode(2, 48, 52, ['lid', 'jar'], []),
    episode(3, 310, 322, ['mug'], ['clock']),
    episode(4, 400, 405, ['mug'], ['radio']),
  ];
  const points = (task: GazeTask) =>
    Object.fromEntries(
      make(task, episodes).map(({ time, alert }) => [
        alert?.target,
        `${time}: ${alert?.points.map((own) => `${own.time}${own.due ? '!' : ''}`).join(' ')}`,
      ]),
    );
  expect(points('proactive_gaze_triggered_alert')).toEqual({
    mug: '15: 5 15! 25 35',
    jar: '15: 10 20 30! 40 50!',
    lid: '15: 28 38 48! 58 68',
  });
  expect(points('proactive_object_appearance_alert')).toEqual({ egg: '15: 20 30! 40 50', clock: '15: 290 300 310!' });
});

test.each([
  [{ about: ['left hand'], options: ['left hand', 'mug'] }, 'body part'],
  [{ about: ['Fingers'] }, 'body part'],
  [{ about: ['pan handle'] }, undefined],
  [{ about: ['armchair cover'] }, undefined],
  [{ about: ['wooden tables'] }, 'furniture'],
  [{ about: ['table lamp'] }, undefined],
  [{ about: ['table'], options: ['table', 'mug'] }, undefined],
  [{ about: ['small object'] }, 'vague'],
  [{ about: [], options: ['knife', 'mug', 'kitchen knife'] }, 'near-equal options'],
  [{ about: [], options: ['red cup', 'blue cup'] }, undefined],
  [{ about: [], options: ['mug → jar', 'jar → mug'], ordered: true }, undefined],
  [{ about: [], options: ['glass', 'wood'], question: 'What is the glass made of?' }, 'given away'],
])('the filter for %j is %s', (question, filter) => {
  expect(filterFor({ question: 'Which one?', ...question })).toBe(filter);
});

test('fixations merge only when close in time and in space, with no cut and no dropped one between', () => {
  const at = (start: number, x = 0.5, dropped?: 'dark') => ({ start, end: start + 3, x, y: 0.5, dropped });
  const fixations = [at(0), at(4), at(9), at(13, 0.9), at(17, 0.9), at(21, 0.9, 'dark'), at(25, 0.9)];
  expect(
    mergeFixations(fixations, THRESHOLDS, ({ start }) => start === 16).map(({ start, end }) => `${start}-${end}`),
  ).toEqual(['0-7', '9-12', '13-16', '17-20', '25-28']);
});

test('the right option lands in each place about as often', () => {
  const places = Array.from({ length: 2000 }, (_, key) => inRandomOrder([0, 1, 2, 3], randomFor(key)).indexOf(0));
  for (const place of [0, 1, 2, 3])
    expect(Math.abs(places.filter((own) => own === place).length - 500)).toBeLessThan(70);
});

test('Python literals and JSON are read, and nothing else', () => {
  expect(
    parsePythonLiteral(String.raw`[{'a': "chef's (None)", 'b': 'say \'hi\', ]\xa0', 'c': (None, True, 1.5,)},]`),
  ).toEqual([{ a: "chef's (None)", b: "say 'hi', ]\u00a0", c: [null, true, 1.5] }]);
  expect(parsePythonLiteral("__import__('os')")).toBeUndefined();
  fc.assert(
    fc.property(
      fc.jsonValue({ stringUnit: 'binary' }),
      (value) => void expect(parsePythonLiteral(JSON.stringify(value))).toEqual(JSON.parse(JSON.stringify(value))),
    ),
    SEEDED,
  );
});

test.each([
  ['<think>{"a": "no"}</think> Sure: {"a": "yes"}.', 'yes'],
  ['Use {braces}.\n```json\n{"a": "yes",}\n```', 'yes'],
  ['{"a": 1}', undefined],
  ['{"a": "cut', undefined],
])('the reply %j holds %s', (reply, read) => {
  expect(readJsonReply(reply, z.object({ a: z.string() }))?.a).toBe(read);
});
