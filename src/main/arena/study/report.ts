// How each person judged, and each model's result on the criteria and scales.
import { extname, resolve } from 'node:path';
import type { Input } from '../../../shared/api';
import { shareOf } from '../../../shared/arena/reliability';
import {
  type JudgeRecord,
  judgeTable,
  MEASURE_NOTE,
  type Measure,
  measureTable,
  measureTitle,
  type StudyReport,
} from '../../../shared/arena/study';
import { SIDES, turned, type Vote, type Winner } from '../../../shared/arena/types';
import { scoreOf, standingVotes } from '../../../shared/arena/verdicts';
import { AppError } from '../../../shared/errors';
import { personKey } from '../../../shared/people';
import { clusteredShare, toClusters } from '../../../shared/stats/interval';
import { median } from '../../../shared/stats/median';
import { formatTable, tableFormatNamed } from '../../../shared/tables';
import { givenIn } from '../../datasets/packs/make';
import { writeOutputs } from '../../formats/outputs';
import type { BattleHead } from '../../store/battles';
import type { Store } from '../../store/store';

/** A person's vote that stands, with the votes of everyone on its battle. */
type Cast = { battle: BattleHead; vote: Vote & { winner: Winner }; all: Cast['vote'][] };

function castsIn(store: Store, arenaId: number): Cast[] {
  const votes = store.votes.byPeople(arenaId);
  return store.battles.heads(arenaId).flatMap((battle) => {
    const all = standingVotes(votes.get(battle.id) ?? []).filter((vote) => vote.winner) as Cast['all'];
    return all.map((vote) => ({ battle, vote, all }));
  });
}

function judgesOf(store: Store, arenaId: number, casts: Cast[]): JudgeRecord[] {
  const byJudge = Map.groupBy(casts, ({ vote }) => personKey(vote.judge));
  const packs = new Map([...givenIn(store, arenaId)].filter(([, held]) => held.size));
  const latest = new Map(store.studies.checks(arenaId).map((check) => [`${check.card} ${check.judge}`, check]));
  const checks = [...latest.values()].filter(({ passed }) => passed !== null);
  const names = [...packs.keys(), ...checks.map(({ judge }) => judge), ...casts.map(({ vote }) => vote.judge)];
  const people = [...new Map(names.map((name) => [personKey(name), name]))];
  const given = new Map([...packs].map(([name, held]) => [personKey(name), held]));
  return people
    .map(([key, name]): JudgeRecord => {
      const own = byJudge.get(key) ?? [];
      const held = given.get(key);
      const answered = checks.filter(({ judge }) => personKey(judge) === key);
      const sides = own.map(({ vote }) => turned(vote.winner, vote.swapped));
      const sameAs = ({ vote, all }: Cast) =>
        all.flatMap((other) => (other === vote ? [] : scoreOf(other.winner) === scoreOf(vote.winner)));
      return {
        name,
        votes: own.length,
        pack: held ? { done: own.filter(({ battle }) => held.has(battle.uid)).length, total: held.size } : null,
        seconds: median(own.flatMap(({ vote }) => vote.detail.seconds ?? [])),
        first: shareOf(sides.map((side) => (side === 'a' || side === 'b' ? [side === 'a'] : []))),
        agreement: shareOf(own.map(sameAs)),
        checks: { passed: answered.filter(({ passed }) => passed).length, total: answered.length },
      };
    })
    .sort((x, y) => x.name.localeCompare(y.name));
}

/** A scale whose length was changed is two measures. */
function measuresOf(casts: Cast[], order: string[]): Measure[] {
  const marks = casts.flatMap(({ battle, vote: { detail } }) =>
    SIDES.flatMap((side) => {
      const where = { model: battle.models[side], cluster: battle.videoId || battle.uid };
      const compared = Object.entries(detail.criteria ?? {}).map(([name, winner]) => ({
        ...{ ...where, name, points: null },
        share: scoreOf(turned(winner, side === 'b')),
      }));
      const rated = Object.entries(detail.scales ?? {}).flatMap(([name, { points, [side]: rating }]) =>
        rating ? { ...where, name, points, share: (rating - 1) / (points - 1) } : [],
      );
      return [...compared, ...rated];
    }),
  );
  const groups = Map.groupBy(marks, ({ name, points, model }) => JSON.stringify([name, points, model]));
  const measures = [...groups.values()].map((group): Measure => {
    const { name, points, model } = group[0] as (typeof marks)[number];
    const { value, low, high } = clusteredShare(
      toClusters(
        group,
        ({ cluster }) => cluster,
        ({ share }) => share,
      ),
    );
    const scaled = (share: number) => (points ? 1 + share * (points - 1) : 100 * share);
    return { model, name, points, votes: group.length, value: scaled(value), low: scaled(low), high: scaled(high) };
  });
  const place = ({ name }: Measure) => (order.includes(name) ? order.indexOf(name) : order.length);
  return measures.sort(
    (x, y) => place(x) - place(y) || measureTitle(x).localeCompare(measureTitle(y)) || y.value - x.value,
  );
}

export function studyReport(store: Store, arena: string): StudyReport {
  const { id } = store.arenas.named(arena);
  const { criteria, scales } = store.studies.of(id);
  const casts = castsIn(store, id);
  const order = [...criteria, ...scales].map(({ name }) => name);
  return { judges: judgesOf(store, id, casts), measures: measuresOf(casts, order) };
}

export async function exportStudy(store: Store, { arena, table, out, force }: Input<'study.export'>) {
  const path = resolve(out);
  const format = tableFormatNamed(extname(path).slice(1).toLowerCase());
  if (!format) throw new AppError('input', `${path} must end in .csv, .md or .tex, which gives the table's format.`);
  const { judges, measures } = studyReport(store, arena);
  const content =
    table === 'judges'
      ? formatTable(judgeTable(judges), format)
      : formatTable(measureTable(measures), format, [MEASURE_NOTE]);
  await writeOutputs([{ path, content }], { purpose: ['study', store.folder, arena, table], force });
  return { path };
}
