// Ratings with intervals for a million battles, against evalica's bootstrap.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bradleyTerry, POINTS_PER_LOG_ODDS, type Rating } from '../../src/shared/ratings/bradley-terry';
import { type Game, winChance } from '../../src/shared/ratings/fit';
import { seededRandom } from '../../src/shared/stats/random';
import { median, type Row, repeated, runPeer, scratch, seconds, timed } from './measure';

const MODELS = 100;
/** Far fewer than anyone would use. FrameJudge's intervals take no rounds, so each further one only widens the gap. */
const ROUNDS = 20;
const TIES = 0.2;

function simulatedGames(count: number): Game[] {
  const random = seededRandom(1);
  return Array.from({ length: count }, () => {
    const a = Math.floor(random() * MODELS);
    const b = (a + 1 + Math.floor(random() * (MODELS - 1))) % MODELS;
    const chance = winChance((6 * (a - b)) / POINTS_PER_LOG_ODDS);
    const [tie, roll] = [4 * TIES * chance * (1 - chance), random()];
    return { a, b, score: roll < tie ? 0.5 : Number(roll < chance + tie / 2) };
  });
}

export async function ratingRows(): Promise<Row[]> {
  const games = simulatedGames(1_000_000);
  const names = Array.from({ length: MODELS }, (_, model) => String(model));
  let ratings: Rating[] = [];
  const rate = () => {
    ratings = bradleyTerry(names, games);
  };
  const own = median(await repeated(() => timed(rate)));
  const file = join(scratch(), 'battles.json');
  writeFileSync(file, JSON.stringify((['a', 'b', 'score'] as const).map((field) => games.map((game) => game[field]))));
  type Peer = { seconds: number; ratings: number[]; deviation: number; version: string };
  const peer = await runPeer<Peer>('peer_ratings.py', [file, ROUNDS]);
  const apart = Math.max(
    ...ratings.map(({ model, rating }) => Math.abs(rating - (peer.ratings[Number(model)] as number))),
  );
  const width = ratings.reduce((sum, { low, high }) => sum + high - low, 0) / MODELS;
  return [
    {
      work: 'Ratings with intervals: 1,000,000 battles, 100 models',
      measured: `${seconds(own)}; evalica ${peer.version} at ${ROUNDS} rounds ${seconds(peer.seconds)}`,
      check: { what: "of evalica's speed", value: peer.seconds / own, atLeast: 5 },
    },
    {
      work: 'Their agreement',
      measured: `Ratings within ${apart.toFixed(3)} points; intervals ${width.toFixed(1)} wide, the bootstrap's ${(2 * 1.96 * peer.deviation).toFixed(1)}`,
    },
  ];
}
