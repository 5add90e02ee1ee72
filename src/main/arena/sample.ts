// Puts a new model into battles drawn from a history.
import { resolve } from 'node:path';
import type { Input, Outputs } from '../../shared/api';
import { type BattleRecord, otherSide, type Side } from '../../shared/arena/types';
import { AppError } from '../../shared/errors';
import { seededRandom } from '../../shared/stats/random';
import { writeOutputs } from '../formats/outputs';
import { readBattles } from './files/read';
import { battleFields, listFile } from './files/write';

/** Each battle is drawn at most once. The new model takes a random side, and the rival keeps its answer. */
export function sampleBattles(
  history: readonly BattleRecord[],
  { model, count, seed }: { model: string; count: number; seed: number },
): BattleRecord[] {
  const random = seededRandom(seed);
  const drawn = history.flatMap((record) => {
    const [order, coin] = [random(), random()];
    const sides: Side[] = coin < 0.5 ? ['a', 'b'] : ['b', 'a'];
    const taken = sides.find((side) => record.answers[otherSide(side)] !== null);
    if (!taken || record.models.a === model || record.models.b === model) return [];
    const battle: BattleRecord = {
      ...record,
      models: { ...record.models, [taken]: model },
      answers: { ...record.answers, [taken]: null },
    };
    return { order, battle: { ...battle, uid: undefined, parent: undefined, votes: [], evolution: undefined } };
  });
  if (drawn.length === 0)
    throw new AppError(
      'input',
      `There is no answered battle without ${model} to draw from. Give a history with answers in it.`,
    );
  return drawn
    .sort((x, y) => x.order - y.order)
    .slice(0, count)
    .map(({ battle }) => battle);
}

export async function sampleFile(input: Input<'arena.sampleFile'>): Promise<Outputs['arena.sampleFile']> {
  const { records, findings } = await readBattles(input.path);
  const file = resolve(input.out);
  const battles = sampleBattles(records, input);
  const purpose = ['sample', resolve(input.path), input.model, input.count, input.seed];
  await writeOutputs(listFile(file, battles.map(battleFields)), { purpose, force: input.force });
  const short =
    battles.length < input.count
      ? [`Only ${battles.length} battles could be drawn, of the ${input.count} asked for.`]
      : [];
  return { file, battles: battles.length, warnings: [...findings.map((finding) => finding.message), ...short] };
}
