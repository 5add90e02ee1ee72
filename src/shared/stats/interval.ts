/** The normal distribution's 97.5th percentile. */
export const Z = 1.959964;
const SMALL_T = [12.706, 4.303, 3.182, 2.776, 2.571];

/** The 97.5th percentile of Student's t: exact for few degrees of freedom, then its expansion around the normal. */
export function tQuantile(freedom: number): number {
  const exact = SMALL_T[freedom - 1];
  if (exact !== undefined) return exact;
  return (
    Z +
    (Z ** 3 + Z) / (4 * freedom) +
    (5 * Z ** 5 + 16 * Z ** 3 + 3 * Z) / (96 * freedom ** 2) +
    (3 * Z ** 7 + 19 * Z ** 5 + 17 * Z ** 3 - 15 * Z) / (384 * freedom ** 3)
  );
}

export interface Cluster {
  sum: number;
  size: number;
}

export interface Estimate {
  value: number;
  low: number;
  high: number;
}

export function toClusters<T>(
  rows: Iterable<T>,
  clusterOf: (row: T) => string,
  score: (row: T) => number,
  weight: (row: T) => number = () => 1,
): Cluster[] {
  const clusters = new Map<string, Cluster>();
  for (const row of rows) {
    const name = clusterOf(row);
    const cluster = clusters.get(name) ?? { sum: 0, size: 0 };
    cluster.sum += weight(row) * score(row);
    cluster.size += weight(row);
    clusters.set(name, cluster);
  }
  return [...clusters.values()];
}

const smallClusters = new Array<Cluster | undefined>(128 * 64);

/** For a list of a million small clusters, which are of a few kinds. `sum` is a multiple of a half, from 0 to `size`. Never change the result. */
export function sharedCluster(sum: number, size: number): Cluster {
  if (size >= 64) return { sum, size };
  const key = 128 * size + 2 * sum;
  smallClusters[key] ??= { sum, size };
  return smallClusters[key];
}

/** Several times as fast as `** 2`. */
const squared = (value: number): number => value * value;

function moments(clusters: Cluster[]) {
  const size = clusters.reduce((total, cluster) => total + cluster.size, 0);
  const mean = size ? clusters.reduce((total, cluster) => total + cluster.sum, 0) / size : 0;
  const squares = clusters.reduce((total, cluster) => total + squared(cluster.sum - mean * cluster.size), 0);
  const variance = clusters.length > 1 ? ((squares / size ** 2) * clusters.length) / (clusters.length - 1) : 0;
  return { size, mean, variance };
}

/**
 * A share from 0 to 1 with its 95% interval: Wilson's, on the number of independent items that the clusters are worth.
 * Where all are right or all wrong the variance says nothing, so each cluster counts as one item.
 * `betweenRepeats` is variance to add, where the share is a mean over repeats of a run.
 */
export function clusteredShare(clusters: Cluster[], betweenRepeats = 0): Estimate {
  const { size, mean, variance } = moments(clusters);
  if (clusters.length < 2) return { value: mean, low: 0, high: 1 };
  const spread = mean * (1 - mean);
  const items = Math.min(size, spread / variance);
  const worth =
    spread === 0
      ? clusters.length
      : (items / (1 + (items * betweenRepeats) / spread)) * (Z / tQuantile(clusters.length - 1)) ** 2;
  const pull = Z ** 2 / worth;
  const centre = (mean + pull / 2) / (1 + pull);
  const half = (Z * Math.sqrt(spread / worth + pull / (4 * worth))) / (1 + pull);
  return {
    value: mean,
    low: Math.min(mean, Math.max(0, centre - half)),
    high: Math.max(mean, Math.min(1, centre + half)),
  };
}

/** The chance that Student's t lies further from 0 than `t`, by the finite series for whole degrees of freedom. */
export function tTail(t: number, freedom: number): number {
  const angle = Math.atan(Math.abs(t) / Math.sqrt(freedom));
  const odd = freedom % 2;
  const cosine = squared(Math.cos(angle));
  let series = 0;
  let term = odd ? Math.cos(angle) : 1;
  for (let power = odd; power <= freedom - 2; power += 2) {
    series += term;
    term *= (cosine * (power + 1)) / (power + 2);
  }
  const within = odd ? (2 / Math.PI) * (angle + Math.sin(angle) * series) : Math.sin(angle) * series;
  return Math.max(0, 1 - within);
}

/**
 * The mean of paired differences (each from -1 to 1) with a cluster-robust 95% interval, and its two-sided p.
 * A large cluster pulls the mean toward itself, so its residual is scaled back up (the CR2 variance), and the degrees of
 * freedom are those of the equal clusters that these are worth. Without both, two long videos among eighteen short ones
 * make equal models look different in over a fifth of trials.
 */
export function clusteredDifference(clusters: Cluster[], betweenRepeats = 0): Estimate & { p: number } {
  const { size, mean } = moments(clusters);
  if (clusters.length < 2) return { value: mean, low: -1, high: 1, p: 1 };
  const total = (term: (cluster: Cluster) => number) => clusters.reduce((sum, cluster) => sum + term(cluster), 0);
  const squares = total((cluster) => (cluster.sum - mean * cluster.size) ** 2 / (1 - cluster.size / size));
  const freedom = Math.max(1, Math.round(size ** 2 / total((cluster) => cluster.size ** 2)) - 1);
  // Clusters that happen to agree show no variance, which is not certainty: the error is at least one item's worth.
  const error = Math.sqrt(Math.max(squares, 1) + betweenRepeats * size ** 2) / size;
  const half = tQuantile(freedom) * error;
  const p = tTail(mean / error, freedom);
  return { value: mean, low: Math.max(-1, mean - half), high: Math.min(1, mean + half), p };
}
