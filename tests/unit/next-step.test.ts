import { expect, test } from 'vitest';
import { nextStep } from '../../src/shared/arena/next';

test('an arena is led from its videos to its ratings, and back to judging after it evolves', () => {
  const arena = {
    ...{ name: 'a', source: '', videos: 2, missing: 0, questions: 0, battles: 0, waiting: 0 },
    ...{ votes: 0, modelVerdicts: 0, unread: 0, proposed: 0 },
  };
  const life = [
    [{}, 'ask'],
    [{ questions: 6 }, 'answer'],
    [{ battles: 6, waiting: 6 }, 'finish'],
    [{ waiting: 0 }, 'judge'],
    [{ votes: 2 }, 'judge'],
    [{ modelVerdicts: 5, unread: 1 }, 'rate'],
    [{ proposed: 3 }, 'decide'],
    [{ proposed: 0, battles: 9, waiting: 3 }, 'finish'],
    [{ waiting: 0 }, 'judge'],
  ] as const;
  expect(life.map(([change]) => nextStep(Object.assign(arena, change)))).toEqual(life.map(([, next]) => next));
});
