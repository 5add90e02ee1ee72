// A drawing as a PDF, an SVG or a PNG.
import { buffer } from 'node:stream/consumers';
import { escapeUTF8 } from 'entities';
import PDFDocument from 'pdfkit';
import subsetFont from 'subset-font';
import { type Box, sizeOfBox } from '../../../shared/geometry';
import type { FigureFormat } from '../../../shared/paper/figure';
import { loadSharp } from '../../media/sharp';
import type { Face } from './fonts';
import { type Drawing, type Shape, short } from './sheet';

type Text = Extract<Shape, { kind: 'text' }>;

const PNG_DPI = 400;
/** A long figure gets fewer dots to the inch, so that it fits in memory. */
const MOST_PNG_PIXELS = 40e6;

const rectOf = (box: Box) => ({ x: box[0], y: box[1], ...sizeOfBox(box) });

function toPdf({ width, height, shapes }: Drawing): Promise<Buffer> {
  // No standard font, which would not be embedded, and a fixed date, so that an unchanged figure is an unchanged file.
  const info = { Creator: 'FrameJudge', CreationDate: new Date(0) };
  const pdf = new PDFDocument({ size: [width, height], margin: 0, font: '', pdfVersion: '1.4', info });
  const faces: Face[] = [];
  for (const shape of shapes) {
    pdf.save();
    if (shape.kind === 'text') {
      if (!faces.includes(shape.face)) pdf.registerFont(`font-${faces.push(shape.face) - 1}`, shape.face.bytes);
      pdf.font(`font-${faces.indexOf(shape.face)}`, shape.size).fillColor(shape.colour);
      // With `features`, the piece is shaped as a whole, as it was when it was measured.
      pdf.text(shape.text, shape.x, shape.y, { lineBreak: false, baseline: 'alphabetic', features: [] });
    } else if (shape.kind === 'picture') {
      pdf.image(shape.jpeg, shape.box[0], shape.box[1], sizeOfBox(shape.box));
    } else {
      const { d, fill, stroke, lineWidth = 1, dash, clip } = shape;
      if (clip) pdf.rect(clip[0], clip[1], clip[2] - clip[0], clip[3] - clip[1]).clip();
      if (dash) pdf.dash(dash[0], { space: dash[1] });
      if (fill) pdf.fillColor(fill).path(d).fill();
      if (stroke) pdf.strokeColor(stroke).lineWidth(lineWidth).lineJoin('round').path(d).stroke();
    }
    pdf.restore();
  }
  pdf.end();
  return buffer(pdf);
}

function tag(name: string, attributes: Record<string, string | number | undefined>, inner = ''): string {
  const given = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : ` ${key}="${typeof value === 'number' ? short(value) : escapeUTF8(value)}"`,
  );
  return `<${name}${given.join('')}${inner ? `>${inner}</${name}>` : '/>'}`;
}

function svgOf(
  { width, height, shapes }: Drawing,
  size: Record<string, string | number>,
  text: (shape: Text) => string,
  style = '',
) {
  const drawn = shapes.map((shape, index) => {
    if (shape.kind === 'text') return text(shape);
    if (shape.kind === 'picture') {
      const address = `data:image/jpeg;base64,${shape.jpeg.toString('base64')}`;
      return tag('image', { ...rectOf(shape.box), preserveAspectRatio: 'none', 'xlink:href': address });
    }
    const { d, fill = 'none', stroke, lineWidth, dash, clip } = shape;
    const paint = { fill, stroke, 'stroke-width': lineWidth, 'stroke-dasharray': dash?.join(' ') };
    const path = tag('path', { d, ...paint, 'clip-path': clip && `url(#clip-${index})` });
    return clip ? tag('clipPath', { id: `clip-${index}` }, tag('rect', rectOf(clip))) + path : path;
  });
  const root = {
    ...{ xmlns: 'http://www.w3.org/2000/svg', 'xmlns:xlink': 'http://www.w3.org/1999/xlink', ...size },
    ...{ viewBox: `0 0 ${short(width)} ${short(height)}`, 'stroke-linejoin': 'round' },
    ...{ 'xml:space': 'preserve', 'text-rendering': 'geometricPrecision' },
  };
  return `${tag('svg', root, ['', style, tag('rect', { width, height, fill: '#fff' }), ...drawn, ''].join('\n'))}\n`;
}

/** Editors ignore embedded fonts, so each text also names its family and says how wide it is. */
async function toSvg(drawing: Drawing): Promise<Buffer> {
  const texts = Map.groupBy(
    drawing.shapes.filter((shape) => shape.kind === 'text'),
    ({ face }) => face,
  );
  const faces = [...texts.keys()];
  const rules: string[] = [];
  for (const [face, own] of texts) {
    const subset = await subsetFont(face.bytes, own.map(({ text }) => text).join(''), {
      targetFormat: 'woff',
    });
    const source = `url(data:font/woff;base64,${subset.toString('base64')})`;
    rules.push(`@font-face{font-family:figure-${faces.indexOf(face)};font-weight:1 1000;src:${source}}`);
  }
  const text = ({ text, face, x, y, size, colour, width }: Text) => {
    const family = `figure-${faces.indexOf(face)},'${face.font.familyName?.replace(/['\\]/g, '')}',sans-serif`;
    const font = { 'font-family': family, 'font-size': size, 'font-weight': face.font['OS/2']?.usWeightClass };
    return tag('text', { x, y, ...font, fill: colour, textLength: width }, escapeUTF8(text));
  };
  const size = { width: `${short(drawing.width)}pt`, height: `${short(drawing.height)}pt` };
  return Buffer.from(svgOf(drawing, size, text, tag('style', {}, rules.join('\n'))));
}

function outlines({ text, face: { font }, x, y, size, colour }: Text): string {
  const { glyphs, positions } = font.layout(text);
  const scale = size / font.unitsPerEm;
  let pen = 0;
  const paths = positions.map(({ xAdvance, xOffset, yOffset }, index) => {
    const path = glyphs[index]?.path.translate(pen + xOffset, yOffset).toSVG();
    pen += xAdvance;
    return path;
  });
  return tag('path', {
    d: paths.join(''),
    fill: colour,
    transform: `matrix(${scale} 0 0 ${-scale} ${short(x)} ${short(y)})`,
  });
}

/** sharp's SVG renderer takes no embedded font, so it gets the glyphs' outlines. */
async function toPng(drawing: Drawing): Promise<Buffer> {
  const { width, height } = drawing;
  const scale = Math.min(PNG_DPI / 72, Math.sqrt(MOST_PNG_PIXELS / (width * height)));
  const svg = svgOf(drawing, { width: Math.round(width * scale), height: Math.round(height * scale) }, outlines);
  const png = loadSharp()(Buffer.from(svg), { unlimited: true }).flatten({ background: '#fff' });
  return Buffer.from(
    await png
      .withDensity(Math.round(72 * scale))
      .png()
      .toBuffer(),
  );
}

export const WRITERS: Record<FigureFormat, (drawing: Drawing) => Promise<Buffer>> = {
  pdf: toPdf,
  svg: toSvg,
  png: toPng,
};
