// Puts a new model into battles drawn from a history.
import { resolve } from 'node:path';
import type { Input, Outputs } from '../../shared/api';
import { type BattleRecord, otherSide, type Side } from '../../shared/arena/types';
import { AppError } from '../../shared/errors';
import { seededRandom } from '../../shared/stats/random';
import { writeOutputs } from '../formats/outputs';
import type { Store } from '../store/store';
import { arenaRecords } from './arenas';
import { questionKey } from './files/identity';
import { readBattles } from './files/read';
import { battleFields, listFile } from './files/write';
import { saveRecords } from './save';

type Draw = { model: string; count: number; seed: number };

/** The same for every battle between two models on one question, whichever side each has. */
const pairingOf = (record: BattleRecord): string =>
  questionKey(record) + JSON.stringify(Object.values(record.models).sort());

/**
 * Each battle is drawn at most once, and the new model meets a rival at most once on a question. It takes a random side, or
 * the other where it has met that rival, and the rival keeps its answer. A pairing that `history` has already stands for itself.
 */
export function sampleBattles(history: readonly BattleRecord[], { model, count, seed }: Draw): BattleRecord[] {
  const random = seededRandom(seed);
  const candidates = history.flatMap((record) => {
    const [order, coin] = [random(), random()];
    const sides: Side[] = coin < 0.5 ? ['a', 'b'] : ['b', 'a'];
    const open = sides.filter((side) => record.answers[otherSide(side)] !== null);
    return open.length === 0 || Object.values(record.models).includes(model) ? [] : { order, record, open };
  });
  if (candidates.length === 0)
    throw new AppError(
      'input',
      `There is no answered battle without ${model} to draw from. Give a history with answers in it.`,
    );
  const held = new Map(history.map((record) => [pairingOf(record), record]));
  const drawn = new Map<string, BattleRecord>();
  for (const { record, open } of candidates.sort((x, y) => x.order - y.order)) {
    if (drawn.size === count) break;
    const battle = open
      .map(
        (taken): BattleRecord => ({
          ...record,
          models: { ...record.models, [taken]: model },
          answers: { ...record.answers, [taken]: null },
          cutOff: record.cutOff?.filter((side) => side !== taken),
          ...{ uid: undefined, parent: undefined, votes: [], shown: undefined, evolution: undefined },
        }),
      )
      .find((record) => !drawn.has(pairingOf(record)));
    if (battle) drawn.set(pairingOf(battle), held.get(pairingOf(battle)) ?? battle);
  }
  return [...drawn.values()];
}

export function sampleArena(store: Store, input: Input<'arena.sample'>): Outputs['arena.sample'] {
  const { id } = store.arenas.named(input.arena);
  const { battles, changes } = saveRecords(store, id, sampleBattles(arenaRecords(store, id), input));
  return { battles, added: changes.added.battles };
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
