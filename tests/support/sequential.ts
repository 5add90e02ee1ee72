// Seeded trials of --until-decided on made-up answers, whose questions are correlated within videos.
import { seededRandom } from '../../src/shared/stats/random';
import { type Finding, look, type PairedVideo, roundEnds } from '../../src/shared/stats/sequential';

export interface Design {
  /** Each model's chance of a right answer, on a video of that many questions. */
  a(size: number): number;
  b(size: number): number;
  /** The number of a video's questions, from a random number. */
  size(random: number): number;
  /** The correlation between one model's answers on one video. */
  correlation: number;
  /** A video that is hard for one model is hard for the other. Otherwise their answers are independent. */
  isShared?: boolean;
  questions?: number;
  margin?: number;
}

/** Each trial's finding, and the share of the questions that it took. */
export function trials(design: Design, count: number, seed = 1): (Finding & { share: number })[] {
  const { questions = 1200, margin = 0.03, correlation } = design;
  const random = seededRandom(seed);
  const rightOf = (size: number, chance: number, hardness: number) => {
    const usual = (design.isShared ? hardness : random()) < chance;
    let right = 0;
    for (let n = 0; n < size; n++) right += Number(random() < Math.sqrt(correlation) ? usual : random() < chance);
    return right;
  };
  return Array.from({ length: count }, () => {
    const videos: PairedVideo[] = [];
    for (let left = questions; left > 0; ) {
      const weight = Math.min(left, design.size(random()));
      const hardness = random();
      const sum = rightOf(weight, design.b(weight), hardness) - rightOf(weight, design.a(weight), hardness);
      videos.push({ weight, low: sum, high: sum });
      left -= weight;
    }
    const sizes = videos.map(({ weight }) => weight);
    const test = { maxWeight: Math.max(...sizes), margin, comparisons: 1 };
    for (const end of roundEnds(sizes)) {
      const finding = look(videos.slice(0, end), test, end === videos.length);
      if (finding) return { ...finding, share: sizes.slice(0, end).reduce((sum, size) => sum + size) / questions };
    }
    throw new Error('The last look always has a finding.');
  });
}

export const shareOf = <T>(all: T[], passes: (one: T) => boolean): number => all.filter(passes).length / all.length;
export const isDifferent = ({ verdict }: Finding): boolean => verdict === 'better' || verdict === 'worse';
