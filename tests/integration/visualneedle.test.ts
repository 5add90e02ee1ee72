import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { RunRequest } from '../../src/shared/requests';
import { jsonLines, write } from '../support/files';
import { type ModelServer, NEVER, type Seen } from '../support/model-server';
import { calling, canvas, looksOf, needleSet, ON_TARGET, toolCall, turnOf, zoom } from '../support/pictures';
import { openWorkspace } from '../support/workspace';

const RED = [255, 0, 0];
const zoomThenSay = (answer: string) => (seen: Seen) =>
  seen.model !== 'm'
    ? 'Verdict: correct'
    : seen.body.tools && turnOf(seen) === 0
      ? zoom(ON_TARGET)
      : `<answer>${answer}</answer>`;

async function search(answer: ModelServer['answer'], rows?: object[], models?: Record<string, object>) {
  const space = await openWorkspace(answer, models);
  const dataset = await space.bring(await needleSet(space.folder, rows));
  const run = (request: Partial<RunRequest> = {}) => space.run({ dataset, concurrency: 1, ...request });
  const result = (id: number, item = '0') => space.call('runs.result', { run: id, item });
  return { ...space, dataset, run, result };
}
const toolTexts = ({ body }: Seen) =>
  body.messages.flatMap((message) => (message.role === 'tool' ? message.content : []));

describe('on a server that refuses pictures in tool messages', () => {
  test('the right crop arrives, black and the same size under crop-black, and the marked picture never does', async () => {
    const { folder, server, run } = await search(zoomThenSay('crimson'), [{ image_bbox_path: 'marked.png' }]);
    write(join(folder, 'marked.png'), await canvas(123, 77, 'green').png().toBuffer());
    await run({ judge: 'judge' });
    await run({ judge: 'judge', mode: 'crop-black', fresh: true });
    const [first, second, verdict, , blacked, secondVerdict] = await Promise.all(
      server.seen.map((seen) => Promise.all(seen.pictures.map(looksOf))),
    );
    expect(first).toMatchObject([{ width: 800, height: 600 }]);
    expect(second).toEqual([first?.[0], { width: 592, height: 444, colour: RED }]);
    expect(blacked).toEqual([first?.[0], { width: 592, height: 444, colour: [0, 0, 0] }]);
    expect([verdict, secondVerdict]).toEqual([first, first]);
    expect(toolTexts(server.seen[4] as Seen)).toEqual(toolTexts(server.seen[1] as Seen));
    expect(JSON.stringify(server.seen.map((seen) => [seen.text, seen.body.tools]))).not.toMatch(
      /marked\.png|400, ?300/,
    );
    expect(server.callsTo('m').some(({ text }) => /\bred\b/.test(text))).toBe(false);
    expect([server.seen[0]?.text, server.seen[0]?.body.tools, server.seen[2]?.text]).toMatchSnapshot();
  });

  test('text-only sends no picture to the model or the judge, needs no file, and passes over flags about pictures', async () => {
    const { server, run } = await search(zoomThenSay('crimson'), [{ image_path: 'gone.png' }]);
    const done = await run({ judge: 'judge', mode: 'text-only', tools: true, dataFormat: 'file' });
    expect(done.overall).toMatchObject({ total: 1, correct: 1 });
    expect(server.seen.map(({ model, pictures, body }) => [model, pictures, body.tools])).toEqual([
      ['m', [], undefined],
      ['judge', [], undefined],
    ]);
    expect(server.seen[0]?.text).toContain('no picture is provided');
  });

  test('with no tools there is one turn', async () => {
    const { server, run } = await search(zoomThenSay('Red.'));
    expect((await run({ tools: false, judge: 'judge' })).overall).toMatchObject({ correct: 1, matched: 1 });
    expect(server.seen.map(({ pictures, body }) => [pictures.length, body.tools])).toEqual([[1, undefined]]);
  });
});

describe('the loop', () => {
  test("follows each model's box settings, and places a crop of a flipped crop in the original", async () => {
    const script = [
      zoom([0, 0.5, 1, 1]),
      calling(toolCall('image_flip_tool', { direction: 'horizontal', img_idx: 1 })),
      zoom([0.5, 0.5, 0.75, 1], 2),
      'red',
    ];
    const tools = { image_zoom_in_tool_reason: { bbox_order: 'yxyx', bbox_scale: 1 } };
    const { server, run, result } = await search((seen) => script[turnOf(seen)] ?? '', undefined, { m: { tools } });
    const { trace, score } = await result((await run()).id);
    expect((await looksOf(server.seen[3]?.pictures[3] as Buffer)).colour).toEqual(RED);
    expect(trace?.turns.flatMap(({ steps }) => steps.map(({ picture, found }) => [picture?.parent, found]))).toEqual([
      [0, true],
      [1, false],
      [2, true],
    ]);
    expect(score.outcome).toBe('correct');
  });

  test('tells the model what is wrong with a call, and goes on', async () => {
    const name = 'image_zoom_in_tool_reason';
    const bad = [
      [name, '{"bbox_2d": [1,'],
      [name, { bbox_2d: [1, 2, 3] }],
      [name, { bbox_2d: [9, 9, 1, 1] }],
      [name, { bbox_2d: [2000, 0, 2100, 9] }],
      [name, { bbox_2d: ON_TARGET, img_idx: 1 }],
      ['constructor', {}],
    ] as const;
    const calls = calling(...bad.map(([tool, given], place) => toolCall(tool, given, `c${place}`)));
    const { server, run } = await search((seen) => (turnOf(seen) ? 'red' : calls));
    expect((await run()).overall.correct).toBe(1);
    expect(toolTexts(server.seen[1] as Seen)).toEqual(
      [
        /not valid JSON/,
        /bbox_2d is wrong/,
        /inside out/,
        /outside the picture/,
        /numbered 0 to 0/,
        /no tool "constructor"/,
      ].map((text) => expect.stringMatching(text)),
    );
    expect(server.seen[1]?.pictures).toHaveLength(1);
  });

  test('runs a call that is written in the text', async () => {
    const block = `red <tool_call>${JSON.stringify({ name: 'image_zoom_in_tool_reason', arguments: { bbox_2d: ON_TARGET, img_idx: 0 } })}</tool_call>`;
    const { server, run, result } = await search((seen) => (turnOf(seen) ? 'blue' : block));
    expect((await result((await run()).id)).score).toMatchObject({ read: 'blue', outcome: 'unread' });
    expect((await looksOf(server.seen[1]?.pictures[1] as Buffer)).colour).toEqual(RED);
  });

  test('ends after 20 model calls, and a tool call is never the answer', async () => {
    const { server, run, result } = await search(() => zoom([0, 0, 50, 50]));
    const { score } = await result((await run({ maxNullRetries: 0, maxSide: 64, judge: 'judge' })).id);
    expect([server.seen.length, score.outcome, score.why]).toEqual([
      20,
      'unread',
      expect.stringContaining('still calling tools'),
    ]);
  });

  test('tries three other wordings when there is no answer, and keeps them once one works', async () => {
    const { server, run } = await search(
      ({ text }) => (/Question 1.*An answer is needed/s.test(text) ? 'red' : '<answer></answer>'),
      [{}, {}],
    );
    expect((await run()).overall).toMatchObject({ correct: 1, unread: 1 });
    const asked = (item: number) =>
      server.seen.map(({ text }) => text).filter((text) => text.includes(`Question ${item}`));
    expect([asked(0).length, new Set(asked(0)).size, asked(1).length]).toEqual([4, 4, 3]);
    await run();
    expect([asked(0).length, asked(1).length]).toEqual([8, 3]);
  });

  test('resumes in the middle of a search, and after a failed turn, without paying for a turn twice', async () => {
    const { server, call, dataset, run } = await search((seen) =>
      turnOf(seen) < 2 ? zoom([0, 0, 500, 500], turnOf(seen)) : NEVER,
    );
    const { id } = await call('runs.start', { dataset });
    await expect.poll(() => server.seen.length).toBe(3);
    await call('runs.cancel', { run: id });
    expect(await call('runs.wait', { run: id })).toMatchObject({ done: 0 });
    server.answer = () => ({ status: 400 });
    expect((await run()).overall.failed).toBe(1);
    server.answer = () => 'red';
    expect((await run()).overall.correct).toBe(1);
    expect(server.seen.map(turnOf)).toEqual([0, 1, 2, 2, 2]);
  });
});

test('scores by match, then by the judge, and splits the errors by whether the target was found', async () => {
  const said = ['RED', 'scarlet', 'crimson', 'pink', 'green', 'red', 'B'];
  const { server, call, run } = await search(
    (seen) => {
      const item = Number(/Question (\d)/.exec(seen.text)?.[1]);
      if (seen.model === 'judge') return `Verdict: ${item === 2 ? 'correct' : 'incorrect'}`;
      return turnOf(seen)
        ? `It may be red. <answer>${said[item]}</answer>`
        : zoom(item === 4 || item === 5 ? [0, 0, 100, 100] : ON_TARGET);
    },
    said.map((_, item) => ({
      alt_answers: ['scarlet'],
      neg_answers: ['pink'],
      answer_letter: 'B',
      category: item < 2 ? 'easy' : 'hard',
    })),
  );
  const { id } = await run({ judge: 'judge', multipleChoice: true });
  const [scores] = (await call('runs.report', { run: id })).tasks;
  expect(server.callsTo('judge').map(({ text }) => /<reply>\n(.*)\n/.exec(text)?.[1])).toEqual(['crimson', 'green']);
  expect(scores).toMatchObject({
    task: 'visualneedle',
    total: 7,
    correct: 5,
    groups: [
      { name: 'easy', correct: 2 },
      { name: 'hard', correct: 3 },
    ],
  });
  expect(scores?.search).toEqual({
    match_only: { correct: 4, accuracy: 57.14 },
    judge: { ruled: 2, correct: 1 },
    tools: { calls: 7, refused: 0, items: 7, by_name: { image_zoom_in_tool_reason: 7 } },
    model_calls: 14,
    tokens: { input: 14_000, output: 140 },
    target: { items: 7, found: 5, never_found: 1, found_but_misread: 1, right_without_finding: 1 },
  });
  const listed = async (searched: 'misread' | 'never-found') =>
    (await call('runs.results', { run: id, searched, offset: 0, limit: 9 })).rows.map((row) => row.id);
  expect([await listed('misread'), await listed('never-found')]).toEqual([['3'], ['4']]);

  const { left } = await call('runs.ablation', { run: id });
  server.answer = ({ text, model }) =>
    model === 'judge' ? 'Verdict: incorrect' : text.includes('Question 3') ? 'red' : 'blue';
  for (const other of (await call('runs.startAll', { requests: left })).ids) await call('runs.wait', { run: other });
  const ablation = await call('runs.ablation', { run: id });
  expect(ablation.conditions.map(({ condition, scores: own }) => [condition, own?.correct])).toEqual([
    ['standard', 5],
    ['no-tools', 1],
    ['crop-black', 1],
    ['text-only', 1],
  ]);
  expect(ablation.unseen.map((item) => [item.id, item.without])).toEqual([
    ['3', ['crop-black', 'text-only']],
    ['5', ['standard']],
  ]);
  expect(ablation.left).toEqual([]);
});

describe('a dataset', () => {
  test('reports a bad line by number, runs the others, and never sends what is no picture', async () => {
    const { folder, server, call, run } = await openWorkspace(() => '红色');
    const image = `data:image/png;base64,${(await canvas(30, 20, 'red').png().toBuffer()).toString('base64')}`;
    write(join(folder, 'secret.txt'), 'the password is swordfish');
    const good = jsonLines([{ prompt_sn: 7, id: 'x', question_en: 'Colour?', answer_en: '红色。', image }]);
    const bad = jsonLines([
      { question: 'No picture?', answer: 'a', image_bbox_path: 'b.png' },
      { question: 'Box?', answer: 'a', image, bbox: [null, 5, 9, 9] },
      { question: 'Text?', answer: 'a', image: 'secret.txt' },
    ]);
    const path = write(join(folder, 'set.jsonl'), `${good}{"question": "cut\n${bad}`);
    const { dataset, findings } = await call('datasets.import', { path });
    expect(findings.map(({ message }) => /set\.jsonl, line (\d)/.exec(message)?.[1])).toEqual(['2', '3', '4']);
    const { id } = await run({ dataset: dataset.name });
    expect((await call('runs.report', { run: id })).items).toMatchObject([
      { id: '7', outcome: 'correct' },
      { outcome: 'failed' },
    ]);
    expect(await Promise.all(server.seen.flatMap(({ pictures }) => pictures.map(looksOf)))).toEqual([
      { width: 30, height: 20, colour: RED },
    ]);
  });

  test("that fits the user's own format too keeps the format that it was first imported in", async () => {
    const { folder, call } = await openWorkspace();
    const row = { question: 'What?', answer: 'red', image: 'a.png' };
    const formatOf = async (path: string, benchmark?: string) =>
      (await call('datasets.import', { path, benchmark })).dataset.benchmark;
    expect(await formatOf(write(join(folder, 'bare.jsonl'), jsonLines([row])))).toBe('visualneedle');
    expect(
      await formatOf(write(join(folder, 'options.jsonl'), jsonLines([{ ...row, options: ['red', 'blue'] }]))),
    ).toBe('custom');
    expect(await formatOf(write(join(folder, 'table.csv'), 'image,question,answer\na.png,What?,red\n'))).toBe('custom');
    const own = write(join(folder, 'own.jsonl'), jsonLines([row]));
    expect([await formatOf(own, 'custom'), await formatOf(own)]).toEqual(['custom', 'custom']);
  });
});

describe('a picture on the web', () => {
  async function onTheWeb(models?: Record<string, object>) {
    const fetched: string[] = [];
    let picture = Buffer.alloc(0);
    const host = createServer((request, response) => {
      fetched.push(request.url ?? '');
      response.end(request.url === '/scene.png' ? picture : '<html>');
    });
    await once(host.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => host.close().closeAllConnections());
    const origin = `http://127.0.0.1:${(host.address() as AddressInfo).port}`;
    const space = await search(
      zoomThenSay('red'),
      ['scene.png', 'page'].map((name) => ({ image_path: undefined, image_url: `${origin}/${name}` })),
      models,
    );
    picture = readFileSync(join(space.folder, 'scene.png'));
    return { ...space, origin, fetched };
  }
  const addresses = ({ body }: Seen) => JSON.stringify(body.messages).match(/(?<="url":")[^"]{1,200}/g);

  test('is fetched only when that is allowed', async () => {
    const { server, call, dataset, run, origin, fetched, result } = await onTheWeb();
    expect(await call('runs.plan', { dataset })).toMatchObject({ missing: 2, remoteHosts: [new URL(origin).host] });
    expect([(await run()).overall.failed, fetched, server.seen]).toEqual([2, [], []]);
    const { id, overall } = await run({ allowRemoteImages: true });
    expect([overall.correct, fetched]).toEqual([1, ['/scene.png', '/page']]);
    expect((await result(id, '1')).score.why).toContain(`${origin}/page is not a readable picture`);
  });

  test('is passed on unfetched in the url format, and the crops go through the upload command', async () => {
    const script =
      "require('fs').copyFileSync(process.argv[1], 'uploaded.jpg'); console.log('Done: http://127.0.0.1:9/crop.jpg')";
    const { workspace, server, run, origin, fetched } = await onTheWeb({
      m: { upload_command: [process.execPath, '-e', script] },
      bare: {},
    });
    await run({ dataFormat: 'url', tools: false, limit: 1 });
    expect([server.seen.map(addresses), fetched]).toEqual([[[`${origin}/scene.png`]], []]);
    await run({ dataFormat: 'url', allowRemoteImages: true, limit: 1 });
    expect(addresses(server.seen[2] as Seen)).toEqual([`${origin}/scene.png`, 'http://127.0.0.1:9/crop.jpg']);
    expect((await looksOf(join(workspace, 'uploaded.jpg'))).colour).toEqual(RED);
    await expect(run({ dataFormat: 'url', model: 'bare' })).rejects.toThrow('Set upload_command');
  });
});
