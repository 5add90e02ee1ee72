import { html } from 'hono/html';
import { attemptName } from '../../../shared/attempts';
import { cornersOf, type Point, type Size } from '../../../shared/geometry';
import { parseBox, parseSpans, type Span } from '../../../shared/targets';
import { type Sample, sampleName } from '../logs/format';
import { type Html, outcomeTag, page } from './page';

export interface SamplePictures {
  /** A data URI, or an address on the web that the user allowed. */
  original?: string;
  /** Data URIs by file name. */
  files: Map<string, string>;
  /** Why any picture is not here. */
  notes: string[];
}

const block = (title: string, text: string | null | undefined): Html | undefined =>
  text ? html`<section><h3>${title}</h3><pre>${text}</pre></section>` : undefined;

function outline(corners: Point[], label: string, look: string, { width, height }: Size): Html {
  const [x = 0, y = 0] = (look === 'target' ? corners[3] : corners[0]) ?? [];
  return html`<svg class="${look}" viewBox="0 0 ${width} ${height}" preserveAspectRatio="none" data-step="${label}"><polygon class="halo" points="${corners.join(' ')}"/><polygon points="${corners.join(' ')}"/></svg>
<span class="${look}" data-step="${label}" style="left:${(100 * x) / width}%;top:${(100 * y) / height}%">${label}</span>`;
}

const attemptLines = ({ attempts }: Sample): string | undefined =>
  attempts?.map((attempt) => `${attemptName(attempt, attempts)}: ${attempt.outcome}. ${attempt.why}`).join('\n');

/** The key's spans above the reply's, on one time axis. */
function timeline({ kind, answer, prediction, frames }: Sample): Html | undefined {
  if (kind !== 'spans') return undefined;
  const [key = [], given = []] = [answer, prediction].map((text) => parseSpans(text ?? ''));
  const times = [...frames.map(({ time }) => time ?? 0), ...key.flat(), ...given.flat()];
  const last = times.reduce((most, time) => Math.max(most, time), 0) || 1;
  const bar = ([start, end]: Span) =>
    html`<i title="${start} to ${end} s" style="left:${(100 * start) / last}%;width:${(100 * (end - start)) / last}%"></i>`;
  return html`<div class="timeline"><span>Key</span><div class="key">${key.map(bar)}</div><span>Reply</span><div>${given.map(bar)}</div>
<span></span><small><span>0 s</span><span>${last.toFixed(1)} s</span></small></div>`;
}

function stage(sample: Sample, { original, files }: SamplePictures): Html {
  const { original_image: size, tool_steps, bbox, frames, media } = sample;
  const [key, given] = [sample.answer, sample.prediction].map((text) => sample.kind === 'box' && parseBox(text ?? ''));
  const steps = tool_steps.flatMap((step) => step.picture ?? []);
  const outlines = size && [
    ...steps.map(({ corners, img_idx }) => outline(corners, String(img_idx), 'step', size)),
    bbox && outline(cornersOf(bbox), 'target', 'target', size),
    key ? outline(cornersOf(key), 'key', 'target', size) : undefined,
    given ? outline(cornersOf(given), 'reply', 'step', size) : undefined,
  ];
  const figure = ({ file, time }: Sample['frames'][number]) =>
    html`<figure><img src="${files.get(file)}" alt="A frame that was sent"><figcaption>${time === null ? 'picture' : `${time.toFixed(2)} s`}</figcaption></figure>`;
  const strips = Map.groupBy(
    frames.filter(({ file }) => files.has(file)),
    (frame) => frame.media,
  );
  return html`${timeline(sample)}${original && html`<div class="picture"><img src="${original}" alt="${media}"><div class="outlines">${outlines}</div></div>`}
${original && outlines?.some(Boolean) ? html`<label><input type="checkbox" id="boxes" checked> Show the boxes</label>` : ''}
${[...strips].map(([name, shown]) => html`<h3>What the model saw${name && ` of ${name}`}</h3><div class="frames">${shown.map(figure)}</div>`)}`;
}

function turns({ turns: all, tool_steps }: Sample, { files }: SamplePictures): Html[] {
  const step = ({ tool, arguments: given, result, picture, found_target }: Sample['tool_steps'][number]) =>
    html`<div class="tool" data-step="${picture?.img_idx}"><p><b>${picture ? `${picture.img_idx}. ` : ''}${tool}</b> ${found_target ? html`<span class="outcome correct">holds the target</span>` : ''}</p>
<pre>${given}</pre>${picture && files.has(picture.file) ? html`<img src="${files.get(picture.file)}" alt="Picture ${picture.img_idx}">` : ''}<small>${result}</small></div>`;
  return all.map(({ text, reasoning }, turn) => {
    const name = all.length > 1 ? `Turn ${turn + 1}: ` : '';
    return html`${block(`${name}Reasoning`, reasoning)}${block(`${name}Reply`, text)}${tool_steps.filter((step) => step.turn === turn).map(step)}`;
  });
}

export function samplePage(
  run: string,
  sample: Sample,
  pictures: SamplePictures,
  [previous, next]: (number | undefined)[],
): Promise<string> {
  const link = (index: number | undefined, rel: string, label: Html) =>
    index === undefined ? '' : html`<a rel="${rel}" href="${sampleName(index)}.html">${label}</a>`;
  const facts = {
    'Answer given': sample.prediction ?? '(none)',
    Key: sample.answer ?? '(none)',
    'Also right': sample.alt_answers?.join(' | '),
    'Always wrong': sample.neg_answers?.join(' | '),
    Target: sample.found_target === null ? undefined : sample.found_target ? 'A crop held it' : 'No crop held it',
    Tokens: sample.tokens.input ? `${sample.tokens.input} in, ${sample.tokens.output} out` : undefined,
    IoU: sample.values?.iou?.toFixed(2),
    Media: [sample.media, ...(sample.more_media ?? [])].join(', '),
  };
  const remote = pictures.original?.startsWith('data:') === false ? new URL(pictures.original).origin : undefined;
  return page(
    `${sample.id} · ${run}`,
    html`<header><nav><a href="index.html">${run}</a>${link(previous, 'prev', html`&larr; Previous`)}${link(next, 'next', html`Next &rarr;`)}</nav>
<p>${outcomeTag(sample.outcome)} <span class="muted">${[`Sample ${sample.index}`, sample.id, ...sample.categories].join(' · ')}</span></p></header>
<main class="sample"><div class="stage">${stage(sample, pictures)}${pictures.notes.map((note) => html`<p class="muted">${note}</p>`)}</div>
<div class="card story"><h1>${sample.question}</h1>
<dl>${Object.entries(facts).map(([name, value]) => value && html`<dt>${name}</dt><dd>${value}</dd>`)}</dl><p>${sample.why}</p>${block('Repeats and rotations (the first is shown below)', attemptLines(sample))}
${turns(sample, pictures)}${block(`Verdict of ${sample.judge_result?.model}`, sample.judge_result?.reply)}${block('Prompt sent', sample.prompt)}</div></main>`,
    remote,
  );
}
