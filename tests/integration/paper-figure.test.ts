import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { decodeXML } from 'entities';
import { create } from 'fontkit';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import type { Call, Input } from '../../src/shared/api';
import { cliJson } from '../support/cli';
import { choiceDataset, tempCompassFolder } from '../support/datasets';
import { readJson, write } from '../support/files';
import { dotOn, streamGazeFolder } from '../support/gaze';
import { looksOf, needleSet, ON_TARGET, turnOf, zoom } from '../support/pictures';
import { richDataset } from '../support/rich-items';
import { numbersOn } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const attributesOf = (svg: string, name: string) =>
  [...svg.matchAll(new RegExp(`<${name} ([^>]*)>`, 'g'))].map(([, all]) =>
    Object.fromEntries([...all.matchAll(/([\w:-]+)="([^"]*)"/g)].map(([, key, value]) => [key, value])),
  );

/** The SVG, read back. */
async function drawn(call: Call, request: Omit<Input<'paper.figure'>, 'format'>) {
  const { base64, ...facts } = await call('paper.figure', { ...request, format: 'svg' });
  const svg = Buffer.from(base64, 'base64').toString();
  const images = attributesOf(svg, 'image');
  return {
    ...{ ...facts, svg, images, paths: attributesOf(svg, 'path') },
    texts: [...svg.matchAll(/>([^<]*)<\/text>/g)].map(([, text]) => decodeXML(text)),
    pictures: images.map((image) => Buffer.from(image['xlink:href'].split(',')[1], 'base64')),
  };
}

test('a figure shows the frames that were sent, or those at chosen times, and the starred items by default', async () => {
  const { call, bring, run, folder } = await openWorkspace((seen) => (seen.model === 'm' ? 'It is A.' : 'B'), {
    m: {},
    other: {},
  });
  const dataset = await bring(choiceDataset(folder, 3));
  const runs = [(await run({ dataset, frames: 7 })).id, (await run({ dataset, frames: 7, model: 'other' })).id];
  await expect(drawn(call, { runs })).rejects.toThrow('No item is starred');
  await call('labels.set', { run: runs[1], item: 'q1', change: { starred: true } });

  const figure = await drawn(call, { runs });
  expect(figure.texts.join('|')).toBe(
    '0.0 s|1.3 s|2.6 s|3.9 s|Question 1?|A.|left|B.|right|Key|A. left|m|A. left|other|B. right',
  );
  expect([await numbersOn(figure.pictures), figure.warnings, figure.width]).toEqual([[0, 13, 26, 39], [], 234]);
  // One stroke for the tick and two for the cross.
  expect(figure.paths.filter((path) => path['stroke-width'] === '1.2').map(({ d }) => d.split('L').length)).toEqual([
    3, 2, 2,
  ]);

  const chosen = await drawn(call, { runs, items: ['q0'], at: { q0: [3.05, 1.3] }, replies: true });
  expect([await numbersOn(chosen.pictures), chosen.warnings]).toEqual([
    [13, 30],
    ['q0 shows a frame that m was not sent.'],
  ]);
  expect(chosen.texts).toContain('It is A.');
  await expect(drawn(call, { runs, at: { '': [9] } })).rejects.toThrow('clip.mp4 ends at 4.00 s');
  await expect(drawn(call, { runs, items: ['q9'] })).rejects.toThrow('No result for the item "q9"');
  await expect(drawn(call, { runs, width: '3' })).rejects.toThrow('is no width');

  rmSync(join(folder, 'clip.mp4'));
  expect(await numbersOn((await drawn(call, { runs })).pictures)).toEqual([0, 13, 26, 39]);
});

test('the command writes each format at the width asked for, with its fonts embedded', async () => {
  const { call, bring, run, folder, workspace } = await openWorkspace(() => 'A');
  await run({ dataset: await bring(choiceDataset(folder, 1)) });
  const out = join(folder, 'figure.pdf');
  const { json } = await cliJson([
    'figure',
    'm',
    '--item',
    'q0',
    '--at',
    '0,2',
    '--width',
    'page',
    '--out',
    out,
    '--workspace',
    workspace,
  ]);
  expect(json).toMatchObject({ file: out, items: ['q0'], frames: { q0: [0, 2] } });
  const pdf = readFileSync(out, 'latin1');
  expect(pdf).toContain(`/MediaBox [0 0 495 ${json.height}]`);
  expect([pdf.match(/\/FontFile2/g)?.length, pdf.includes('Helvetica')]).toEqual([2, false]);

  const save = (name: string, more = {}) =>
    call('paper.saveFigure', { runs: ['m'], items: ['q0'], out: join(folder, name), ...more });
  const png = sharp((await save('figure.png', { width: '2in', frames: 1 })).file);
  expect(await png.metadata()).toMatchObject({ width: 800, density: 400 });
  const svg = readFileSync((await save('figure.svg')).file, 'utf8');
  const fonts = [...svg.matchAll(/font\/woff;base64,([^)]+)/g)].map(([, data]) => create(Buffer.from(data, 'base64')));
  expect(fonts.map((font) => [...'QKz'].map((letter) => font.hasGlyphForCodePoint(letter.charCodeAt(0))))).toEqual([
    [true, false, false],
    [false, true, false],
  ]);

  await save('figure.pdf', { frames: 3 });
  write(out, 'my work');
  await expect(save('figure.pdf')).rejects.toThrow('would be replaced');
  await expect(save('figure.jpg')).rejects.toThrow('End the name in .pdf, .svg or .png');
  await expect(save('a.pdf', { at: { q7: [1] } })).rejects.toThrow('--at names "q7"');
  await expect(save('a.pdf', { fonts: [out] })).rejects.toThrow('is not a font');
});

test("a model's reply stays text, within the figure's width and its lines", async () => {
  const reply = `</text><script>alert(1)</script>\u0007 ${'W'.repeat(70)} ${'word '.repeat(50_000)}`;
  const { call, bring, run, folder } = await openWorkspace(() => reply);
  const rows = [{ id: 'q', media: 'p.png', question: 'Что это? abc אבג דה 12 \u{10FFFD}', answer: 'a cup' }];
  const { id } = await run({ dataset: await bring(await richDataset(folder, rows)) });
  const { svg, texts, warnings, width } = await drawn(call, { runs: [id], items: ['q'], lines: 5 });
  const lines = texts.slice(texts.indexOf('?') + 1).slice(-5);
  expect(lines[0]).toMatch(/^<\/text><script>alert\(1\)<\/script> W+$/);
  expect([lines.join('').match(/W/g)?.length, lines[4].at(-1)]).toEqual([70, '…']);
  expect([svg.includes('<script'), svg.includes('\u0007')]).toEqual([false, false]);
  const ends = attributesOf(svg, 'text').map(({ x, textLength }) => Number(x) + Number(textLength));
  expect(Math.max(...ends)).toSatisfy((end) => end <= width + 0.02 && end > width - 8);
  expect(texts.join(' ')).toContain('abc 1 2 דה אבג');
  expect(warnings).toEqual([expect.stringContaining('No font on this machine has \u{10FFFD}')]);
});

test('imported results get their conflicting pair, and a missing video is named', async () => {
  const { call, folder } = await openWorkspace();
  const source = tempCompassFolder(join(folder, 'tc'));
  const videos = Object.entries(readJson(join(source, 'questions/multi-choice.json')));
  const replies = videos.map(([id, { direction }]) => [id, { direction: [{ ...direction[0], prediction: 'A' }] }]);
  write(join(source, 'predictions/lefty/multi-choice.json'), Object.fromEntries(replies));
  await call('import', { path: source });
  const [first, reverse, missing] = ['900', '900_reverse', '17'].map((video) => `multi-choice/${video}/direction/0`);
  const pair = await drawn(call, { runs: ['lefty'], items: [first, reverse, missing], frames: 2, width: 'page' });
  expect(pair.items.map(({ id }) => id)).toEqual([first, reverse, missing]);
  expect(await numbersOn(pair.pictures)).toEqual([0, 49, 100, 149]);
  expect(new Set(pair.images.map(({ y }) => y)).size).toBe(1);
  expect(pair.texts).toEqual(expect.arrayContaining(['(b)', '17.mp4 is not available']));
  expect(pair.warnings).toEqual([
    expect.stringContaining('no frames are on record'),
    expect.stringContaining('17.mp4 is missing'),
  ]);
  const ids = async (more: object) =>
    (await drawn(call, { runs: ['lefty'], items: [reverse], frames: 1, ...more })).items.map(({ id }) => id);
  expect([await ids({}), await ids({ pair: false })]).toEqual([[reverse, first], [reverse]]);
});

/** A rectangle's or an outline's corners, in shares of a picture. */
function within({ x, y, width, height }: Record<string, string>, d: string): number[] {
  const numbers = (d.match(/-?[\d.]+/g) ?? []).map(Number);
  return numbers.map((value, index) => Number((index % 2 ? (value - +y) / +height : (value - +x) / +width).toFixed(2)));
}

test('several media, spans and boxes are drawn where they are', async () => {
  const answer = ({ text }) => (/Where/.test(text) ? '[320, 240, 640, 480]' : /When/.test(text) ? '[[3, 6]]' : 'A');
  const { call, bring, run, folder } = await openWorkspace(answer);
  const runs = [(await run({ dataset: await bring(await richDataset(folder)), frames: 2 })).id];
  const several = await drawn(call, { runs, items: ['two'], at: { 'two#2': [1] } });
  expect(await numbersOn(several.pictures.slice(0, 3))).toEqual([0, 29, 110]);
  expect(several.texts.slice(0, 6)).toEqual(['Video 1', '0.0 s', '2.9 s', 'Video 2', '1.0 s', 'Picture 1']);

  const box = await drawn(call, { runs, items: ['box'] });
  const dashed = box.paths.find((path) => path['stroke-dasharray']);
  expect(within(box.images[0], dashed.d)).toEqual([0.5, 0.5, 1, 0.5, 1, 1, 0.5, 1]);

  const bars = (await drawn(call, { runs, items: ['span'] })).paths
    .filter(({ fill }) => fill !== 'none')
    .map(({ d }) => d.match(/[\d.]+/g).map(Number));
  const [start, , end] = bars[0];
  const seconds = (x: number) => Number(((6 * (x - start)) / (end - start)).toFixed(2));
  expect([bars[1], bars[3], bars[5]].map(([from, , to]) => [seconds(from), seconds(to)])).toEqual([
    [1, 3],
    [3, 6],
    [4, 5],
  ]);
});

test("a search shows its zoom, and a gaze run its ring, around the frame's own dot", async () => {
  const { call, bring, run, folder } = await openWorkspace((seen) =>
    seen.body.tools && turnOf(seen) === 0 ? zoom(ON_TARGET) : '<answer>red</answer>',
  );
  const search = await run({ dataset: await bring(await needleSet(join(folder, 'needle'))) });
  const zoomed = await drawn(call, { runs: [search.id], items: ['0'] });
  expect((await looksOf(zoomed.pictures[1])).colour).toEqual([255, 0, 0]);
  expect(within(zoomed.images[0], zoomed.paths.find((path) => path['stroke-dasharray']).d).slice(0, 6)).toEqual([
    0.5, 0.5, 0.75, 0.5, 0.75, 0.75,
  ]);
  expect(zoomed.texts).toEqual(expect.arrayContaining(['Target', 'Zoom of m', 'red']));

  const dataset = await bring(streamGazeFolder(folder));
  const runs = [
    (await run({ dataset, limit: 1, frames: 2 })).id,
    (await run({ dataset, limit: 1, frames: 2, gaze: true })).id,
  ];
  const [{ id }] = (await call('runs.results', { run: runs[0], offset: 0, limit: 1 })).rows;
  const gaze = await drawn(call, { runs, items: [id] });
  const [image, dot] = [gaze.images[0], await dotOn(gaze.pictures[0])];
  const [left, y, radius] = gaze.paths
    .find(({ stroke }) => stroke === '#ff0000')
    .d.match(/-?[\d.]+/g)
    .map(Number);
  const scale = 640 / image.width;
  expect([(left + radius) * scale, (y - image.y) * scale]).toEqual(dot.map((value) => expect.closeTo(value, -0.5)));
});
