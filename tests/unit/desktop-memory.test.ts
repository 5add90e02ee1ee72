import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Memory, placeWindow } from '../../src/main/hosts/desktop/memory';
import { scratch, write } from '../support/files';

const LAPTOP = { x: 0, y: 25, width: 1280, height: 695 };
const MONITOR = { x: 1280, y: 0, width: 2560, height: 1440 };

test('a window opens where it was, or on the first screen when its own is gone', () => {
  const last = { x: 2000, y: 200, width: 1600, height: 1000 };
  expect(placeWindow(last, [LAPTOP, MONITOR])).toEqual(last);
  expect(placeWindow(last, [LAPTOP])).toEqual(LAPTOP);
  expect(placeWindow(undefined, [MONITOR])).toEqual({ x: 1840, y: 270, width: 1440, height: 900 });
});

test('wherever a window was, it opens wholly on one screen', () => {
  const [place, side] = [fc.integer({ min: -5000, max: 5000 }), fc.integer({ min: 1, max: 5000 })];
  fc.assert(
    fc.property(fc.record({ x: place, y: place, width: side, height: side }), (last) => {
      const { x, y, width, height } = placeWindow(last, [LAPTOP, MONITOR]);
      return [LAPTOP, MONITOR].some(
        (area) => x >= area.x && y >= area.y && x + width <= area.x + area.width && y + height <= area.y + area.height,
      );
    }),
    { seed: 9 },
  );
});

test('recent workspaces are kept latest first, and one that is away is back when its drive is', () => {
  const file = join(scratch(), 'desktop.json');
  const [a, b] = [scratch(), scratch()];
  for (const folder of [a, b, a]) {
    write(join(folder, 'framejudge.db'), '');
    new Memory(file).opened(folder);
  }
  expect(new Memory(file).recent).toEqual([a, b]);
  rmSync(b, { recursive: true });
  new Memory(file).opened(a);
  expect(new Memory(file).recent).toEqual([a]);
  write(join(b, 'framejudge.db'), '');
  expect(new Memory(file).recent).toEqual([a, b]);
});

test.each(['{"recent": [', 'null', '{"recent": 3}', '{"recent": [3], "window": {"x": "far"}}'])(
  'a damaged file is only forgotten: %s',
  (text) => {
    const memory = new Memory(write(join(scratch(), 'desktop.json'), text));
    expect([memory.recent, memory.window]).toEqual([[], undefined]);
  },
);
