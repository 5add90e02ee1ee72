import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { SampleScore } from '../../src/shared/outcomes';
import { paired, settingDifferences } from '../../src/shared/stats/compare';
import { clusteredShare, tQuantile } from '../../src/shared/stats/interval';
import { seededRandom } from '../../src/shared/stats/random';
import { scoreTasks } from '../../src/shared/stats/scores';
import { formatTable } from '../../src/shared/tables';
import { frameAt, sampleFrames } from '../../src/shared/timeline';

const mark = (id: string, outcome: SampleScore['outcome'], more: Partial<SampleScore> = {}): SampleScore => ({
  id,
  task: 't',
  cluster: id,
  groups: [],
  outcome,
  matched: true,
  ...more,
});

describe('intervals', () => {
  test.each([
    [6, 2.447],
    [10, 2.228],
    [30, 2.042],
    [400, 1.966],
  ])('t with %i degrees of freedom is %f', (freedom, value) => {
    expect(tQuantile(freedom)).toBeCloseTo(value, 2);
  });

  test('they cover the truth about 95% of the time when questions on one video go together', () => {
    const random = seededRandom(1);
    const trials = Array.from({ length: 2000 }, () => {
      const clusters = Array.from({ length: 60 }, () => {
        const ease = random() < 0.5 ? 0.25 : 0.95;
        const size = 2 + Math.floor(random() * 8);
        return { size, sum: Array.from({ length: size }, () => random() < ease).filter(Boolean).length };
      });
      const { low, high } = clusteredShare(clusters);
      return low <= 0.6 && 0.6 <= high;
    });
    const coverage = trials.filter(Boolean).length / trials.length;
    expect(coverage).toBeGreaterThan(0.935);
    expect(coverage).toBeLessThan(0.97);
  });

  test('they are finite, and hold the estimate', () => {
    const cluster = fc
      .tuple(fc.nat(9), fc.nat(9))
      .map(([right, wrong]) => ({ sum: right, size: Math.max(1, right + wrong) }));
    fc.assert(
      fc.property(fc.array(cluster), (clusters) => {
        const { value, low, high } = clusteredShare(clusters);
        expect(0 <= low && low <= value && value <= high && high <= 1 && low < high).toBe(true);
      }),
    );
  });
});

describe('set accuracy', () => {
  const member = (set: string, clip: string, keyPlace: string, key: string, answer: string) =>
    mark(`${set}/${clip}`, answer === key ? 'correct' : 'wrong', {
      conflict: { set, match: '0', clip, keyPlace, key, answer },
    });

  test('needs every member right, and flags one answer to opposite keys', () => {
    const [scores] = scoreTasks([
      ...[member('x', '0', 'A', 'left', 'left'), member('x', '1', 'B', 'right', 'right')],
      ...[
        member('y', '0', 'A', 'up', 'up'),
        member('y', '1', 'B', 'down', 'down'),
        member('y', '2', 'C', 'still', 'up'),
      ],
    ]);
    expect(scores?.sets).toMatchObject({ total: 2, correct: 1, accuracy: 50, oneAnswer: 1 });
  });

  test('leaves out groups that one answer, or one letter, would get right', () => {
    const sameMeaning = [member('x', '0', 'A', 'left', 'left'), member('x', '1', 'B', 'left', 'left')];
    const sameLetter = [member('y', '0', 'A', 'up', 'up'), member('y', '1', 'A', 'down', 'down')];
    expect(scoreTasks([...sameMeaning, ...sameLetter])[0]?.sets).toBeNull();
  });
});

test('a comparison pairs items by id, and names each setting that differs', () => {
  const a = [mark('1', 'correct'), mark('2', 'wrong'), mark('3', 'failed'), mark('only a', 'correct')];
  const b = [mark('3', 'correct'), mark('2', 'correct'), mark('1', 'correct')];
  expect(paired(a, b).tasks.t).toMatchObject({
    items: 3,
    a: expect.closeTo(33.33),
    b: 100,
    difference: expect.closeTo(66.67),
  });
  expect(
    settingDifferences({ frames: 8, model: { name: 'm' } }, { frames: 16, subtitles: true, model: { name: 'm' } }),
  ).toEqual([
    { setting: 'frames', a: 8, b: 16 },
    { setting: 'subtitles', a: null, b: true },
  ]);
});

describe('frame sampling', () => {
  test('goes evenly from the first frame to the last', () => {
    const times = Array.from({ length: 100 }, (_, frame) => frame / 25);
    expect(sampleFrames(times, 8)).toEqual([0, 14, 28, 42, 56, 70, 84, 99]);
    expect(sampleFrames(times, 1)).toEqual([49]);
    expect(sampleFrames(times, 3, 1.01, 1.02)).toEqual([25]);
  });

  test('gives distinct frames in order, as many as it can, and none after the window', () => {
    const gaps = fc.array(fc.integer({ min: 1, max: 900 }), { maxLength: 60 });
    fc.assert(
      fc.property(gaps, fc.integer({ min: 1, max: 40 }), fc.nat(9000), fc.nat(9000), (steps, wanted, from, length) => {
        const times = [0, ...steps].map(
          (_, frame) => steps.slice(0, frame).reduce((sum, step) => sum + step, 0) / 1000,
        );
        const [start, end] = [from / 1000, (from + length) / 1000];
        const inside = times.filter((time) => time >= start && time <= end).length;
        const picked = sampleFrames(times, wanted, start, end);
        expect(picked).toHaveLength(Math.min(wanted, Math.max(1, inside)));
        expect(picked).toEqual([...new Set(picked)].sort((a, b) => a - b));
        expect(picked.every((frame) => (times[frame] as number) <= end && frame >= frameAt(times, start))).toBe(true);
      }),
    );
  });
});

test('text stays text in every table format', () => {
  const table = [
    ['name', 'n'],
    ['=HYPERLINK("x")', -1],
    ['<b>a|b</b> & 5%_\\', 2],
  ];
  expect(formatTable(table, 'csv')).toContain(`"'=HYPERLINK(""x"")",-1`);
  expect(formatTable(table, 'markdown')).toContain('| \\<b\\>a\\|b\\</b\\> \\& 5%\\_\\\\ | 2 |');
  expect(formatTable(table, 'latex')).toContain('\\& 5\\%\\_\\textbackslash{} & 2');
});
