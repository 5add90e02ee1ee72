// Writes a frozen version, or the dataset as it is now.
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { Outputs, ParsedInput } from '../../../shared/api';
import { cardMarkdown } from '../../../shared/curation/release-card';
import { AppError } from '../../../shared/errors';
import { markdownText } from '../../../shared/tables';
import { count, some } from '../../../shared/text';
import type { OutputFile } from '../../datasets/format';
import { CUSTOM_FILE, customLines } from '../../datasets/table/write';
import { baseName } from '../../datasets/writing';
import type { Benchmark } from '../../eval/benchmark';
import { benchmarkOf } from '../../eval/benchmark';
import type { Services } from '../../eval/services';
import { type Intent, realPath, writeOutputs } from '../../formats/outputs';
import { statOf } from '../../formats/source';
import { inside, safeName, writeWhole } from '../../formats/write';
import { freeName } from '../../store/database';
import type { Release } from '../../store/releases';
import { changesMarkdown } from './changes';
import { SUMS_FILE, sha256Of, sumsText } from './checksums';
import { flatItems, type Layouts, layoutsOf, releaseFiles } from './layouts';
import { copyMedia } from './media';
import { replacedPrompts } from './prompts';
import { proveRelease } from './prove';
import { checkOutsideSources, writeFolder } from './target';
import { changesOf, releaseOf } from './versions';

type Request = ParsedInput<'release.export'>;
type Written = Outputs['release.export'];

/** The rows alone, naming the media where they are now. */
async function writeLines(release: Release, out: string, intent: Intent): Promise<Written> {
  const from = dirname(out);
  const paths = new Map(release.media.map(({ name, path }) => [name, relative(from, path).replaceAll(sep, '/')]));
  await writeOutputs([{ path: out, content: customLines(flatItems(release), paths) }], intent);
  const prompts = Object.keys(release.card.prompts ?? {});
  const warnings = await proveRelease(release, { native: false, custom: true });
  if (prompts.length)
    warnings.push(`One file has no place for the replaced prompts (${some(prompts)}). Export a folder to keep them.`);
  return { path: out, files: [out], warnings };
}

function aboutFiles(layouts: Layouts, { title }: Benchmark, media: boolean, warnings: string[]): string {
  const lines = [
    layouts.native && `The folder is in the layout of ${title}. \`framejudge import FOLDER\` reads it.`,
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
  const { store } = services;
  const { card, items, media } = release;
  const benchmark = benchmarkOf(card);
  const sums = new Map<string, string>();
  const put = async ({ name, content }: OutputFile) => {
    if (sums.has(name)) throw new AppError('input', `A medium would take the place of ${name}. Rename the medium.`);
    writeWhole(inside(folder, name), content);
    sums.set(name, await sha256Of(join(folder, name)));
  };

  const layout = releaseFiles(release, layouts);
  const warnings: string[] = [];
  if (request.media) {
    const copied = await copyMedia(services, media, layout, folder);
    for (const [name, sum] of copied.sums) sums.set(name, sum);
    if (copied.missing.length)
      warnings.push(`${count(copied.missing.length, 'missing file')} left out: ${some(copied.missing)}.`);
    if (copied.foreign.length)
      warnings.push(
        `${count(copied.foreign.length, 'file')} left out, being neither video nor picture: ${some(copied.foreign.map(baseName))}.`,
      );
  }
  for (const file of layout.files) await put(file);
  warnings.push(...(await proveRelease(release, layouts)));
  const unkept = card.prompts ? [] : Object.keys(replacedPrompts(store, store.datasets.named(request.dataset), items));
  if (unkept.length)
    warnings.push(
      `This version was frozen without its prompts, so runs elsewhere use the bundled ${some(unkept)}. Freeze a new version to keep yours.`,
    );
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
        freeName(name, (candidate) => statOf(join(given, candidate)) !== undefined),
      )
    : given;
  const oneFile = !request.within && /\.jsonl$/i.test(out);
  if (!(oneFile && request.force && statOf(out))) checkOutsideSources(services.store, out);

  const release = await releaseOf(services, request);
  if (release.items.length === 0) throw new AppError('input', `"${dataset.name}" has no item to export.`);
  if (oneFile && !layouts.custom)
    throw new AppError('input', `The ${benchmark.id} layout is a folder. Name one, or use the format custom.`);
  const written = oneFile
    ? await writeLines(release, realPath(out), {
        purpose: ['dataset', services.store.folder, dataset.id, request.version],
        force: request.force,
      })
    : { path: out, ...(await writeFolder(out, (folder) => fillFolder(services, request, release, layouts, folder))) };
  const { rejected } = release.card.review;
  return rejected
    ? { ...written, warnings: [...written.warnings, `${count(rejected, 'rejected item')} left out.`] }
    : written;
}
