import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { differencesTable } from '../../src/shared/compare/tables';
import { gridTable } from '../../src/shared/paper/grid';
import { fixed, formatTable } from '../../src/shared/tables';
import { cliJson } from '../support/cli';
import { numberOf } from '../support/datasets';
import { jsonLines, REFERENCE, scratch, write } from '../support/files';
import { canvas } from '../support/pictures';
import { openWorkspace } from '../support/workspace';

const RIGHT_ON: Record<string, number[]> = { one: [0, 1, 2], two: [0, 3], mute: [] };

/** Items 0 and 1 are one task, and 2 and 3 another. Even items have one tag, and odd ones another. */
async function threeModels() {
  const answer = (seen) =>
    seen.model === 'mute' ? 'Hmm.' : RIGHT_ON[seen.model]?.includes(numberOf(seen)) ? 'A' : 'B';
  const workspace = await openWorkspace(answer, { one: {}, two: {}, mute: {} });
  const { folder, bring, run } = workspace;
  write(join(folder, 'p.png'), await canvas(64, 48, 'teal').png().toBuffer());
  const rows = [0, 1, 2, 3].map((n) => ({
    ...{ id: `q${n}`, media: 'p.png', question: `Question ${n}?`, options: ['left', 'right'], answer: 'A' },
    ...{ framejudge: { task: n < 2 ? 'first_half' : 'second' }, tags: [n % 2 ? 'odd' : 'even'] },
  }));
  const dataset = (name: string) => bring(write(join(folder, `${name}.jsonl`), jsonLines(rows)));
  await dataset('quiz');
  for (const model of Object.keys(RIGHT_ON)) await run({ dataset: 'quiz', model });
  return { ...workspace, dataset };
}

test('a table has tasks, tags and the headline, with the best and its ties in bold', async () => {
  const { call, folder, workspace } = await threeModels();
  const out = join(folder, 'results.tex');
  const { json } = await cliJson(['table', 'one', 'two', 'mute', '--out', out, '--workspace', workspace]);
  expect(json.rows[0].cells.at(-1)).toMatchObject({ value: 75, items: 4, run: 1 });
  const latex = readFileSync(out, 'utf8');
  expect(latex).toContain(String.raw`\cmidrule(lr){2-3} \cmidrule(lr){4-5}
Model & first\_half & second & even & odd & Overall \\
\midrule
one & \textbf{100.0} & \textbf{50.0} & \textbf{100.0} & \textbf{50.0} & \textbf{75.0} \\
two & 50.0 & \textbf{50.0} & 50.0 & \textbf{50.0} & 50.0 \\
mute & – & – & – & – & – \\`);
  expect(latex).toContain('% mute on quiz: 4 unread of 4 items');

  const written = async (name: string, more = {}) =>
    readFileSync(
      (await call('paper.saveTable', { runs: ['one', 'two'], out: join(folder, name), ...more })).file,
      'utf8',
    );
  expect(await written('a.md', { by: ['crossed'], transpose: true, decimals: 0 })).toContain(
    '| first\\_half | even | **100** | **100** |\n|  | odd | **100** | 0 |',
  );
  expect(await written('a.csv', { by: [] })).toBe(
    'Model,Overall,items,unread,failed\none,75.0,4,0,0\ntwo,50.0,4,0,0\n',
  );
  await call('labels.set', { run: 'two', item: 'q1', change: { overrule: 'correct' } });
  expect(await written('a.md', { by: [] })).toContain('| two | **75.0** |\n\ntwo on quiz: 1 score set by hand.');
  expect(await written('a.csv', { by: [] })).toContain('set by hand\none,75.0,4,0,0,0\ntwo,75.0,4,0,0,1');
  await expect(written('results.tex')).rejects.toThrow('would be replaced');
  await expect(written('a.docx')).rejects.toThrow('End the name in .tex, .md or .csv');
});

test('a model has one row over several datasets, and a run on fewer items is never the best', async () => {
  const { call, run, dataset } = await threeModels();
  await dataset('other');
  const part = await run({ dataset: 'other', model: 'one', limit: 1 });
  const whole = await run({ dataset: 'other', model: 'two' });
  const again = await run({ dataset: 'other', model: 'two', fresh: true });
  const table = async (runs: number[]) =>
    formatTable(gridTable(await call('paper.table', { runs, by: [] }), 'markdown'), 'markdown');
  expect(await table([1, 2, part.id, whole.id])).toBe(
    '| Model | quiz: Overall | other: Overall |\n| --- | ---: | ---: |\n| one | **75.0** | 100.0† |\n| two | 50.0 | 50.0 |\n',
  );
  expect(await table([whole.id, again.id, again.id])).toContain(
    '| two (run 5) | **50.0** |\n| two (run 6) | **50.0** |\n',
  );
});

test.skipIf(!REFERENCE)("OVO-Bench's categories are the authors' means of tasks, and not means of items", async () => {
  const { call, bring } = await openWorkspace();
  await bring(join(REFERENCE, 'ovo-bench'));
  const [{ columns, rows }, { metrics }] = [
    await call('paper.table', { runs: [1] }),
    await call('runs.report', { run: 1 }),
  ];
  for (const name of ['backward', 'realtime', 'forward'])
    expect(rows[0].cells[columns.findIndex(({ title }) => title === name)].value).toBeCloseTo(
      metrics.find((metric) => metric.name === name).value,
      6,
    );
});

const overall = {
  items: 9,
  videos: 9,
  a: 71,
  b: 49.77,
  difference: -21.23,
  low: -30,
  high: -0.01,
  p: 0,
  gained: 1,
  lost: 3,
  verdict: 'worse',
};
const DIFFERENCES = differencesTable(
  { runs: [{ label: 'a' }, { label: 'b' }], pairs: [{ overall, tasks: {} }] } as never,
  'task',
);

test('a comparison has fixed decimals, true minus signs, and no p of 0', () => {
  expect(formatTable(DIFFERENCES, 'latex')).toContain(
    '9 & 9 & 71.0 & 49.8 & $-$21.2 & $-$30.0 & 0.0 & $<$0.001 & 1 & 3',
  );
  expect(formatTable(DIFFERENCES, 'markdown')).toContain('| 71.0 | 49.8 | -21.2 | -30.0 | 0.0 | <0.001 |');
});

test.skipIf(spawnSync('kpsewhich', ['booktabs.sty']).status !== 0)(
  'LaTeX compiles tables, whatever the names hold',
  () => {
    const names = [
      '[a] model',
      '*b',
      String.raw`\input{x} 5% & #1 $_^~|<>"--`,
      'β=0.1, n ≥ 2, 30° × é…',
      'long '.repeat(30),
    ];
    const rows = names.map((name) => [name, { ...fixed(-1), isBest: true, after: '† (1–2)' }, 3]);
    const odd = formatTable([['', { title: '[x]', group: 'a_b' }, { title: 'y', group: 'a_b' }], ...rows], 'latex', [
      'One\n\\undefined',
    ]);
    const folder = scratch();
    const body = odd + formatTable(DIFFERENCES, 'latex');
    write(
      join(folder, 'paper.tex'),
      `\\documentclass{article}\\usepackage{booktabs}\\begin{document}\n${body}\\end{document}`,
    );
    const log = execFileSync('pdflatex', ['-halt-on-error', '-interaction=nonstopmode', 'paper.tex'], {
      cwd: folder,
      encoding: 'utf8',
    });
    expect(log).toContain('Output written on paper.pdf');
  },
);
