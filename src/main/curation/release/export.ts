// Writes a frozen version, or the dataset as it is now.
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { z } from 'zod';
import type { inputs, Outputs } from '../../../shared/api';
import { cardMarkdown } from '../../../shared/curation/release-card';
import { AppError } from '../../../shared/errors';
import { markdownText } from '../../../shared/tables';
import { count, some } from '../../../shared/text';
import type { Benchmark, OutputFile } from '../../benchmarks/benchmark';
import { custom } from '../../benchmarks/custom/index';
import { CUSTOM_FILE, customLines, onePerReply, writeQuestions } from '../../benchmarks/custom/write';
import { benchmarkOf } from '../../benchmarks/registry';
import type { Services } from '../../benchmarks/services';
import { baseName } from '../../benchmarks/writing';
import { type Intent, realPath, writeOutputs } from '../../formats/outputs';
import { fieldName } from '../../formats/records';
import { statOf } from '../../formats/source';
import { inside, safeName, writeWhole } from '../../formats/write';
import { freeName } from '../../store/database';
import { changesMarkdown } from './changes';
import { SUMS_FILE, sha256Of, sumsText } from './checksums';
import { copyMedia } from './media';
import { readBack } from './read-back';
import type { Release } from './store';
import { checkOutsideSources, writeFolder } from './target';
import { changesOf, releaseOf } from './versions';

type Request = z.output<(typeof inputs)['release.export']>;
type Written = Outputs['release.export'];

interface Layouts {
  own: boolean;
  custom: boolean;
}

function layoutsOf(benchmark: Benchmark, format: string): Layouts {
  const wanted = fieldName(format);
  const names = [...new Set(['all', ...(benchmark.write ? [benchmark.id] : []), 'custom'])];
  if (![...names, 'own', 'jsonl'].includes(wanted))
    throw new AppError('input', `There is no format "${format}" for this dataset. Choose one of: ${names.join(', ')}.`);
  const own = benchmark !== custom && benchmark.write !== undefined && !['custom', 'jsonl'].includes(wanted);
  return { own, custom: !own || wanted === 'all' };
}

const flatItems = ({ unknownFields }: Benchmark, { items }: Release) =>
  unknownFields ? items.map((item) => ({ ...item, extra: unknownFields(item) })) : items;

/** The rows alone, naming the media where they are now. */
async function writeLines(benchmark: Benchmark, release: Release, out: string, intent: Intent): Promise<Written> {
  const from = dirname(out);
  const places = new Map(release.media.map(({ name, path }) => [name, relative(from, path).replaceAll(sep, '/')]));
  await writeOutputs([{ path: out, content: customLines(flatItems(benchmark, release), places) }], intent);
  return { path: out, files: [out], warnings: await readBack(custom, out, onePerReply(release.items)) };
}

function aboutFiles(layouts: Layouts, { title }: Benchmark, media: boolean, warnings: string[]): string {
  const lines = [
    layouts.own && `The folder is in the layout of ${title}. \`framejudge import FOLDER\` reads it.`,
    layouts.custom &&
      `\`${CUSTOM_FILE}\` has a line for each item. \`framejudge import FOLDER/${CUSTOM_FILE}\` reads it.`,
    !media && 'The media are not included. Add `--videos DIR` to the import.',
    `\`sha256sum --check ${SUMS_FILE}\`, or \`framejudge release verify FOLDER\`, checks every file.`,
    ...warnings.map(markdownText),
  ];
  return `\n## Files\n\n${lines.flatMap((line) => (line ? `- ${line}\n` : [])).join('')}`;
}

async function fillFolder(
  services: Services,
  request: Request,
  release: Release,
  layouts: Layouts,
  folder: string,
): Promise<Omit<Written, 'path'>> {
  const { card, items, media } = release;
  const benchmark = benchmarkOf(card);
  const sums = new Map<string, string>();
  const put = async ({ name, content }: OutputFile) => {
    if (sums.has(name)) throw new AppError('input', `A medium would take the place of ${name}. Rename the medium.`);
    writeWhole(inside(folder, name), content);
    sums.set(name, await sha256Of(join(folder, name)));
  };

  const write = benchmark.write ?? writeQuestions;
  const { files, media: places } = write(items, new Map(media.map(({ name, info }) => [name, info])));
  const warnings: string[] = [];
  if (request.media) {
    const copied = await copyMedia(services, media, places, folder);
    for (const [name, sum] of copied.sums) sums.set(name, sum);
    if (copied.missing.length)
      warnings.push(`${count(copied.missing.length, 'missing file')} left out: ${some(copied.missing)}.`);
    if (copied.foreign.length)
      warnings.push(
        `${count(copied.foreign.length, 'file')} left out, being neither video nor picture: ${some(copied.foreign.map(baseName))}.`,
      );
  }
  if (layouts.own) {
    for (const file of files) await put(file);
    warnings.push(...(await readBack(benchmark, folder, items)));
  }
  if (layouts.custom) {
    await put({ name: CUSTOM_FILE, content: customLines(flatItems(benchmark, release), places) });
    warnings.push(...(await readBack(custom, join(folder, CUSTOM_FILE), onePerReply(items))));
  }

  // Examples of findings name the author's own folders.
  const facts = JSON.stringify(
    card,
    (name, value) => (name === 'example' && typeof value === 'string' ? undefined : value),
    2,
  );
  await put({ name: 'release.json', content: `${facts}\n` });
  await put({
    name: 'README.md',
    content: cardMarkdown(card) + aboutFiles(layouts, benchmark, request.media, warnings),
  });
  const { since, changes } = changesOf(services, request);
  if (since !== null) await put({ name: 'CHANGES.md', content: changesMarkdown(since, changes) });
  writeWhole(join(folder, SUMS_FILE), sumsText(sums));
  return { files: [...sums.keys(), SUMS_FILE].sort(), warnings };
}

export async function exportRelease(services: Services, request: Request): Promise<Written> {
  const dataset = services.store.datasets.named(request.dataset);
  const benchmark = benchmarkOf(dataset);
  const layouts = layoutsOf(benchmark, request.format);
  const given = resolve(request.out);
  const name = safeName([dataset.name, request.version].filter(Boolean).join('-'));
  const out = request.within
    ? join(
        given,
        freeName(name, (own) => statOf(join(given, own)) !== undefined),
      )
    : given;
  const oneFile = !request.within && /\.jsonl$/i.test(out);
  if (!(oneFile && request.force && statOf(out))) checkOutsideSources(services.store, out);

  const release = await releaseOf(services, request);
  if (release.items.length === 0) throw new AppError('input', `"${dataset.name}" has no item to export.`);
  if (oneFile && !layouts.custom)
    throw new AppError('input', `The ${benchmark.id} layout is a folder. Name one, or use the format custom.`);
  const written = oneFile
    ? await writeLines(benchmark, release, realPath(out), {
        purpose: ['dataset', services.store.folder, dataset.id, request.version],
        force: request.force,
      })
    : { path: out, ...(await writeFolder(out, (folder) => fillFolder(services, request, release, layouts, folder))) };
  const { rejected } = release.card.review;
  return rejected
    ? { ...written, warnings: [...written.warnings, `${count(rejected, 'rejected item')} left out.`] }
    : written;
}
