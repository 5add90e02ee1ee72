import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import sharp from 'sharp';
import { jsonLines, REFERENCE, scratch, write } from '../support/files';
import { ffmpeg, numberedVideo, variableRateVideo } from '../support/videos';
import { type App, expectFrames, importTable, numbersShown, tabLink, test } from './app';
import { audit } from './audit';
import { activate } from './keyboard';

/** Opens these clips as one conflicting set. */
async function playSet(app: App, clips: { media: string; start?: number; end?: number }[]): Promise<void> {
  await importTable(
    app,
    write(
      join(scratch(), 'set.jsonl'),
      jsonLines(clips.map((clip) => ({ ...clip, question: 'Up?', answer: 'yes', group: 'set' }))),
    ),
  );
  await activate(tabLink(app.page, 'Conflicting sets'));
  await expect(app.page.locator('.pane')).toHaveCount(clips.length);
}

const file = (name: string) => join(scratch(), name);

test('three codecs at 29.97 fps step together through every frame, first to last', async ({ launch }) => {
  const app = await launch();
  const same = { frames: 24, rate: '30000/1001' };
  await playSet(app, [
    { media: numberedVideo(file('plain.mp4'), same) },
    { media: numberedVideo(file("it's late 100%.mp4"), { ...same, from: 100, more: ['-output_ts_offset', '1.5'] }) },
    {
      media: numberedVideo(file('hevc.mov'), {
        ...same,
        from: 200,
        codec: ['-c:v', 'libx265', '-pix_fmt', 'yuv420p10le', '-x265-params', 'log-level=none'],
      }),
    },
  ]);
  for (let frame = 0; frame < 24; frame++) {
    await expectFrames(app.page, [frame, 100 + frame, 200 + frame]);
    await app.page.keyboard.press('ArrowRight');
  }
  await expect(app.page.locator('.frame-count')).toHaveText(Array(3).fill('24 / 24'));
  await app.page.keyboard.press('ArrowLeft');
  await expectFrames(app.page, [22, 122, 222]);
});

test('playing keeps videos together, holds a shorter one on its last frame, and stops at the end', async ({
  launch,
}) => {
  const app = await launch();
  const { page } = app;
  const long = numberedVideo(file('long.mp4'), { frames: 100 });
  await playSet(app, [
    { media: long, end: 4 },
    { media: long, start: 5, end: 9 },
    { media: numberedVideo(file('short.mp4'), { frames: 5, from: 500 }) },
  ]);
  await expectFrames(page, [0, 50, 500]);
  await page.keyboard.press('l');
  await page.keyboard.press('Space');
  await expect
    .poll(
      async () => {
        const [a, b] = await numbersShown(page.locator('video'));
        return a && b && a > 8 && a < 38 ? Math.abs(b - 50 - a) : undefined;
      },
      { intervals: [100] },
    )
    .toBeLessThanOrEqual(1);
  await expect(page.getByRole('button', { name: 'Play video' })).toBeVisible();
  await expectFrames(page, [40, 90, 504]);
});

test('long files with the index at the end seek side by side, at a variable rate too', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  const long = numberedVideo(file('long.mp4'), {
    frames: 3000,
    filter: 'noise=alls=40:allf=t',
    more: ['-preset', 'ultrafast'],
  });
  const bytes = readFileSync(long);
  expect(bytes.lastIndexOf('moov')).toBeGreaterThan(5_000_000);
  await playSet(app, [
    { media: long },
    { media: long, start: 100 },
    { media: variableRateVideo(file('variable.mp4')) },
  ]);
  await expectFrames(page, [0, 1000, 0]);
  await page.keyboard.press('End');
  await expectFrames(page, [2999, 2999, 99]);
  await page.keyboard.press('Home');
  for (let second = 0; second < 9; second++) await page.keyboard.press('Shift+ArrowRight');
  await expectFrames(page, [90, 1090, 70]);
});

test('the player shows the shape that the model is sent, and names what it cannot show', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  const photo = await sharp({ create: { width: 400, height: 200, channels: 3, background: 'red' } })
    .withMetadata({ orientation: 6 })
    .jpeg()
    .toBuffer();
  await playSet(app, [
    { media: numberedVideo(file('wide.mp4'), { frames: 3, filter: 'setsar=2' }) },
    { media: write(file('photo.jpg'), photo) },
    { media: write(file('junk.mp4'), 'junk') },
  ]);
  await expect
    .poll(() => page.locator('video').evaluate((video: HTMLVideoElement) => [video.videoWidth, video.videoHeight]))
    .toEqual([384, 96]);
  const shownSize = async (image: SVGImageElement) => {
    const { width, height } = await createImageBitmap(await (await fetch(image.href.baseVal)).blob());
    return [image.width.baseVal.value, image.height.baseVal.value, width, height];
  };
  expect(await page.locator('.pane image').evaluate(shownSize)).toEqual([200, 400, 200, 400]);
  await expect(page.locator('.pane').last()).toContainText('junk.mp4 is not a readable video');
});

test('the player shows the colours that the model is sent, whatever the tags', async ({ launch }) => {
  const app = await launch();
  const green = (size: string, matrix: string, tags: string) => {
    const path = file(`${size}-${matrix}.mp4`);
    const graph = `color=0x00C000:s=${size}:d=0.2,format=rgb24,scale=out_color_matrix=${matrix},format=yuv420p,setparams=${tags}`;
    ffmpeg(['-filter_complex', graph, path]);
    return { media: path };
  };
  await playSet(app, [
    green('1280x720', 'bt709', 'colorspace=unknown'),
    green('1280x720', 'bt601', 'colorspace=smpte170m'),
    green('640x360', 'bt709', 'colorspace=bt709'),
  ]);
  for (const video of [0, 1, 2].map((pane) => app.page.locator('video').nth(pane))) {
    const level = async () => {
      const { data, info } = await sharp(await video.screenshot())
        .removeAlpha()
        .raw()
        .toBuffer({ resolveWithObject: true });
      return Math.abs((data[3 * ((info.height >> 1) * info.width + (info.width >> 1)) + 1] as number) - 192);
    };
    await expect.poll(level).toBeLessThan(6);
  }
});

test('an animated picture plays frame by frame', async ({ launch }) => {
  const app = await launch();
  const gif = numberedVideo(file('a.gif'), { frames: 5, from: 40, codec: [] });
  const webp = await sharp(gif, { animated: true }).webp({ lossless: true }).toBuffer();
  await playSet(app, [{ media: gif }, { media: write(file('a.webp'), webp) }]);
  await expectFrames(app.page, [40, 40]);
  await app.page.keyboard.press('ArrowRight');
  await expectFrames(app.page, [41, 41]);
  await audit(app.page, 'animated-pictures');
});

test('real MPEG-4 Part 2 footage shows a picture', async ({ launch }) => {
  test.skip(!REFERENCE, 'FRAMEJUDGE_REFERENCE_DATA is not set');
  const app = await launch();
  const media = join(REFERENCE, 'gaze/worldCamera.mp4');
  await playSet(app, [{ media }, { media, start: 1 }]);
  await expect
    .poll(() =>
      app.page
        .locator('video')
        .first()
        .evaluate((video: HTMLVideoElement) => video.getVideoPlaybackQuality().totalVideoFrames),
    )
    .toBeGreaterThan(0);
});
