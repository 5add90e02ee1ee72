import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { battleRecord, MODELS, PERSONA, scripted, videoFolder } from '../support/arena';
import { cli, cliJson } from '../support/cli';
import { REFERENCE, readJson, scratch, write } from '../support/files';
import { openWorkspace } from '../support/workspace';

test("the authors' pipeline, on files and under their flags", async () => {
  const { folder, workspace, server } = await openWorkspace(scripted, MODELS);
  const at = (name: string) => join(folder, name);
  const run = async (...args: string[]) => {
    const { status, json, stderr } = await cliJson([...args, '--workspace', workspace], { LVB_PATH: at('videos') });
    expect([status, stderr.replace(/^Estimate: .*\n/gm, '')]).toEqual([0, '']);
    return json;
  };
  videoFolder(at('videos'));
  write(
    at('history.json'),
    Array.from({ length: 12 }, (_, n) =>
      battleRecord('osprey-2b', 'heron-1b', {
        question: `What is thing ${n % 6}?`,
        'Overall Judge': n % 4 ? 'A' : 'B',
      }),
    ),
  );

  const sample = (out: string, seed: string) =>
    run(
      'arena',
      'sample',
      '--battle_file',
      at('history.json'),
      '--LMM_name',
      'kestrel-9b',
      '--n_sample',
      '8',
      '--output_path',
      at(out),
      '--seed',
      seed,
    );
  await Promise.all([sample('s.json', '1'), sample('same.json', '1'), sample('other.json', '2')]);
  const [drawn, same, other] = ['s.json', 'same.json', 'other.json'].map((name) => readFileSync(at(name), 'utf8'));
  expect([drawn === same, drawn === other]).toEqual([true, false]);
  const seats = readJson(at('s.json')).map((record: Record<string, string>) =>
    [record['model a'], 'model a answer' in record, 'model b answer' in record, 'Overall Judge' in record].join(),
  );
  expect([seats.length, new Set(seats)]).toEqual([
    8,
    new Set(['kestrel-9b,false,true,false', 'osprey-2b,true,false,false']),
  ]);

  await run('arena', 'answer', '--battle_path', at('s.json'), '--output_file', at('answered.json'));
  expect(server.callsTo('kestrel-9b')).toHaveLength(6);
  await run(
    'arena',
    'judge',
    '--battle_path',
    at('answered.json'),
    '--output_dir',
    at('judged'),
    '--worker_num',
    '2',
    '--judge_model',
    'judge',
  );
  expect(readdirSync(at('judged'))).toHaveLength(8);
  const ratings = await run('arena', 'score', '--history_path', at('history.json'), '--input_dir', at('judged'));
  expect(ratings).toMatchObject({
    battles: 20,
    unread: 0,
    models: [{ model: 'kestrel-9b', battles: 8, flags: ['undefeated'] }, { model: 'osprey-2b' }, { model: 'heron-1b' }],
  });

  await run(
    'arena',
    'evolve',
    '--battle_path',
    at('answered.json'),
    '--output_dir',
    at('evolved'),
    '--examiner',
    'examiner',
    '--limit',
    '2',
  );
  expect(readJson(at('evolved/@cart_1.jsonl'))).toMatchObject({
    'Fault List B': 'Brief.',
    'Weakness List A': 'Detail.',
    'New Question': expect.stringMatching(/^Harder/),
    'Evol Response': expect.any(String),
  });
  await run('arena', 'gather', '--input_dir', at('evolved'), '--output_file', at('round2.json'));
  const [next] = readJson(at('round2.json'));
  expect(next).toMatchObject({ question: expect.stringMatching(/^Harder/), evol: true, persona: PERSONA });
  expect(Object.keys(next).filter((key) => /answer|Judge|Fault/.test(key))).toEqual([]);
});

test('from a folder of videos by name, evolving many at once', async () => {
  const { folder, workspace, call } = await openWorkspace(scripted, MODELS);
  const run = (...args: string[]) => cliJson([...args, '--workspace', workspace]);
  await run('arena', 'simulate', videoFolder(join(folder, 'yard')), '--model', 'examiner', '--limit', '1');
  // Beside the folder, where the arena's name is also a path.
  const beside = async (...args: string[]) => (await cli([...args, '--workspace', workspace], {}, folder)).stdout;
  expect(await beside('arena', 'judge', 'yard', '--model', 'judge')).toMatch(
    /Next, .* answer yard --model A --model B/,
  );
  await run('arena', 'answer', 'yard', '--model', 'kestrel-9b', '--model', 'heron-1b');
  expect((await run('arena', 'evolve', 'yard', '--model', 'examiner', '--accept')).json.arena).toMatchObject({
    battles: 5,
    waiting: 0,
    proposed: 0,
  });
  expect(await run('rate', 'yard')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('5 battles, but no verdict'),
  });
  expect(await run('arena', 'judge', 'yard')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('No judge was named'),
  });
  await run('arena', 'judge', 'yard', '--model', 'judge', '--single-order');
  expect(JSON.parse(await beside('rate', 'yard', '--round', '1', '--json')).battles).toBe(2);
  await expect(call('arena.import', { path: scratch() })).rejects.toThrow('holds no videos');
  const [zip] = (await run('export', 'yard', '--format', 'leaderboard', '--out', join(folder, 'out'))).json.files;
  expect(await run('score', zip)).toMatchObject({ status: 2, stderr: expect.stringContaining('framejudge rate') });
});

test('VideoAutoBench: one answer is judged against both references, and a tie earns half only against the selected', async () => {
  const verdicts: Record<string, string> = {
    'good 0': '[[B>A]]',
    'good 1': '[[A=B]]',
    'good 2': 'No idea.',
    'poor 0': '[[B>A]]',
    'poor 1': '[[A=B]]',
    'poor 2': '[[B>A]] is tempting. [Overall Judge] [[A>B]]',
  };
  const { folder, workspace, server } = await openWorkspace(({ model, text }) =>
    model === 'm' ? 'Mine.' : `[Overall Judge]\n${verdicts[/<answer_a>\n(.*)/.exec(text)?.[1] ?? '']}`,
  );
  const questions = [0, 1, 2].map((n) => [
    `-boat_${n}`,
    {
      video_id: '-boat',
      persona: PERSONA,
      question: `Thing ${n}?`,
      'selected answer': `good ${n}`,
      'rejected answer': `poor ${n}`,
    },
  ]);
  const file = write(join(folder, 'videoautobench.latest.json'), Object.fromEntries(questions));
  const out = join(folder, 'out');
  const { json } = await cliJson([
    'run',
    file,
    '--videos',
    videoFolder(join(folder, 'v')),
    '--judge-model',
    'judge',
    '--out',
    out,
    '--workspace',
    workspace,
  ]);
  const expected = {
    benchmark: 'videoautobench',
    headline: 41.67,
    tasks: {
      selected: { total: 3, correct: 1, ties: 1, unread: 1, accuracy: 50 },
      rejected: { correct: 1, ties: 1, accuracy: 33.33 },
    },
  };
  expect(json).toMatchObject(expected);
  expect(
    server
      .callsTo('m')
      .map(({ text, pictures }) => [text.includes(PERSONA), text.includes('Cast off!'), pictures.length]),
  ).toEqual(Array(3).fill([false, true, 5]));
  expect(
    server
      .callsTo('judge')
      .map(({ text, pictures }) => [text.includes(PERSONA), text.includes('<answer_b>\nMine.'), pictures.length]),
  ).toEqual(Array(6).fill([true, true, 5]));
  expect((await cliJson(['score', out])).json).toMatchObject(expected);
  expect(readJson(join(out, 'videoautobench.m.json'))['-boat_0']).toMatchObject({ qid: '-boat_0', response: 'Mine.' });
});

describe.skipIf(!REFERENCE)('real data', () => {
  test('crowd votes give the published ratings and alpha, with no workspace', async () => {
    const unused = join(scratch(), 'unused');
    const { json } = await cliJson(['rate', join(REFERENCE, 'llmfao/crowd-comparisons.csv'), '--workspace', unused]);
    const expected = Object.entries(readJson(join(REFERENCE, 'llmfao/expected-ratings.json')));
    expect([json.battles, json.unread, json.alpha.toFixed(4), existsSync(unused)]).toEqual([8931, 0, '0.2906', false]);
    expect(json.models).toMatchObject(
      expected.map(([model, rating]) => ({ model, rating: expect.closeTo(rating as number, 1), flags: [] })),
    );
  });

  test("a real judge's position bias shows beside the people's votes", async () => {
    const { call } = await openWorkspace();
    await call('import', { path: join(REFERENCE, 'llmfao/crowd-comparisons.csv') });
    await call('import', { path: join(REFERENCE, 'llmfao/gpt3-crowd-comparisons.csv'), modelJudge: 'gpt3' });
    expect((await call('arena.reliability', { arena: 'crowd-comparisons' })).models).toMatchObject([
      { first: { correct: 1352, total: 1352 + 593 }, agreement: { battles: 8931 } },
    ]);
  });

  test.each([
    ['selected', 19.8],
    ['rejected', 76.86],
  ])('Aria against the %s answers scores %f', async (task, accuracy) => {
    const zip = join(REFERENCE, `videoautobench/videoautobench.aria.${task}.judge.zip`);
    for (const reader of [[], ['--reader', 'official']]) {
      expect((await cliJson(['score', zip, ...reader])).json.tasks).toEqual({
        [task]: expect.objectContaining({ total: 255, accuracy, unread: 0 }),
      });
    }
    expect((await cli(['score', join(REFERENCE, 'videoautobench')])).stdout).toContain('48.33%');
  });
});
