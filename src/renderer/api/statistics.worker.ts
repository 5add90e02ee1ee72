// Statistics run here, off the page's thread.

import { toResult } from '../../shared/errors';
import { leaderboard } from '../../shared/ratings/board';
import { scoreTasks } from '../../shared/stats/scores';

const computations = { scoreTasks, leaderboard };
export type Computations = typeof computations;

addEventListener('message', async ({ data, ports }: MessageEvent<{ name: keyof Computations; input: never }>) => {
  ports[0]?.postMessage(await toResult(() => computations[data.name](data.input)));
});
