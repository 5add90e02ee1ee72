import { AppError } from '../../shared/errors';
import { manifestFor } from '../datasets/manifest';
import type { Benchmark, Contents } from '../eval/benchmark';
import { isEmptyFile } from '../formats/records';
import { doubtsIn, openSource } from '../formats/source';
import { ARENA } from '../store/datasets';
import { custom } from './custom/index';
import { streamGaze } from './streamgaze/index';
import { tempCompass } from './tempcompass/index';
import { videoAutoBench } from './videoautobench/index';
import { visualNeedle } from './visualneedle/index';

/** Tried in this order, so the loosest format comes last. */
const BENCHMARKS: Benchmark[] = [streamGaze, tempCompass, videoAutoBench, visualNeedle, custom];

export class UnknownLayout extends AppError {}

export function benchmarkOf({ benchmark }: { benchmark: string }): Benchmark {
  const found = BENCHMARKS.find(({ id }) => id === benchmark);
  if (benchmark === ARENA)
    throw new AppError('input', 'That is an arena, not a question set. See "framejudge arena --help".');
  if (!found)
    throw new AppError('input', `This version of FrameJudge does not know the benchmark "${benchmark}". Update it.`);
  return found;
}

export async function recognise(
  path: string,
  wanted: 'dataset' | 'both',
  /** The benchmark to try first, for a file that fits two. */
  first?: string,
): Promise<Contents & { benchmark: Benchmark; path: string }> {
  const source = openSource(path);
  for (const benchmark of new Set([...(first ? [benchmarkOf({ benchmark: first })] : []), ...BENCHMARKS])) {
    const contents = await benchmark.read(source, wanted);
    if (!contents) continue;
    (contents.dataset ?? contents.results[0])?.findings.push(...doubtsIn(source));
    if (contents.dataset?.file) contents.dataset.manifest = manifestFor(source, contents.dataset.file);
    return { ...contents, benchmark, path: source.path };
  }
  const [only, other] = source.files;
  if (!only || (!other && (await isEmptyFile(only))))
    throw new AppError(
      'input',
      only
        ? `${only.path} is empty: it has no row of questions or results. Add some, or save or download it again.`
        : `${source.path} is empty: it holds no file. Choose another.`,
    );
  const layouts = BENCHMARKS.map(({ title, layout }) => `\n- ${title}: ${layout}`).join('');
  throw new UnknownLayout(
    'input',
    `${source.path} holds no ${wanted === 'both' ? 'questions or results' : 'questions'} in a layout that FrameJudge knows. Give it one of these:${layouts}`,
  );
}
