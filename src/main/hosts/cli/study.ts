// An arena's study on the command line: its set-up, its packs, and its two tables.
import { resolve } from 'node:path';
import type { Command } from 'commander';
import {
  judgeTable,
  MEASURE_NOTE,
  measureTable,
  parseCriterion,
  parseScale,
  studyLine,
} from '../../../shared/arena/study';
import type { Study } from '../../../shared/arena/types';
import { AppError } from '../../../shared/errors';
import { cellText } from '../../../shared/tables';
import { clip } from '../../../shared/text';
import { diskFile } from '../../formats/source';
import { repeated } from './flag-values';
import { addPackCommands, type PackFlags, printPacks } from './packs';
import { type Session, wholeNumber } from './session';
import { columns } from './text';

interface StudyFlags extends Partial<Pick<Study, 'instructions' | 'required' | 'checkEvery'>> {
  instructionsFile?: string;
  criterion?: string[];
  scale?: string[];
}

const listed = <T>(lines: string[] | undefined, parse: (line: string) => T): T[] | undefined =>
  lines?.filter((line) => line !== 'none').map(parse);

function studyText({ instructions, criteria, scales, required, checkEvery }: Study): string {
  return columns([
    ['Instructions', clip(instructions.replace(/\s+/g, ' '), 90) || 'none'],
    ['Criteria', criteria.map(studyLine).join('; ') || 'none'],
    ['Scales', scales.map(studyLine).join('; ') || 'none'],
    ['Required', required ? 'yes' : 'no'],
    ['Attention checks', checkEvery ? `about one in ${checkEvery} battles` : 'none'],
  ]);
}

async function setStudy(session: Session, arena: string, { instructionsFile, criterion, scale, ...rest }: StudyFlags) {
  if (instructionsFile !== undefined && rest.instructions !== undefined)
    throw new AppError('input', 'Give either --instructions or --instructions-file.');
  const changes = {
    ...rest,
    instructions: instructionsFile === undefined ? rest.instructions : diskFile(resolve(instructionsFile)).text(),
    criteria: listed(criterion, parseCriterion),
    scales: listed(scale, parseScale),
  };
  const isChanged = Object.values(changes).some((value) => value !== undefined);
  const study = await (isChanged
    ? session.call('study.set', { arena, ...changes })
    : session.call('study.get', { arena }));
  session.print(study, () => studyText(study));
}

export function addStudyCommands(parent: Command, session: Session): void {
  parent
    .command('study')
    .description('show or set what people who judge are told and asked, in the app and in packs')
    .argument('<arena>')
    .option('--instructions <text>', 'Markdown that is shown before the first battle')
    .option('--instructions-file <file>', 'the same, from a file')
    .option('--criterion <name>', 'a comparison beside the vote, as "Name: meaning"; repeatable, or none', repeated)
    .option('--scale <name>', 'a rating of each answer, as "Name (1-5): meaning"; repeatable, or none', repeated)
    .option('--required', 'a vote needs every criterion and scale')
    .option('--no-required', 'they may be left out')
    .option('--check-every <n>', 'add an attention check about once in this many battles; 0 for none', wholeNumber(0))
    .action((arena: string, flags: StudyFlags) => setStudy(session, arena, flags));

  addPackCommands(parent, session, 'arena').action(async (arena: string, { for: people, ...flags }: PackFlags) => {
    session.fetchFfmpegIfMissing();
    printPacks(session, await session.call('packs.arena', { arena, people, ...flags }), 'battle');
  });

  const addTable = (name: string, table: 'judges' | 'measures', description: string, empty: string) =>
    parent
      .command(name)
      .description(description)
      .argument('<arena>')
      .option('--out <file>', 'also write the table, as .csv, .md or .tex')
      .action(async (arena: string, { out }: { out?: string }) => {
        const report = await session.call('study.report', { arena });
        if (out !== undefined)
          session.note(`Wrote ${(await session.call('study.export', { arena, table, out })).path}.`);
        const rows = table === 'judges' ? judgeTable(report.judges) : measureTable(report.measures);
        const numbers = [...(rows[0] ?? []).keys()].slice(table === 'judges' ? 1 : 2);
        const text = columns(
          rows.map((row) => row.map(cellText)),
          numbers,
        );
        const whole = table === 'judges' ? text : `${text}\n${MEASURE_NOTE}`;
        session.print({ [table]: report[table] }, () => (rows.length > 1 ? whole : empty));
      });
  addTable(
    'judges',
    'judges',
    "each person's progress, pace, side bias, agreement and attention checks",
    'Nobody has voted or been given a pack.',
  );
  addTable(
    'criteria',
    'measures',
    "each model's result on the study's criteria and scales",
    'Nobody has rated a criterion or a scale.',
  );
}
