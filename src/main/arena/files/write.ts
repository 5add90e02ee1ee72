// Battles in the authors' forms. FrameJudge's own fields ride along, so that importing an export loses nothing.
import { basename, extname, join } from 'node:path';
import { zipSync } from 'fflate';
import {
  type BattleRecord,
  CRITERIA,
  JUDGE_RESPONSE,
  OVERALL,
  type Vote,
  type Winner,
} from '../../../shared/arena/types';
import { scoreOf, standingVotes, verdictsOf } from '../../../shared/arena/verdicts';
import { jsonLines } from '../../formats/json';
import type { Output } from '../../formats/outputs';
import { safeName } from '../../formats/write';
import { freeName } from '../../store/database';
import { battleDigest, EVOLVE_RESPONSE, EVOLVE_SECTIONS } from './record';

/** The authors' reader takes the last of a capital A, a capital B and "tie", so a verdict holds just one of them. */
const VERDICTS: Record<Winner, string> = { a: 'A', b: 'B', tie: 'tie (both good)', bad: 'tie (both bad)' };
const TABLE_WORDS: Record<Winner, string> = { a: 'model_a', b: 'model_b', tie: 'tie', bad: 'tie (bothbad)' };

export function battleFields(record: BattleRecord): object {
  return {
    video_id: record.videoId,
    qid: record.qid,
    persona: record.persona,
    question: record.question,
    'model a': record.models.a,
    'model b': record.models.b,
    'model a answer': record.answers.a ?? undefined,
    'model b answer': record.answers.b ?? undefined,
    answers_cut_off: record.cutOff?.length ? record.cutOff : undefined,
    ...(record.round > 0 && { evol: true, evol_round: record.round }),
    ...record.extra,
    duration_group: record.length,
    topic_category: record.topic,
    battle_id: record.uid,
    battle_digest: battleDigest(record.question, record.models),
    evolved_from: record.parent,
  };
}

export const shownFields = ({ shown }: BattleRecord): object => (shown?.length ? { names_shown: shown } : {});

/** The authors' fields hold one verdict: the latest model judge's, or else the balance of the people's. */
export function judgedFields({ votes }: BattleRecord): object {
  const verdicts = verdictsOf(votes).sort((x, y) => x.time - y.time);
  const ruling = verdicts.findLast((verdict) => verdict.kind === 'model');
  if (ruling) {
    const rulings = standingVotes(votes).filter((vote) => vote.kind === 'model' && vote.judge === ruling.judge);
    const { response = '', sections = {} } = (rulings.find((vote) => !vote.swapped) ?? rulings[0])?.detail ?? {};
    const criteria = Object.fromEntries(CRITERIA.map((name) => [name, sections[name] ?? '']));
    return { [JUDGE_RESPONSE]: response, ...criteria, [OVERALL]: ruling.winner ? VERDICTS[ruling.winner] : '', votes };
  }
  const winners = verdicts.flatMap((verdict) => verdict.winner ?? []);
  const lead = winners.reduce((sum, winner) => sum + scoreOf(winner) - 0.5, 0);
  const tie = winners.every((winner) => winner === 'bad') ? 'bad' : 'tie';
  return {
    [OVERALL]: winners.length ? VERDICTS[lead > 0 ? 'a' : lead < 0 ? 'b' : tie] : undefined,
    votes: votes.length ? votes : undefined,
  };
}

export function evolvedFields({ evolution }: BattleRecord): object {
  if (!evolution) return {};
  const { faults, weaknesses, question, response = '' } = evolution;
  const texts = [faults.a, faults.b, weaknesses.a, weaknesses.b, question];
  return {
    [EVOLVE_RESPONSE]: response,
    ...Object.fromEntries(EVOLVE_SECTIONS.map((name, index) => [name, texts[index]])),
    evolution,
  };
}

/** A row of a vote table that other tools can read, with the whole vote and its battle beside it. */
export function voteFields(record: BattleRecord, vote: Vote): object {
  const stands = standingVotes(record.votes).includes(vote) && vote.winner !== null;
  const winner = stands ? TABLE_WORDS[vote.winner as Winner] : null;
  return {
    model_a: record.models.a,
    model_b: record.models.b,
    winner,
    judge: vote.judge,
    ...battleFields(record),
    ...shownFields(record),
    vote,
  };
}

export function listFile(out: string, rows: object[]): Required<Output>[] {
  const text = /\.jsonl$/i.test(out) ? jsonLines(rows) : `${JSON.stringify(rows, null, 2)}\n`;
  const name = `${basename(out, extname(out)).replace(/\.json$/, '')}.json`;
  return [{ path: out, content: /\.zip$/i.test(out) ? zipSync({ [name]: Buffer.from(text) }) : text }];
}

/** A `<qid>.jsonl` for each record, in a folder or a zip. A repeated name gets a suffix, case aside, as on macOS and Windows. */
export function recordFiles(out: string, rows: { qid: string; fields: object }[]): Required<Output>[] {
  const taken = new Set<string>();
  const files = rows.map(({ qid, fields }) => {
    const name = freeName(safeName(qid).slice(0, 180), (candidate) => taken.has(candidate.toLowerCase()));
    taken.add(name.toLowerCase());
    return [`${name}.jsonl`, Buffer.from(`${JSON.stringify(fields)}\n`)] as const;
  });
  if (!/\.zip$/i.test(out)) return files.map(([name, content]) => ({ path: join(out, name), content }));
  const entries = files.map(([name, bytes]) => [`${basename(out, extname(out))}/${name}`, bytes]);
  return [{ path: out, content: zipSync(Object.fromEntries(entries)) }];
}
