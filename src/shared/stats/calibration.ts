// Whether a model's probabilities can be believed: of the answers that it gave 80%, about 80% should be right.
import type { Question } from '../items';
import type { Forecast, SampleScore } from '../outcomes';
import { count, percent, round } from '../text';

/** Shares are from 0 to 100. */
export interface CalibrationBin {
  from: number;
  to: number;
  total: number;
  confidence: number;
  accuracy: number;
}

export interface Calibration extends Pick<CalibrationBin, 'total' | 'confidence' | 'accuracy'> {
  /** Expected calibration error: the gap between confidence and accuracy in each bin, weighted by its items. */
  ece: number;
  brier: number;
  /** Those that hold any item. */
  bins: CalibrationBin[];
}

const BINS = 10;

/** What a likelihood is found for. Undefined for a question that has no options. */
export function labelsOf({ kind, options }: Question): string[] | undefined {
  if (kind === 'yes-no') return ['yes', 'no'];
  return kind === 'choice' && options.length > 1 ? options.map(({ label }) => label) : undefined;
}

export function forecastOf(probabilities: Record<string, number>, key: string): Forecast {
  const errors = Object.entries(probabilities).map(
    ([label, probability]) => (probability - Number(label === key)) ** 2,
  );
  return {
    confidence: Math.max(...Object.values(probabilities)),
    brier: errors.reduce((sum, error) => sum + error, 0),
  };
}

/** Undefined where no answer has probabilities. */
export function calibrationOf(scores: Pick<SampleScore, 'forecast' | 'outcome'>[]): Calibration | undefined {
  const answers = scores.flatMap(({ forecast, outcome }) =>
    forecast && (outcome === 'correct' || outcome === 'wrong')
      ? { ...forecast, right: Number(outcome === 'correct') }
      : [],
  );
  if (answers.length === 0) return undefined;
  const mean = (some: typeof answers, field: keyof Forecast | 'right') =>
    some.reduce((sum, answer) => sum + answer[field], 0) / some.length;
  const summary = (some: typeof answers) => ({
    total: some.length,
    confidence: 100 * mean(some, 'confidence'),
    accuracy: 100 * mean(some, 'right'),
  });
  const bins = [...Map.groupBy(answers, ({ confidence }) => Math.min(BINS - 1, Math.floor(confidence * BINS)))]
    .sort(([a], [b]) => a - b)
    .map(([index, some]) => ({ from: (100 * index) / BINS, to: (100 * (index + 1)) / BINS, ...summary(some) }));
  const gaps = bins.reduce((sum, { total, confidence, accuracy }) => sum + total * Math.abs(confidence - accuracy), 0);
  return { ...summary(answers), ece: gaps / answers.length, brier: mean(answers, 'brier'), bins };
}

export const calibrationText = ({ total, confidence, accuracy, ece, brier }: Calibration): string =>
  `${percent(confidence)}% sure on average and ${percent(accuracy)}% right, over ${count(total, 'answer')}. Expected calibration error ${percent(ece)} points, Brier score ${brier.toFixed(3)}.`;

/** For the score sheet. */
export function roundedCalibration({ ece, brier, bins, ...all }: Calibration): Calibration {
  const rounded = <T extends typeof all>(part: T): T => ({
    ...part,
    confidence: round(part.confidence),
    accuracy: round(part.accuracy),
  });
  return { ...rounded(all), ece: round(ece), brier: Number(brier.toFixed(4)), bins: bins.map(rounded) };
}
