// Writes a frozen version, or the dataset as it is now.
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { Outputs, ParsedInput } from '../../../shared/api';
import type { NextCommand } from '../../../shared/curation/release-api';
import { cardMarkdown } from '../../../shared/curation/release-card';
import { AppError } from '../../../shared/errors';
import { isWithheld } from '../../../shared/items';
import { markdownText } from '../../../shared/tables';
import { count, some } from '../../../shared/text';
import { BENCHMARK_FILE } from '../../datasets/benchmark-file';
import type { OutputFile } from '../../datasets/format';
import { OWN_TABLE } from '../../datasets/manifest';
import { CUSTOM_FILE, customLines } from '../../datasets/table/write';
import { baseName } from '../../datasets/writing';
import { benchmarkOf } from '../../eval/benchmark';
import type { Services } from '../../eval/services';
import { type Intent, realPath, writeOutputs } from '../../formats/outputs';
import { statOf } from '../../formats/source';
import { inside, safeName, writeWhole } from '../../formats/write';
import { freeName } from '../../store/database';
import type { Release } from '../../store/releases';
import { changesMarkdown } from './changes';
import { SUMS_FILE, sha256Of, sumsText } from './checksums';
import { flatItems, layoutsOf, releaseFiles } from './layouts';
import { copyMedia } from './media';
import { type Prepared, prepare } from './prepare';
import { replacedPrompts } from './prompts';
import { proveRelease } from './prove';
import { checkOutsideSources, writeFolder } from './target';
import { planTool } from './tools/index';

type Request = ParsedInput<'release.export'>;
type Written = Outputs['release.export'];
type Filled = Pick<Written, 'files' | 'warnings' | 'commands'>;

/** The rows alone, naming the media where they are now. */
async function writeLines(release: Release, out: string, intent: Intent): Promise<Filled & { path: string }> {
  if (release.media.some(({ hidden }) => hidden) && release.items.some(isWithheld))
    throw new AppError(
      'input',
      "One file would name the hidden split's media as you did, which may give keys away. Export a folder, or give --keys all for a private copy.",
    );
  const from = dirname(out);
  const paths = new Map(release.media.map(({ name, path }) => [name, relative(from, path).replaceAll(sep, '/')]));
  await writeOutputs([{ path: out, content: customLines(flatItems(release), paths) }], intent);
  const prompts = Object.keys(release.card.prompts ?? {});
  const warnings = await proveRelease(release, { native: false, custom: true });
  if (prompts.length)
    warnings.push(`One file has no place for the replaced prompts (${some(prompts)}). Export a folder to keep them.`);
  return { path: out, files: [out], warnings, commands: [] };
}

/** Quoted for a shell where it needs to be. */
function shellPath(path: string): string {
  if (process.platform === 'win32') return /^[\w.:\\-]+$/.test(path) ? path : `"${path}"`;
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

function aboutFiles(
  { layouts, release, limits }: Prepared,
  media: boolean,
  notes: string[],
  commands: NextCommand[],
): string {
  const lines = [
    layouts.native &&
      `The folder is in the layout of ${release.card.benchmarkTitle}. \`framejudge import FOLDER\` reads it.`,
    layouts.ownTable &&
      `\`${BENCHMARK_FILE}\` and \`${OWN_TABLE}\` are FrameJudge's, and hold every item. \`framejudge run FOLDER --model MODEL\` runs them.`,
    layouts.custom &&
      `\`${CUSTOM_FILE}\` has a line for each item. \`framejudge import FOLDER/${CUSTOM_FILE}\` reads it.`,
    ...commands.map(({ title, command }) => `${markdownText(title)}: \`${command}\``),
    !media && 'The media are not included. Add `--videos DIR` to the import.',
    `\`sha256sum --check ${SUMS_FILE}\`, or \`framejudge release verify FOLDER\`, checks every file.`,
    ...[...limits, ...notes].map(markdownText),
  ];
  return `\n## Files\n\n${lines.flatMap((line) => (line ? `- ${line}\n` : [])).join('')}`;
}

async function fillFolder(
  services: Services,
  request: Request,
  prepared: Prepared,
  folder: string,
  out: string,
): Promise<Filled> {
  const { store } = services;
  const { release, layouts } = prepared;
  const { card, items, media } = release;
  const sums = new Map<string, string>();
  const sum = async (name: string) => sums.set(name, await sha256Of(join(folder, name)));
  const put = async ({ name, content }: OutputFile) => {
    if (sums.has(name)) throw new AppError('input', `A medium would take the place of ${name}. Rename the medium.`);
    writeWhole(inside(folder, name), content);
    await sum(name);
  };

  const plan = layouts.tool && (await planTool(services, layouts.tool, release, request.media));
  const layout = releaseFiles(release, layouts, plan?.places);
  const copied = request.media ? await copyMedia(services, media, layout, folder) : undefined;
  const { missing = [], foreign = [] } = copied ?? {};
  for (const [name, sum] of copied?.sums ?? []) sums.set(name, sum);
  const tool = await plan?.write(
    folder,
    copied ? media.flatMap(({ name }) => (sums.has(layout.media.get(name) ?? '') ? [] : name)) : [],
  );
  for (const name of tool?.written ?? []) await sum(name);
  for (const file of [...layout.files, ...(tool?.files ?? [])]) await put(file);
  const unkept = card.prompts ? [] : Object.keys(replacedPrompts(store, store.datasets.named(request.dataset), items));
  const warnings = [
    missing.length > 0 && `${count(missing.length, 'missing file')} left out: ${some(missing.map(baseName))}.`,
    foreign.length > 0 &&
      `${count(foreign.length, 'file')} left out, being neither video nor picture: ${some(foreign.map(baseName))}.`,
    ...(tool?.warnings ?? []),
    ...(await proveRelease(release, layouts, layout)),
    unkept.length > 0 &&
      `This version was frozen without its prompts, so runs elsewhere use the bundled ${some(unkept)}. Freeze a new version to keep yours.`,
  ].filter((warning) => warning !== false);
  const about = aboutFiles(prepared, request.media, warnings, tool?.commands('FOLDER') ?? []);
  await put({ name: 'README.md', content: (tool?.header ?? '') + cardMarkdown(card) + about });
  if (card.previous !== null)
    await put({ name: 'CHANGES.md', content: changesMarkdown(card.previous, prepared.changes(card.previous)) });
  writeWhole(join(folder, SUMS_FILE), sumsText(sums));
  return { files: [...sums.keys(), SUMS_FILE].sort(), warnings, commands: tool?.commands(shellPath(out)) ?? [] };
}

export async function exportRelease(services: Services, request: Request): Promise<Written> {
  const dataset = services.store.datasets.named(request.dataset);
  const { custom } = layoutsOf(benchmarkOf(dataset), request.format);
  const given = resolve(request.out);
  const name = safeName(
    [dataset.name, request.version, request.keys === 'private' && 'private'].filter(Boolean).join('-'),
  );
  const out = request.within
    ? join(
        given,
        freeName(name, (candidate) => statOf(join(given, candidate)) !== undefined),
      )
    : given;
  const oneFile = !request.within && /\.jsonl$/i.test(out);
  if (!(oneFile && request.force && statOf(out))) checkOutsideSources(services.store, out);
  if (oneFile && !custom) {
    const layout = request.format === 'own' ? dataset.benchmark : request.format;
    throw new AppError('input', `The ${layout} layout is a folder. Name one, or use the format custom.`);
  }

  const prepared = await prepare(services, request);
  const { release, limits } = prepared;
  if (release.items.length === 0) throw new AppError('input', `"${dataset.name}" has no item to export.`);
  const written = oneFile
    ? await writeLines(release, realPath(out), {
        purpose: [
          'dataset',
          services.store.folder,
          dataset.id,
          request.version,
          ...(request.keys === 'public' ? [] : [request.keys]),
        ],
        force: request.force,
      })
    : { path: out, ...(await writeFolder(out, (folder) => fillFolder(services, request, prepared, folder, out))) };
  prepared.recordExport();
  const { rejected } = release.card.review;
  const warnings = [...written.warnings, ...(rejected ? [`${count(rejected, 'rejected item')} left out.`] : [])];
  return { ...written, warnings, limits };
}
