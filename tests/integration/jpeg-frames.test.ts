// ffmpeg's JPEG frames are held to what an exact conversion to RGB and libjpeg would give.
import { join } from 'node:path';
import { Readable } from 'node:stream';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { decodeFrames, type Pass } from '../../src/main/media/decode';
import { Decoder } from '../../src/main/media/decoder';
import { jpegsIn } from '../../src/main/media/jpeg-frames';
import { encodeJpeg } from '../../src/main/media/pictures';
import { probeVideo } from '../../src/main/media/probe';
import { scratch } from '../support/files';
import { withEachFfmpeg } from '../support/media';
import { ffmpeg } from '../support/videos';

const WANTED = [1, 4];
/** Saturated and smooth, so that a wrong matrix or range shows and the sampling of colour does not. */
const SOURCE = "color=size=128x96:duration=0.2,format=gbrp,geq=r='2*X':g='255-2*Y-8*N':b='X+Y+12*sin(X)'";
const tagged = (matrix: string, range: string, format = 'yuv420p') => [
  ...['-vf', `scale=out_color_matrix=${matrix}:out_range=${range},format=${format}`],
  ...['-colorspace', matrix === 'bt2020' ? 'bt2020nc' : matrix, '-color_range', range, '-crf', '5'],
];

const VIDEOS: [name: string, options: string[], width: number, height: number][] = [
  ['601.mp4', tagged('smpte170m', 'tv'), 128, 96],
  ['601-full-10-bit.mp4', tagged('smpte170m', 'pc', 'yuv420p10le'), 96, 72],
  ['709.mp4', tagged('bt709', 'tv'), 128, 96],
  ['709-odd.mp4', tagged('bt709', 'tv'), 101, 75],
  ['709-full.mp4', tagged('bt709', 'pc'), 96, 72],
  ['2020.mp4', tagged('bt2020', 'tv'), 96, 72],
  ['rgb.mkv', ['-c:v', 'ffv1'], 128, 96],
];

function videoOf(name: string, options: string[]): string {
  const path = join(scratch(), name);
  ffmpeg(['-f', 'lavfi', '-i', SOURCE, ...options, path]);
  return path;
}

const plainly = async (pass: Pass) => (await Array.fromAsync(decodeFrames(pass, WANTED))).map(({ picture }) => picture);

async function distance(jpeg: Buffer, rgb: Buffer): Promise<number> {
  const levels = await sharp(jpeg).raw().toBuffer();
  return levels.reduce((sum, level, at) => sum + Math.abs(level - rgb[at]), 0) / rgb.length;
}

withEachFfmpeg(() => {
  test.each(VIDEOS)(
    '%s: frames are as true as libjpeg’s, by every way of decoding',
    async (name, options, width, height) => {
      const path = videoOf(name, options);
      const pass = { path, probe: await probeVideo(path), size: { width, height } };
      const jpegs: Buffer[] = [];
      await new Decoder().decode({ ...pass, asJpeg: true }, WANTED, async ({ picture }) => void jpegs.push(picture));
      if (name === '709.mp4') expect(jpegs).toEqual(await plainly({ ...pass, asJpeg: true }));
      const [, rgb] = await plainly(pass);
      const reference = await encodeJpeg(rgb, pass.size);
      // At an odd size the colours lie up to half a pixel off. A wrong matrix costs over 5 levels.
      const margin = width % 2 ? 1.5 : 0.5;
      expect(await distance(jpegs[1], rgb)).toBeLessThan((await distance(reference, rgb)) + margin);
      expect(await sharp(jpegs[1]).metadata()).toMatchObject({ width, height, chromaSubsampling: '4:2:0' });
    },
  );
});

test('a stream of JPEG files is cut rightly, wherever its chunks end', async () => {
  const files = ['ffd801ff00d9ffd9', 'ffd8ffd9', 'ffd802ffd9'];
  const bytes = Buffer.from(`${files.join('')}ffd803`, 'hex');
  for (let size = 1; size <= bytes.length; size++) {
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    expect((await Array.fromAsync(jpegsIn(Readable.from(chunks)))).map((file) => file.toString('hex'))).toEqual(files);
  }
});
