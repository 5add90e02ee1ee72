// Items of some runs as a figure, for the app's preview and for every file alike.

import { extname, resolve } from 'node:path';
import type { Input } from '../../../shared/api';
import { decidingAttempt } from '../../../shared/attempts';
import { AppError } from '../../../shared/errors';
import { askedOf, keyText } from '../../../shared/items';
import {
  DEFAULT_LINES,
  FIGURE_FORMATS,
  type FigureFacts,
  type FigureFormat,
  type FrameChoice,
  pointsOf,
} from '../../../shared/paper/figure';
import { withoutReasoning } from '../../../shared/reading/clean';
import type { ResultDetail } from '../../../shared/runs';
import { parseSpans, type Span, shortTarget } from '../../../shared/targets';
import { clip, count, some } from '../../../shared/text';
import { writeOutputs } from '../../formats/outputs';
import type { Services } from '../services';
import type { Block, Panel, Timeline } from './content';
import { WRITERS } from './files';
import { Fonts } from './fonts';
import { type Answers, choosePanels } from './items';
import { abreastIn, layOut } from './layout';
import { namedRuns } from './runs';
import { type LoadedStrip, stripsOf } from './strips';
import { Typesetter } from './text';

type Request = Omit<Input<'paper.figure'>, 'format'>;

/** A letter page's text is 9 inches high. */
const PAGE_HEIGHT = 648;

/** The answer that was read, where that says it all, and otherwise the model's own words. */
function answerText(result: ResultDetail, inOwnWords?: boolean): string {
  const { item, score, trace } = result;
  const { answer, rotation = 0 } = { ...result, ...result.attempts?.[decidingAttempt(score)] };
  if (!answer.reply) return 'No reply';
  const words = withoutReasoning(answer.reply.text ?? '') || '(empty reply)';
  // A judge rules on all of an open reply, except after a search, which ends in a short answer.
  const read = item.kind === 'open' ? (score.matched || trace ? score.read : null) : (score.chosen ?? score.read);
  // Words under a rotation name other letters than the figure shows.
  if ((inOwnWords && rotation === 0) || item.check || read === null) return words;
  return item.kind === 'spans' ? shortTarget(item.kind, read) : keyText({ ...item, key: read });
}

function timelineOf(answers: Answers, strips: LoadedStrip[]): Timeline | undefined {
  const { kind, key, evidence, media } = answers[0].result.item;
  const lane = (name: string, spans?: Span[], answer?: number) => (spans?.length ? { name, spans, answer } : []);
  const predicted = answers.flatMap(({ name, result }, index) =>
    lane(name, parseSpans(result.score.read ?? ''), index),
  );
  const lanes = [
    kind === 'spans' ? [lane('Key', parseSpans(key ?? '')), predicted].flat() : [],
    lane('Evidence', evidence?.spans),
  ].flat();
  if (lanes.length === 0) return undefined;
  const { chosen: frames = [], duration } = strips[0]?.choice ?? {};
  const latest = Math.max(...frames, ...lanes.flatMap(({ spans }) => spans.flat()));
  return {
    start: media.start ?? 0,
    end: Math.min(media.end ?? duration ?? latest, duration ?? Number.POSITIVE_INFINITY),
    frames,
    lanes,
  };
}

function blockOf(answers: Answers, strips: LoadedStrip[], { replies }: Request): Block {
  const asked = askedOf(answers[0].result.item);
  return {
    strips,
    timeline: timelineOf(answers, strips),
    question: `${answers[0].result.item.check ? 'Asked for a caption, which is graded on: ' : ''}${asked.question}`,
    options: asked.options,
    key: asked.key === null ? '(none)' : `${keyText(asked)}${asked.kind === 'spans' ? ' s' : ''}`,
    answers: answers.map(({ name, result }) => ({
      name,
      outcome: result.score.outcome,
      text: answerText(result, replies),
    })),
  };
}

export async function drawFigure(
  services: Services,
  request: Request,
  format: FigureFormat,
): Promise<FigureFacts & { content: Buffer }> {
  const { at = {}, lines = DEFAULT_LINES } = request;
  const [width, runs, fonts] = [
    pointsOf(request.width),
    namedRuns(services.store, request.runs),
    new Fonts(request.fonts),
  ];
  for (const { run } of runs) await services.gradebook.prepare(run, request.reader);
  const chosen = await choosePanels(services, runs, request);
  const [warnings, panels, choices] = [new Set<string>(), [] as Panel[], [] as FrameChoice[]];
  for (const members of chosen) {
    const room = width / abreastIn(members.length, width);
    const panel: Panel = [];
    for (const answers of members) {
      const strips = await stripsOf(services, {
        answers,
        // Four wide frames in a column and six on a page, or half as many again if they are upright.
        count: (size) => request.frames ?? Math.round((2.2 + room / 130) * (size.width < size.height ? 1.5 : 1)),
        timesFor: (strip) => (Object.hasOwn(at, strip) ? at[strip] : at['']),
        warn: (message) => warnings.add(message),
      });
      for (const { name, result } of answers)
        if (result.score.machineOutcome) warnings.add(`The outcome of ${name} on ${result.item.id} was set by hand.`);
      choices.push(...strips.flatMap(({ choice }) => choice ?? []));
      panel.push(blockOf(answers, strips, request));
    }
    panels.push(panel);
  }
  const drawing = layOut(panels, new Typesetter(fonts), width, lines);
  if (fonts.lacking.size)
    warnings.add(
      `No font on this machine has ${some([...fonts.lacking], 8)}, so a box stands for each. Install one that does, such as a Noto font.`,
    );
  if (drawing.height > PAGE_HEIGHT)
    warnings.add(
      `The figure is ${(drawing.height / 72).toFixed(1)} inches high, which is more than a page. Choose fewer than ${count(chosen.flat().length, 'item')}, or fewer frames or lines.`,
    );
  const items = chosen.flat().map(([{ result }]) => ({
    id: result.item.id,
    mediaId: result.mediaId,
    question: clip(askedOf(result.item).question, 200),
  }));
  return {
    content: await WRITERS[format](drawing),
    width,
    height: drawing.height,
    items,
    strips: choices,
    warnings: [...warnings],
  };
}

export async function saveFigure(services: Services, { out, force, ...request }: Input<'paper.saveFigure'>) {
  const file = resolve(out);
  const format = FIGURE_FORMATS.find((name) => name === extname(file).slice(1).toLowerCase());
  if (!format) throw new AppError('input', `A figure cannot be written as ${out}. End the name in .pdf, .svg or .png.`);
  const { content, ...facts } = await drawFigure(services, request, format);
  const keys = facts.strips.map(({ key }) => key);
  const stray = Object.keys(request.at ?? {}).find((key) => key && !keys.includes(key));
  if (stray)
    throw new AppError(
      'input',
      `--at names "${stray}", which is no video of this figure. It has: ${some(keys, 10) || 'none'}.`,
    );
  // Its frames and its style may change while a paper is written, and it is still the same figure.
  await writeOutputs([{ path: file, content }], {
    purpose: ['figure', services.store.folder, request.runs, request.items],
    force,
  });
  return { file, ...facts };
}
