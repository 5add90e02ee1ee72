import { formatTable, TABLE_EXTENSIONS, TABLE_FORMATS, type Table, type TableFormat } from '../../shared/tables';

const TABLE_NAMES = { csv: 'CSV', markdown: 'Markdown', latex: 'LaTeX' };

export function download(name: string, content: Blob | string): void {
  const url = URL.createObjectURL(typeof content === 'string' ? new Blob([content]) : content);
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

async function downloadPlot(name: string, svg: Element, format: 'svg' | 'png'): Promise<void> {
  const vector = new Blob([new XMLSerializer().serializeToString(svg)], { type: 'image/svg+xml' });
  if (format === 'svg') return download(`${name}.svg`, vector);
  const image = Object.assign(new Image(), { src: URL.createObjectURL(vector) });
  await image.decode();
  const canvas = new OffscreenCanvas(3 * image.width, 3 * image.height);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  download(`${name}.png`, await canvas.convertToBlob());
}

/** Menu choices that save a plot. */
export function plotSaves(name: string, draw: () => Element) {
  return (['svg', 'png'] as const).map((format) => ({
    label: `Plot as ${format.toUpperCase()}`,
    run: () => downloadPlot(name, draw(), format),
  }));
}

export function tableSaves(name: string, table: (format: TableFormat) => Table | Promise<Table>, notes?: string[]) {
  return TABLE_FORMATS.map((format) => ({
    label: `Table as ${TABLE_NAMES[format]}`,
    run: async () => download(`${name}.${TABLE_EXTENSIONS[format]}`, formatTable(await table(format), format, notes)),
  }));
}
