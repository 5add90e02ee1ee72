// A baseline for gaze questions: it finds the green dot in each frame, and the coloured object under it.
import { hash } from 'node:crypto';
import { Memo } from '../../formats/memo';
import { decodePicture } from '../../media/pictures';

/** The overlay's own red and green are not among the objects' colours. */
const HUES: [name: string, from: number, to: number][] = [
  ['orange', 18, 36],
  ['yellow', 40, 65],
  ['dot', 105, 135],
  ['blue', 205, 235],
  ['purple', 262, 295],
];
const SIDE = 320;
const NEAR = 0.12;

export interface Glance {
  inView: string[];
  /** Under the dot; with no dot, whatever is nearest the middle. */
  lookedAt: string | undefined;
}

/** Questions on one video share most of their pictures. */
const seenBefore = new Memo<string, Promise<Glance>>(512);

export const glance = (jpeg: Buffer): Promise<Glance> => seenBefore.get(hash('sha1', jpeg), () => lookAt(jpeg));

async function lookAt(jpeg: Buffer): Promise<Glance> {
  const { rgb, width, height } = await decodePicture(jpeg, SIDE);
  const sums = new Map(HUES.map(([name]) => [name, { x: 0, y: 0, pixels: 0 }]));
  for (let at = 0; at < width * height; at++) {
    const r = rgb[3 * at] as number;
    const g = rgb[3 * at + 1] as number;
    const b = rgb[3 * at + 2] as number;
    const high = Math.max(r, g, b);
    const low = Math.min(r, g, b);
    if (high < 120 || low > 0.35 * high) continue;
    const hue =
      (60 *
        (high === r ? (g - b) / (high - low) : high === g ? (b - r) / (high - low) + 2 : (r - g) / (high - low) + 4) +
        360) %
      360;
    const sum = sums.get(HUES.find(([, from, to]) => hue >= from && hue <= to)?.[0] ?? '');
    if (sum)
      Object.assign(sum, {
        x: sum.x + (at % width) / width,
        y: sum.y + Math.floor(at / width) / width,
        pixels: sum.pixels + 1,
      });
  }
  const found = [...sums]
    .filter(([name, { pixels }]) => pixels >= (name === 'dot' ? 6 : 150))
    .map(([name, { x, y, pixels }]) => ({ name, x: x / pixels, y: y / pixels }));
  const dot = found.find(({ name }) => name === 'dot');
  const { x, y } = dot ?? { x: 0.5, y: height / width / 2 };
  const objects = found
    .filter((region) => region !== dot)
    .map((region) => ({ name: region.name, distance: Math.hypot(region.x - x, region.y - y) }));
  const [nearest] = objects.sort((a, b) => a.distance - b.distance);
  return {
    inView: objects.map(({ name }) => name),
    lookedAt: nearest && (!dot || nearest.distance < NEAR) ? nearest.name : undefined,
  };
}

/** How well `claim`, an option or an alert, fits the glances, given what `question` asks. */
export function weighGaze(question: string, claim: string, glances: Glance[]): number {
  const named: string[] = claim.match(/orange|yellow|blue|purple|green|white/g) ?? [];
  const looked = glances
    .flatMap(({ lookedAt }) => lookedAt ?? [])
    .filter((name, index, all) => name !== all[index - 1]);
  const seen = new Set(glances.flatMap(({ inView }) => inView));
  const [first = ''] = named;
  const tests: [RegExp, boolean][] = [
    [/order/, looked.join().includes(named.join())],
    [/never look|look at next/, seen.has(first) && !looked.includes(first)],
    [/not in view/, !seen.has(first)],
    [/Alert me when I look/, looked.includes(first)],
    [/Alert me/, seen.has(first)],
    [/./, looked.at(-1) === first],
  ];
  return tests.find(([asked]) => asked.test(question))?.[1] ? 1 : -1;
}
