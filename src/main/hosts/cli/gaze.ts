import { type Command, Option } from 'commander';
import { AppError } from '../../../shared/errors';
import type { GazeMapping, GazeSource, Ring } from '../../../shared/requests';
import { count } from '../../../shared/text';
import { statOf } from '../../formats/source';
import { noteFindings } from './data';
import { decimal, time } from './flag-values';
import { rendering } from './follow';
import type { Session } from './session';
import { columns } from './text';

export interface RingFlags {
  ringPixels?: number;
  ringDegrees?: number;
  fov?: number;
}

export type SourceFlags = Pick<GazeSource, 'offset' | 'flipY' | 'minConfidence'> &
  Partial<Pick<GazeMapping, 'timeUnit' | 'space' | 'origin' | 'fromFirst'>> & { columns?: string; size?: string };

export function withRingFlags(command: Command): Command {
  return command
    .option('--ring-pixels <n>', "the red ring's radius in the video's pixels (default: 0.156 of its width)", decimal)
    .option('--ring-degrees <n>', 'or in degrees of view, with --fov', decimal)
    .option('--fov <degrees>', "the camera's horizontal field of view", decimal);
}

export const ringOf = ({ ringPixels, ringDegrees, fov }: RingFlags): Ring => ({
  pixels: ringPixels,
  degrees: ringDegrees,
  fieldOfView: fov,
});

export function withSourceFlags(command: Command): Command {
  return command
    .option('--offset <seconds>', "added to the gaze's times", decimal)
    .option('--flip-y', "turn the gaze upside down from the format's usual way")
    .option('--min-confidence <n>', 'the least confidence that counts (default: 0.6)', decimal)
    .option('--columns <time,x,y[,valid]>', 'map the columns of any other table')
    .addOption(new Option('--time-unit <unit>', 'of that table (default: s)').choices(['s', 'ms', 'us', 'ns']))
    .addOption(
      new Option('--space <space>', 'of that table (default: unit, from 0 to 1)').choices([
        'unit',
        'percent',
        'pixels',
      ]),
    )
    .addOption(
      new Option('--origin <corner>', 'of that table (default: top-left)').choices(['top-left', 'bottom-left']),
    )
    .option('--size <WxH>', "the size that its pixels refer to (default: the video's)")
    .option('--from-first', 'count its times from its first sample');
}

export function sourceOf(
  path: string,
  { offset, flipY, minConfidence, columns: names, size, timeUnit, space, origin, fromFirst }: SourceFlags,
): GazeSource {
  const [clock = 'time', x = 'x', y = 'y', valid] = names?.split(',') ?? [];
  const [width, height] = size?.split('x').map(Number) ?? [];
  const mapping: GazeMapping = {
    time: clock,
    x,
    y,
    valid,
    width,
    height,
    fromFirst,
    timeUnit: timeUnit ?? 's',
    space: space ?? 'unit',
    origin: origin ?? 'top-left',
  };
  return {
    path,
    offset,
    flipY,
    minConfidence,
    mapping: names || size || timeUnit || space || origin || fromFirst ? mapping : undefined,
  };
}

async function renderFolder(session: Session, given: string, out: string | undefined, ring: Ring): Promise<void> {
  const report = statOf(given)
    ? await session.call('datasets.import', { path: given, questionsOnly: true })
    : undefined;
  noteFindings(session, report?.findings ?? []);
  const result = await rendering(session, () =>
    session.call('gaze.renderDataset', { dataset: report?.dataset.name ?? given, out, ring }),
  );
  session.warn(result.warnings, result.failures);
  session.print(
    result,
    () =>
      `Rendered ${count(result.files.length, 'video')}; ${result.skipped} were there already, and ${result.failures.length} failed.`,
  );
}

export function addGazeCommands(program: Command, session: Session): void {
  const gaze = program.command('gaze').description('gaze overlays and fixations');
  withRingFlags(withSourceFlags(gaze.command('overlay')))
    .description("draw gaze on a video, or on all of a dataset's into gaze_viz_video/")
    .argument('<video>', "a video; or, with no gaze file, a dataset's name or folder")
    .argument('[gaze]')
    .option('--out <path>', 'the file to write, or another folder for a dataset')
    .option('--start <time>', 'write only a clip from this time', time)
    .option('--end <time>', 'and up to this one', time)
    .action(
      async (
        video: string,
        path: string | undefined,
        flags: SourceFlags & RingFlags & { out?: string; start?: number; end?: number },
      ) => {
        const { out, start, end } = flags;
        if (path === undefined) return renderFolder(session, video, out, ringOf(flags));
        if (out === undefined) throw new AppError('input', 'Name the file to write with --out.');
        const result = await rendering(session, () =>
          session.call('gaze.render', { video, source: sourceOf(path, flags), out, start, end, ring: ringOf(flags) }),
        );
        session.warn(result.warnings);
        session.print(result, () => `Wrote ${result.file}`);
      },
    );

  withSourceFlags(gaze.command('fixations'))
    .description('list the fixations in a gaze file')
    .argument('<gaze>')
    .option('--video <file>', 'its video, for gaze in pixels or by frame')
    .option('--radius <n>', 'how far gaze may stray, from 0 to 1 (default: 0.15)', decimal)
    .option('--min-seconds <n>', 'the shortest that is kept (default: 2.5)', decimal)
    .option('--blink-seconds <n>', 'the longest gap that is forgiven (default: 0.3)', decimal)
    .action(
      async (
        path: string,
        flags: SourceFlags & { video?: string; radius?: number; minSeconds?: number; blinkSeconds?: number },
      ) => {
        const { video, radius, minSeconds, blinkSeconds } = flags;
        const result = await session.call('gaze.fixations', {
          source: sourceOf(path, flags),
          video,
          radius,
          minSeconds,
          blinkSeconds,
        });
        session.warn(result.warnings);
        const rows = result.fixations.map(({ start, end, x, y }) =>
          [start, end, x, y].map((value) => value.toFixed(3)),
        );
        const head = `${result.format}: ${result.valid.toLocaleString('en')} of ${count(result.samples, 'sample')} valid, ${count(rows.length, 'fixation')}`;
        session.print(result, () =>
          rows.length ? `${head}\n${columns([['start', 'end', 'x', 'y'], ...rows], [0, 1, 2, 3])}` : head,
        );
      },
    );
}
