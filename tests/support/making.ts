// A kitchen with gaze, and a stand-in for the model that writes questions.

import { join } from 'node:path';
import sharp from 'sharp';
import { write } from './files';
import type { Seen } from './model-server';
import { ffmpeg } from './videos';

/** Each is gazed at for 6 s, 8 s after the one before, and is a patch of one grey level at `x`. */
export const LOOKS = [
  { x: 0.2, main: 'kettle', inside: ['lid'], outside: ['toaster', 'sponge', 'banana'] },
  { x: 0.5, main: 'mug', inside: ['spoon', 'left hand'], outside: ['toaster', 'radio', 'plant', 'table'] },
  { x: 0.8, main: 'knife', inside: [], outside: ['bread', 'jar', 'candle'] },
  { x: 0.35, main: 'pan handle', inside: ['egg'], outside: ['towel', 'clock', 'bottle'] },
];
export const ACTIONS =
  'start,end,text\n11,12,pour the water\n19,20,slice the bread\n27,28,crack an egg\n35,36,wipe the counter\n41,42,open the window\n';
const levelOf = (look: number): number => 60 + 50 * look;

/** 48 s at 4 frames a second. After the four looks come one across a cut (33 to 39 s) and one in the dark (41 to 47 s). */
export function kitchen(folder: string): { video: string; gaze: string } {
  const video = write(join(folder, 'kitchen.mp4'), '');
  const patches = LOOKS.map(
    ({ x }, look) => `drawbox=x=${320 * x - 16}:y=74:w=32:h=32:t=fill:c=0x${levelOf(look).toString(16).repeat(3)}`,
  );
  const cuts = ["drawbox=t=fill:c=0xe0a020:enable='gte(t,36)'", "drawbox=t=fill:c=0x030303:enable='gte(t,40)'"];
  ffmpeg([
    '-f',
    'lavfi',
    '-i',
    'color=0x406090:s=320x180:r=4:d=48',
    '-vf',
    [...patches, ...cuts].join(),
    '-pix_fmt',
    'yuv420p',
    video,
  ]);
  const rows = Array.from({ length: 48 * 20 }, (_, sample) => {
    const time = sample / 20;
    const resting = time % 8 >= 1 && time % 8 <= 7;
    return `${time},${resting ? (LOOKS[Math.floor(time / 8)]?.x ?? 0.65) : ''},${resting ? 0.5 : ''}`;
  });
  return { video, gaze: write(join(folder, 'eyes.csv'), `time,x,y\n${rows.join('\n')}\n`) };
}

/** The mean of red, green and blue at a place given from 0 to 1. */
export async function greyAt(picture: Buffer, x: number, y: number): Promise<number> {
  const { data, info } = await sharp(picture).raw().toBuffer({ resolveWithObject: true });
  const at = 3 * (Math.floor(y * info.height) * info.width + Math.floor(x * info.width));
  return data.subarray(at, at + 3).reduce((sum, level) => sum + level) / 3;
}

const things = (names: string[]) => names.map((name) => ({ name, description: `A ${name}.` }));

/** Names objects by what is really at the centre of the crop, and writes questions from what the prompt says. */
export async function writer({ text, pictures }: Seen): Promise<string> {
  const json = (value: object) => `Here it is:\n\`\`\`json\n${JSON.stringify(value)}\n\`\`\``;
  const after = (label: string) => new RegExp(`${label}: (.*)`).exec(text)?.[1] ?? '';
  if (text.includes('"gazed"')) {
    const grey = await greyAt(pictures[0] as Buffer, 0.5, 0.5);
    const look = LOOKS.find((_, index) => Math.abs(levelOf(index) - grey) < 15);
    return look ? json({ gazed: things([look.main])[0], others: things(look.inside) }) : 'I see nothing.';
  }
  if (text.includes('"objects"'))
    return json({
      objects: things(LOOKS.find(({ main }) => after('not to be listed').startsWith(main))?.outside ?? []),
    });
  if (text.includes('"kind"')) return json({ kind: 'Color', right: 'grey', wrong: ['red', 'green', 'yellow'] });
  if (text.includes('"subject"'))
    return json({ subject: 'counter', value: 'counting up', after: null, type: 'object motion' });
  if (text.includes('"questions"')) {
    const wrong = [after('show instead').split('; ')[0], 'standing still'];
    const questions = ['What is it doing?', 'Which motion can be seen?'];
    return json({ questions: questions.map((question) => ({ question, right: after('Truth'), wrong })) });
  }
  const [right, wrong] = [after('Right'), after('Wrong').split('; ')[0]];
  if (text.includes('"pairs"')) {
    const openings = ['Is it', 'Does the clip show something'].slice(0, text.match(/Right:/g)?.length);
    return json({ pairs: openings.map((opening) => ({ yes: `${opening} ${right}?`, no: `${opening} ${wrong}?` })) });
  }
  if (text.includes('"false"'))
    return json({ true: `It is ${right}.`, false: [wrong, 'spinning', 'melting'].map((own) => `It is ${own}.`) });
  return 'A';
}
