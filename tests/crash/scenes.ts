// The work that is interrupted. Each scene lays out a folder with a `workspace` in it, and gives the calls to make there.
import { copyFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../../src/shared/api';
import { battleRecord } from '../support/arena';
import { jsonLines, ROOT, write } from '../support/files';
import { releasedWorkspace, withDatabase } from '../support/fixtures';
import type { Orders } from './victim';

export type Scene = (folder: string, call: Call) => Promise<Orders['calls']>;

const times = <T>(count: number, make: (n: number) => T): T[] => Array.from({ length: count }, (_, n) => make(n));

export function questions(folder: string, name: string, count: number, more = ''): string {
  copyFileSync(join(ROOT, 'tests/fixtures/format-6/still.png'), join(folder, 'still.png'));
  const row = (n: number) => ({
    id: `q${n}`,
    media: 'still.png',
    question: `Question ${n}?${more}`,
    options: ['left', 'right'],
    answer: 'AB'[n % 2],
  });
  return write(join(folder, `${name}.jsonl`), jsonLines(times(count, row)));
}

const battles = (folder: string, count: number): string =>
  write(
    join(folder, 'battles.jsonl'),
    jsonLines(times(count, (n) => battleRecord('kestrel', 'osprey', { qid: `q${n}`, question: `What rolls ${n}?` }))),
  );

/** A config, prompts, and a dataset whose pictures are in the workspace. Those of an earlier version are deleted. */
async function ownFiles(folder: string, call: Call, version: number): Promise<void> {
  const workspace = join(folder, 'workspace');
  write(join(workspace, 'models.yaml'), `defaults: {active_model: m${version}}`);
  for (const name of ['custom-open', version === 1 ? 'custom-long' : 'text-only'])
    write(join(workspace, `prompts/${name}.txt`), `${version}`);
  rmSync(join(workspace, 'made'), { recursive: true, force: true });
  const rows = times(100, (n) => ({
    media: write(join(workspace, `made/${version}-${n}.png`), Buffer.alloc(5000, n)),
    question: `What is in ${n}?`,
  }));
  await call('datasets.import', { path: write(join(folder, `made-${version}.jsonl`), jsonLines(rows)) });
}

export const SCENES: Record<string, Scene> = {
  async votes(folder, call) {
    await call('arena.import', { path: battles(folder, 30), name: 'ring' });
    const as = { arena: 'ring', judge: 'me' };
    return times(40, (n) =>
      n % 4 === 3
        ? ['arena.undo', as]
        : [
            'arena.vote',
            { ...as, battle: 1 + (n % 30), ticket: crypto.randomUUID(), choice: n % 2 ? 'left' : 'right', seconds: n },
          ],
    );
  },

  async edits(folder, call) {
    await call('datasets.import', { path: questions(folder, 'quiz', 60) });
    const as = { dataset: 'quiz', reviewer: 'me' };
    return times(6, (n): Orders['calls'] => [
      ['curation.edit', { ...as, item: `q${n}`, edit: { question: `Reworded ${n}?`, options: ['up', 'down'] } }],
      ['curation.decide', { ...as, items: times(50, (own) => `q${own + n}`), decision: n % 2 ? 'accept' : 'reject' }],
      ['models.defaults', { activeModel: n % 2 ? 'baseline-blind' : null, judgeModel: 'baseline-judge' }],
      ['curation.undo', as],
    ]).flat();
  },

  async imports(folder, call) {
    await call('datasets.import', { path: questions(folder, 'old', 300) });
    return [
      ['datasets.import', { path: questions(folder, 'new', 600) }],
      ['datasets.import', { path: questions(folder, 'old', 400, ' Look again.') }],
      ['arena.import', { path: battles(folder, 300) }],
    ];
  },

  async migrations(folder) {
    // Copies of one of its items, so that the migration itself takes a good share of the time.
    withDatabase(releasedWorkspace('format-6', folder, false), (db) =>
      db.exec(`WITH RECURSIVE n(n) AS (SELECT 10 UNION ALL SELECT n + 1 FROM n WHERE n < 4000)
          INSERT INTO items (dataset_id, id, position, revision) SELECT 1, 'copy' || n, n, 1 FROM n;
        INSERT INTO item_revisions SELECT 1, id, 1, json_set(data, '$.id', id), 0, NULL, NULL FROM items, item_revisions
          WHERE id LIKE 'copy%' AND item_id = 'choice' AND item_revisions.dataset_id = 1;
        PRAGMA journal_mode = WAL`),
    );
    return [['workspace.info', {}]];
  },

  async backups(folder, call) {
    await call('datasets.import', { path: questions(folder, 'quiz', 300) });
    await ownFiles(folder, call, 1);
    return [['workspace.backup', {}]];
  },

  async restores(folder, call) {
    await call('datasets.import', { path: questions(folder, 'quiz', 300) });
    await ownFiles(folder, call, 1);
    const { path } = await call('workspace.backup', { out: join(folder, 'saved.tar') });
    await call('datasets.import', { path: questions(folder, 'quiz', 200, ' Look again.') });
    await ownFiles(folder, call, 2);
    return [['workspace.restore', { path }]];
  },

  async exports(folder, call) {
    await call('datasets.import', { path: questions(folder, 'quiz', 300) });
    return times(2, (n) => ['release.export', { dataset: 'quiz', out: join(folder, `exports/${n}`) }]);
  },
};

function holds(folder: string, name: RegExp): boolean {
  try {
    return readdirSync(folder).some((own) => name.test(own));
  } catch {
    return false;
  }
}

/** Where the part that matters most is a small share of the time: the sign that it has begun. */
export const CRITICAL: Record<string, (workspace: string) => boolean> = {
  migrations: (workspace) => holds(join(workspace, 'backups'), /\.tar$/),
  restores: (workspace) => holds(join(workspace, '.framejudge/restoring'), /^generation-\d+$/),
};
