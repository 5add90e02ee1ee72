// `compare --fail-if-worse`: the exit status that a CI job goes by.
import { InvalidArgumentError, Option } from 'commander';
import type { Comparison } from '../../../shared/compare-api';
import { AppError } from '../../../shared/errors';
import { FEWEST_VIDEOS } from '../../../shared/stats/compare';
import { percent } from '../../../shared/text';
import type { Session } from './session';

export interface Gate {
  margin: number;
  passed: boolean;
  /** The runs that made it fail. */
  worse: string[];
}

export const gateOption = (): Option =>
  new Option(
    '--fail-if-worse <points>',
    'exit with 1 if a later run is worse than the first by more than this, with its whole 95% interval',
  ).argParser((value) => {
    if (!(value.trim() && Number(value) >= 0 && Number(value) < 100))
      throw new InvalidArgumentError('Give a margin in points, from 0 to below 100, such as 0 or 1.5.');
    return Number(value);
  });

/** Says how each run stands, and sets the exit status. */
export function applyGate(session: Session, pairs: Comparison[], margin: number): Gate {
  const worse = pairs.flatMap(({ a, b, overall }) => {
    if (!overall)
      throw new AppError('input', `"${a}" and "${b}" share no finished item, so neither can be called worse.`);
    const { difference, low, high, verdict } = overall;
    const isWorse = verdict === 'worse' && high < -margin;
    const figures = `${percent(difference)} points [${percent(low)}, ${percent(high)}] against ${a}, with a margin of ${margin}`;
    session.note(`${isWorse ? 'Failed' : 'Passed'}: ${b} has ${figures}.`);
    if (verdict === 'too-few-videos')
      session.warn([
        `With fewer than ${FEWEST_VIDEOS} videos or pictures, no drop can be told from chance, and every run passes.`,
      ]);
    return isWorse ? b : [];
  });
  if (worse.length > 0) session.status = 1;
  return { margin, passed: worse.length === 0, worse };
}
