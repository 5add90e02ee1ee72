// A visual search on a provider's loopback server.
import { join } from 'node:path';
import sharp from 'sharp';
import { ZOOM_TOOL } from '../../../src/main/models/capabilities';
import { jsonLines, write } from '../files';
import type { Dialect } from './dialect';
import type { Script } from './server';
import { providerWorkspace } from './workspace';

export const ZOOM = { tool: ZOOM_TOOL, input: { bbox_2d: [0, 0, 100, 100], label: 'corner', img_idx: 0 } };
export const searcher: Script = ({ turns }) => (turns < 2 ? ZOOM : { text: '<answer>green</answer>' });

/** One question on a grey picture with a green corner. */
export async function needle<D extends Dialect>(dialect: D, script: Script, settings = {}) {
  const opened = await providerWorkspace(dialect, script, { temperature: null, ...settings });
  const corner = { create: { width: 120, height: 120, channels: 3, background: '#00ff00' } } as const;
  await sharp({ create: { width: 400, height: 400, channels: 3, background: '#808080' } })
    .composite([{ input: corner, left: 0, top: 0 }])
    .toFile(join(opened.folder, 'scene.png'));
  const row = { question: 'What colour is the corner?', answer: 'green', image_path: 'scene.png' };
  return { ...opened, dataset: await opened.bring(write(join(opened.folder, 'needle.jsonl'), jsonLines([row]))) };
}

export const isGreen = async (jpeg: Buffer) => ((await sharp(jpeg).stats()).channels[0]?.mean ?? 255) < 10;
