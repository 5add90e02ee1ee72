import { resolve } from 'node:path';
import type { Input, Outputs } from '../../shared/api';
import type { BattleRecord } from '../../shared/arena/types';
import { verdictsOf } from '../../shared/arena/verdicts';
import { AppError } from '../../shared/errors';
import { personKey } from '../../shared/people';
import { count } from '../../shared/text';
import { writeOutputs } from '../formats/outputs';
import { statOf } from '../formats/source';
import { safeName } from '../formats/write';
import type { Store } from '../store/store';
import { arenaContents, arenaRecords } from './arenas';
import { CONTENTS } from './files/record';
import {
  battleFields,
  evolvedFields,
  judgedFields,
  listFile,
  recordFiles,
  shownFields,
  voteFields,
} from './files/write';

interface Format {
  /** The ending of its default name. A folder has none. */
  ending: string;
  rows(record: BattleRecord): object[];
  /** A file for each row. */
  apart?: boolean;
}

/** People's names and notes stay out of what goes to a leaderboard. */
function modelJudged(record: BattleRecord, readable: boolean): object[] {
  const byModels = { ...record, votes: record.votes.filter((vote) => vote.kind === 'model') };
  return verdictsOf(byModels.votes).some((verdict) => !readable || verdict.winner !== null)
    ? [{ ...battleFields(byModels), ...judgedFields(byModels) }]
    : [];
}

const FORMATS: Record<string, Format> = {
  battles: {
    ending: '.json',
    rows: (record) => [
      { ...battleFields(record), ...judgedFields(record), ...evolvedFields(record), ...shownFields(record) },
    ],
  },
  history: {
    ending: '.json',
    rows: (record) =>
      verdictsOf(record.votes).length
        ? [{ ...battleFields(record), ...judgedFields(record), ...shownFields(record) }]
        : [],
  },
  votes: {
    ending: '.jsonl',
    rows: (record) => record.votes.filter((vote) => vote.kind === 'person').map((vote) => voteFields(record, vote)),
  },
  judge: { ending: '', apart: true, rows: (record) => modelJudged(record, false) },
  leaderboard: { ending: '.zip', apart: true, rows: (record) => modelJudged(record, true) },
  evolve: {
    ending: '',
    apart: true,
    rows: (record) =>
      ['proposed', 'accepted'].includes(record.evolution?.status ?? '')
        ? [{ ...battleFields(record), ...evolvedFields(record) }]
        : [],
  },
};

export async function exportArena(store: Store, input: Input<'arena.export'>): Promise<Outputs['arena.export']> {
  const arena = store.arenas.named(input.arena);
  const name = { all: 'battles', zip: 'leaderboard' }[input.format] ?? input.format;
  const format = Object.hasOwn(FORMATS, name) ? FORMATS[name] : undefined;
  if (!format)
    throw new AppError(
      'input',
      `An arena has no format "${input.format}". Choose one of: ${Object.keys(FORMATS).join(', ')}.`,
    );
  const given = resolve(input.out);
  const intoFolder = format.ending !== '' && (statOf(given)?.isDirectory() || !/\.(?:jsonl?|zip)$/i.test(given));
  const out = intoFolder
    ? resolve(given, `${safeName(arena.name)}-${input.judge ? `${safeName(input.judge)}-` : ''}${name}${format.ending}`)
    : given;

  const isWanted = (judge: string) => input.judge === undefined || personKey(judge) === personKey(input.judge);
  const records = arenaRecords(store, arena.id, input.battles).map((record) => ({
    ...record,
    votes: record.votes.filter((vote) => isWanted(vote.judge)),
    shown: record.shown?.filter(({ person }) => isWanted(person)),
  }));
  const rows = records.flatMap((record) =>
    format.rows(record).map((fields) => ({ qid: record.qid || record.videoId, fields })),
  );
  const leftOut = name === 'leaderboard' ? records.length - rows.length : 0;
  const warnings = leftOut ? [`${count(leftOut, 'battle')} with no readable verdict from a model judge left out.`] : [];
  const list = rows.map((row) => row.fields);
  if (name === 'battles' && !input.battles) list[0] = { ...list[0], [CONTENTS]: arenaContents(store, arena.id) };
  const outputs = format.apart ? recordFiles(out, rows) : listFile(out, list);
  const purpose = ['arena', store.folder, arena.id, name, input.judge, input.battles !== undefined];
  return { files: await writeOutputs(outputs, { purpose, force: input.force }), records: rows.length, warnings };
}
