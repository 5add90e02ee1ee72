// Lists, searches, comparisons, exports and reports in a large workspace, beside another build's figures.
// Usage: npm run bench -- scale [--other CHECKOUT] [--results 100000] [PART...]
import { cpSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import Sqlite from 'better-sqlite3';
import { bundledPath } from '../src/main/formats/bundled';
import { databasePath } from '../src/main/store/location';
import { type App, Build } from './scale/build';
import { CLIPS, DATASET, forgetScores, workspaceOf } from './scale/workspaces';
import { scratch, seconds } from './speed/measure';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { other: { type: 'string' }, results: { type: 'string', default: '100000' } },
});
const RESULTS = Number(values.results);
const LOCKED_MS = 3000;
const builds = [bundledPath(), ...(values.other ? [resolve(values.other)] : [])].map((root) => new Build(root));

/** The oldest build makes the workspaces, and each build upgrades a copy of its own. */
async function copies(items: number, runs: number): Promise<Map<Build, string>> {
  const original = await workspaceOf(builds.at(-1) as Build, items, runs);
  const folders = new Map(builds.map((build) => [build, scratch()]));
  for (const [build, folder] of folders) {
    cpSync(original, folder, { recursive: true });
    await build.command(folder, ['datasets']);
  }
  return folders;
}

type Figures = { seconds: number; wait?: number; cpu?: number; megabytes?: number };

function figuresText({ seconds: took, wait, cpu = 0, megabytes = 0 }: Figures): string {
  const more =
    wait === undefined
      ? `${seconds(cpu)} of CPU, ${Math.round(megabytes)} MB`
      : `longest wait ${Math.round(1000 * wait)} ms`;
  return `${seconds(took)} (${more})`;
}

/** Prints rows that are measured on these workspaces, one build after the other. */
function rowsOn(folders: Map<Build, string>) {
  const row = async (work: string, measure: (build: Build, folder: string) => Promise<Figures>) => {
    const all: Figures[] = [];
    for (const [build, folder] of folders) all.push(await measure(build, folder));
    const [own, other] = all as [Figures, Figures?];
    const ratio = other ? [(other.seconds / own.seconds).toFixed(1)] : [];
    console.log(`| ${[work, ...all.map(figuresText), ...ratio].join(' | ')} |`);
  };
  return {
    row,
    forget: () => folders.forEach(forgetScores),
    /** The first call after a start. */
    call: (work: string, job: (app: App, folder: string) => Promise<unknown>) =>
      row(work, (build, folder) => build.app(folder, (app) => app.watch(() => job(app, folder)))),
    command: (work: string, args: (out: string) => string[]) =>
      row(work, async (build, folder) => {
        const out = scratch();
        return build.command(folder, args(out)).finally(() => rmSync(out, { recursive: true }));
      }),
  };
}

const SEARCH = { search: 'question 77', offset: 0, limit: 100 };
const listAsShown = ({ call }: App) => call('runs.list', { partial: true });

async function appRows(shape: string, folders: Map<Build, string>): Promise<void> {
  const { row, call, forget } = rowsOn(folders);
  forget();
  await call(`${shape}: the Runs list, with nothing graded`, listAsShown);
  forget();
  await call(`${shape}: all of its scores`, (app) => app.call('runs.list'));
  await call(`${shape}: the Runs list after a start`, listAsShown);
  await call(`${shape}: first search of items`, (app) => app.call('datasets.items', { dataset: DATASET, ...SEARCH }));
  await call(`${shape}: first search of results`, (app) => app.call('runs.results', { run: 1, ...SEARCH }));
  await call(`${shape}: a run's page`, (app) =>
    Promise.all(['runs.get', 'runs.scores'].map((method) => app.call(method, { run: 1 }))),
  );
  await call(`${shape}: the Compare screen`, (app) =>
    Promise.all([app.call('compare.dimensions', { dataset: DATASET }), app.call('compare.runs', { runs: [1, 2] })]),
  );
  await call(`${shape}: a first diagnosis, which reads ${CLIPS} videos' lengths`, (app) =>
    app.call('runs.diagnose', { run: 1 }),
  );
  const out = scratch();
  await call(`${shape}: export of a run`, (app) => app.call('runs.export', { run: 1, out, force: true }));
  await row(`${shape}: its import, and the Runs list`, (build, folder) =>
    build.app(scratch(), async (app) => {
      const path = scratch();
      await build.command(folder, ['export', 'run-1', '--out', path]);
      return app.watch(() => app.call('datasets.import', { path }).then(() => listAsShown(app)));
    }),
  );
  await call(`${shape}: a write, while another process writes for ${LOCKED_MS / 1000} s`, async (app, folder) => {
    const other = new Sqlite(databasePath(folder)).exec('BEGIN IMMEDIATE');
    await Promise.all([app.call('runs.restore', { id: 1 }), sleep(LOCKED_MS).then(() => other.close())]);
  });
}

const tenRuns = () => copies(RESULTS / 10, 10);
const twoRuns = () => copies(RESULTS, 2);

const PARTS: Record<string, () => Promise<void>> = {
  async workspaces() {
    await workspaceOf(builds.at(-1) as Build, RESULTS, 2);
    await workspaceOf(builds.at(-1) as Build, RESULTS / 10, 10);
  },
  ten: async () => appRows(`10 runs of ${RESULTS / 10}`, await tenRuns()),
  two: async () => appRows(`2 runs of ${RESULTS}`, await twoRuns()),
  async commands() {
    const { command, forget } = rowsOn(await twoRuns());
    for (const [name, args] of [
      [`compare of 2 runs of ${RESULTS}`, () => ['compare', 'run-1', 'run-2']],
      [`export of ${RESULTS}`, (out: string) => ['export', 'run-1', '--out', out]],
    ] as const) {
      forget();
      await command(`${name}, with nothing graded`, args);
      await command(name, args);
    }
  },
  async report() {
    const folders = await tenRuns();
    const report = (out: string) => ['report', 'run-1', '--html-dir', out];
    // An upgrade empties the cache, and no build is to be timed on decoding.
    for (const [build, folder] of folders) await build.command(folder, [...report(scratch()), '--limit', `${CLIPS}`]);
    await rowsOn(folders).command(`report of ${RESULTS / 10} on ${CLIPS} clips, 8 frames each`, report);
  },
};

const names = positionals.length ? positionals : Object.keys(PARTS);
const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`There is no part "${unknown}". Name any of: ${Object.keys(PARTS).join(', ')}.`);
const heads = ['Work', 'This build', ...(values.other ? ['The other', 'Times as fast'] : [])];
console.log(`| ${heads.join(' | ')} |\n|${'---|'.repeat(heads.length)}`);
for (const name of names) await PARTS[name]?.();
