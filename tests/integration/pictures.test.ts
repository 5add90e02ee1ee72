import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import * as fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { Toolbox } from '../../src/main/eval/solvers/tool-loop/tools';
import { firstView } from '../../src/main/eval/solvers/tool-loop/views';
import { drawView, openPicture } from '../../src/main/media/picture-file';
import { MediaService } from '../../src/main/media/service';
import { FileCache } from '../../src/main/store/file-cache';
import { mapBox, mapPoint, type Point, roundBox, type View, wholeOf } from '../../src/shared/geometry';
import { type BoxFormat, holdsTarget } from '../../src/shared/search';
import { scratch, write } from '../support/files';
import { canvas, looksOf, marked } from '../support/pictures';

const ZOOM = 'image_zoom_in_tool_reason';
const PIXELS: BoxFormat = { order: 'xyxy', scale: 'pixels' };
const folder = scratch();

function apply(parent: View, name: string, given: object, box = PIXELS, side = 2048): View {
  return new Toolbox({ box, room: { side } }).use({ id: '', name, arguments: JSON.stringify(given) }, [parent]).view;
}
const placeOf = (view: View) => roundBox(mapBox(view.map, wholeOf(view)));

/** The centre of the light in a picture, found from its pixels alone. */
async function brightSpot(picture: Buffer | string): Promise<Point> {
  const { data, info } = await sharp(picture, { autoOrient: true })
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const floor = data.reduce((most, value) => Math.max(most, value)) / 5;
  let [x, y, total] = [0, 0, 0];
  for (let at = 0; at < data.length; at++) {
    const weight = (data[at] as number) - floor;
    if (weight <= 0) continue;
    x += weight * ((at % info.width) + 0.5);
    y += weight * (Math.floor(at / info.width) + 0.5);
    total += weight;
  }
  return [x / total, y / total];
}

test('after any chain of tools, a marked pixel maps back to within 1 px, whatever the EXIF orientation', async () => {
  const share = fc.double({ min: 0.05, max: 0.6, noNaN: true });
  const step = fc.oneof(
    fc.record({ tool: fc.constantFrom(ZOOM, 'image_crop_tool'), reach: fc.tuple(share, share, share, share) }),
    fc.record({ tool: fc.constant('image_flip_tool'), direction: fc.constantFrom('horizontal', 'vertical') }),
    fc.record({
      tool: fc.constant('image_rotate_tool'),
      angle: fc.oneof(fc.constantFrom(90, 180, 270, -90), fc.integer({ min: -359, max: 359 })),
    }),
    fc.record({ tool: fc.constant('image_sharpen_tool') }),
  );
  const cases = fc.record({
    orientation: fc.integer({ min: 1, max: 8 }),
    mark: fc.tuple(fc.integer({ min: 6, max: 293 }), fc.integer({ min: 6, max: 193 })),
    side: fc.constantFrom(256, 400),
    steps: fc.array(step, { minLength: 1, maxLength: 5, size: 'max' }),
  });
  const orientations = new Set<number>();
  await fc.assert(
    fc.asyncProperty(cases, async ({ orientation, mark: [x, y], side, steps }) => {
      orientations.add(orientation);
      const stored = (await marked(301, 200, [x, y, x + 1, y + 1])).withMetadata({ orientation });
      const path = write(join(folder, 'marked.jpg'), await stored.jpeg({ quality: 100 }).toBuffer());
      const truth = await brightSpot(path);
      const file = await openPicture(path);
      let view = firstView(file, { side });
      let seen = await brightSpot(await drawView(file, view));
      for (const own of steps) {
        // Like a model, it aims by what it was shown.
        const [left = 0, top = 0, right = 0, bottom = 0] =
          'reach' in own ? own.reach.map((part) => 24 + part * side) : [];
        const rectangle = { x: seen[0] - left, y: seen[1] - top, width: left + right, height: top + bottom };
        view = apply(
          view,
          own.tool,
          { ...own, ...rectangle, bbox_2d: [rectangle.x, rectangle.y, seen[0] + right, seen[1] + bottom] },
          PIXELS,
          side,
        );
        seen = await brightSpot(await drawView(file, view));
        const [backX, backY] = mapPoint(view.map, seen);
        expect(Math.hypot(backX - truth[0], backY - truth[1])).toBeLessThanOrEqual(1);
      }
    }),
    { seed: 5, numRuns: 80 },
  );
  expect(orientations.size).toBe(8);
});

describe('the tools', () => {
  const sent = firstView({ width: 4000, height: 3000 }, { side: 1000 });

  test('read a box as the model writes it, and cut it from the original', async () => {
    const box = { bbox_2d: [250, 500, 500, 750] };
    expect(sent).toMatchObject({ width: 1000, height: 750 });
    expect(placeOf(apply(sent, ZOOM, box))).toEqual([1000, 2000, 2000, 3000]);
    expect(placeOf(apply(sent, ZOOM, { bbox_2d: [0.5, 0.25, 0.75, 0.5] }, { order: 'yxyx', scale: 1 }))).toEqual([
      1000, 1500, 2000, 2250,
    ]);
    const view = apply(sent, ZOOM, box, { order: 'xyxy', scale: 1000 });
    expect(placeOf(view)).toEqual([1000, 1500, 2000, 2250]);
    const path = write(
      join(folder, 'big.png'),
      await (await marked(4000, 3000, [1000, 1500, 2000, 2250])).png().toBuffer(),
    );
    expect(await looksOf(await drawView(await openPicture(path), view))).toEqual({
      width: 1000,
      height: 750,
      colour: [255, 255, 255],
    });
  });

  test('clamp a box, grow it to 32 px and scale it up to 262,144 pixels', () => {
    expect(apply(sent, ZOOM, { bbox_2d: [100, 100, 101, 100] })).toMatchObject({ width: 512, height: 512 });
    expect(placeOf(apply(sent, ZOOM, { bbox_2d: [100, 100, 101, 100] }))).toEqual([386, 384, 418, 416]);
    expect(placeOf(apply(sent, ZOOM, { bbox_2d: '[999, -50, 1200, 1]' }))).toEqual([3968, 0, 4000, 32]);
    const strip = apply(sent, ZOOM, { bbox_2d: [0, 0, 70, 10] });
    expect(strip.width * strip.height).toBeGreaterThanOrEqual(262_144);
  });

  test('turn clockwise and mirror as they say', () => {
    const topLeft = (name: string, given: object) => mapPoint(apply(sent, name, given).map, [0, 0]).map(Math.round);
    expect(topLeft('image_rotate_tool', { angle: 90 })).toEqual([0, 3000]);
    expect(topLeft('image_flip_tool', { direction: 'horizontal' })).toEqual([4000, 0]);
    expect(topLeft('image_flip_tool', { direction: 'vertical' })).toEqual([0, 3000]);
  });

  test('sharpen an edge', async () => {
    const soft = await sharp(await (await marked(64, 64, [32, 0, 64, 64], '#aaa', '#555')).png().toBuffer())
      .blur(2)
      .png()
      .toBuffer();
    const file = await openPicture(write(join(folder, 'soft.png'), soft));
    const view = firstView(file, { side: 64 });
    const sharpness = async (own: View) => (await sharp(await drawView(file, own)).stats()).sharpness;
    expect(await sharpness(apply(view, 'image_sharpen_tool', {}))).toBeGreaterThan(1.2 * (await sharpness(view)));
  });

  test('find a target only with a crop that narrows down to it', () => {
    const finds = (bbox_2d: number[]) =>
      holdsTarget(apply(sent, ZOOM, { bbox_2d }), [400, 400, 600, 600], { width: 4000, height: 3000 });
    const boxes = [
      [0, 0, 500, 375],
      [110, 110, 120, 120],
      [0, 0, 110, 375],
      [500, 0, 900, 300],
      [0, 0, 1000, 750],
    ];
    expect(boxes.map(finds)).toEqual([true, true, false, false, false]);
  });
});

describe('a picture file', () => {
  const media = new MediaService(new FileCache(join(folder, 'cache'), 2 ** 30), (_, content) => content);
  const source = media.pictures;

  test('with EXIF orientation 6 is upright for the model and for a crop', async () => {
    const path = write(
      join(folder, 'p [1].jpg'),
      await (await marked(400, 200, [0, 0, 200, 200])).withMetadata({ orientation: 6 }).jpeg().toBuffer(),
    );
    expect(await source.get({ path, maxSide: 4096 })).toMatchObject({ width: 200, height: 400 });
    const whole = firstView(await source.open(path), { side: 4096 });
    const lightness = async (bbox_2d: number[]) =>
      (await looksOf((await source.get({ path, maxSide: 4096, view: apply(whole, ZOOM, { bbox_2d }) })).jpeg))
        .colour[0];
    expect([await lightness([0, 0, 200, 190]), await lightness([0, 210, 200, 400])]).toEqual([255, 0]);
  });

  test.each([
    ['grey', (own: sharp.Sharp) => own.toColourspace('b-w').png()],
    ['16-bit', (own: sharp.Sharp) => own.toColourspace('rgb16').png()],
    ['CMYK', (own: sharp.Sharp) => own.toColourspace('cmyk').jpeg()],
    ['transparent', (own: sharp.Sharp) => own.ensureAlpha(0).webp()],
  ])('that is %s comes out as plain RGB', async (name, encode) => {
    const path = write(join(folder, name), await encode(canvas(40, 30, 'white')).toBuffer());
    expect(await looksOf((await source.get({ path, maxSide: 100 })).jpeg)).toEqual({
      width: 40,
      height: 30,
      colour: [255, 255, 255],
    });
  });

  test.each([
    ['secret.png', 'password'],
    ['drawing.svg', '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'],
  ])('that is no picture is refused by name: %s', async (name, content) => {
    const wanted = { path: write(join(folder, name), content), maxSide: 100 };
    await expect(source.get(wanted)).rejects.toThrow(`${name} is not a readable picture`);
    const asFile = media.asFile({ ...wanted, kind: 'image', frames: 1 }, false, new AbortController().signal);
    await expect(asFile).rejects.toThrow(`${name} is not a readable picture`);
  });

  test('of 200 megapixels is refused from its header', async () => {
    const png = await canvas(8, 8, 'red').png().toBuffer();
    png.writeUInt32BE(20_000, 16);
    png.writeUInt32BE(10_000, 20);
    png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
    await expect(source.get({ path: write(join(folder, 'huge.png'), png), maxSide: 100 })).rejects.toThrow(
      /huge\.png is 20000 x 10000 \(200 megapixels\), and the limit is 200 megapixels/,
    );
  });
});
