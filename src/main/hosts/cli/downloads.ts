// The commands for the catalogue: benchmarks, get and free.
import type { Command } from 'commander';
import type { BenchmarkRow } from '../../../shared/downloads-api';
import type { Selection } from '../../../shared/requests';
import { clip, count, fileSize } from '../../../shared/text';
import { agreeing, yesOption } from './agree';
import { noteFindings } from './data';
import { withSelectionFlags } from './run-flags';
import type { Session } from './session';
import { columns } from './text';

interface GetFlags extends Omit<Selection, 'tasks'> {
  task?: string[];
  gaze?: boolean;
  yes?: boolean;
}

function benchmarkCells({ id, questions, gigabytes, bytes, gated, tests, title }: BenchmarkRow): string[] {
  return [
    id,
    questions?.toLocaleString('en-US') ?? '',
    gigabytes === undefined ? '' : fileSize(gigabytes * 1e9),
    bytes ? fileSize(bytes) : '',
    `${clip(tests ?? title, 90)}${gated ? ' (gated)' : ''}`,
  ];
}

async function get(session: Session, benchmark: string, { task: tasks, yes, ...flags }: GetFlags): Promise<void> {
  const own = (await session.call('benchmarks.list', {})).find(
    ({ own, id, dataset }) => own && [id, dataset].includes(benchmark),
  );
  const { dataset, kind, findings } = own?.dataset
    ? { ...own, dataset: own.dataset, findings: [] }
    : await agreeing(session, yes, (download) => session.call('downloads.questions', { benchmark, download }));
  noteFindings(session, findings);
  const fetched = await agreeing(session, yes, (download) =>
    session.call('downloads.media', { ...flags, dataset, tasks, download }),
  );
  const { items, missing, files, bytes, warnings } = fetched;
  session.warn(warnings);
  if (missing) session.status = 1;
  const chosen = count(items, kind === 'arena' ? 'video' : 'item');
  session.print({ dataset, ...fetched }, () =>
    items === 0
      ? `The questions are in "${dataset}". No media were fetched.`
      : `Downloaded ${count(files, 'file')} (${fileSize(bytes)}). ${(items - missing).toLocaleString('en-US')} of ${chosen} of "${dataset}" can be used.`,
  );
}

export function addDownloadCommands(program: Command, session: Session): void {
  program
    .command('benchmarks')
    .description('list the benchmarks that can be downloaded and run by name')
    .action(async () => {
      const rows = await session.call('benchmarks.list', {});
      const heads = ['id', 'questions', 'size', 'on disk', 'tests'];
      session.print(rows, () => columns([heads, ...rows.map(benchmarkCells)], [1, 2, 3]));
    });

  withSelectionFlags(program.command('get'))
    .description("download a benchmark's questions, and the media of the chosen items; --limit 0 for none")
    .argument('<id>', 'from "framejudge benchmarks", or a .yaml file with source.download')
    .option('--gaze', 'also the videos with the gaze overlay')
    .addOption(yesOption())
    .action((id: string, flags: GetFlags) => get(session, id, flags));

  program
    .command('free')
    .description("delete a benchmark's downloaded files; its questions and runs stay")
    .argument('<id>', 'from "framejudge benchmarks"')
    .action(async (id: string) => {
      const freed = await session.call('downloads.free', { id });
      session.print(freed, () => `Freed ${fileSize(freed.bytes)}.`);
    });
}
