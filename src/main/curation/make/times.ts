// Whether a typed or imported time lies within its video.
import { AppError } from '../../../shared/errors';
import type { Services } from '../../eval/services';
import { isFile } from '../../formats/source';
import type { MediaFile } from '../../store/datasets';

/** Times are often rounded to whole seconds. */
const SLACK_SECONDS = 0.5;

/** Infinite for a video that is not at hand, as notes can be kept without it. */
export const secondsOf = async ({ media }: Services, { path }: MediaFile): Promise<number> =>
  isFile(path) ? (await media.video(path)).probe.duration : Number.POSITIVE_INFINITY;

/** Says what is wrong, if the span starts or ends after its video. */
export function overrun(name: string, seconds: number, { start, end }: { start: number; end: number }): string | null {
  if (start <= seconds && end <= seconds + SLACK_SECONDS) return null;
  return `${name} ends at ${seconds.toFixed(2)} s, before ${start > seconds ? start : end} s.`;
}

export function checkSpan(...span: Parameters<typeof overrun>): void {
  const fault = overrun(...span);
  if (fault) throw new AppError('input', `${fault} Correct the time.`);
}
