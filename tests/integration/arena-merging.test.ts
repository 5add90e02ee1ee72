import { join } from 'node:path';
import { expect, test } from 'vitest';
import { battleRecord, CONTESTANTS, many, roundRobin } from '../support/arena';
import { cli, cliJson } from '../support/cli';
import { readJson, write } from '../support/files';
import { rowsOf } from '../support/fixtures';
import { arena, openArena } from '../support/open-arena';
import { numberedVideo } from '../support/videos';
import { coreOn } from '../support/workspace';

function contentsOf(workspace: string) {
  const { sqlite_sequence: _, ...tables } = rowsOf(workspace);
  return tables;
}

const judged = (count: number) =>
  many(count, 'red', 'blue').map((record) => ({ ...record, video_id: 'other', winner: 'model_a', judge: 'lee' }));

test('on the command line, a dry run says that nothing overlaps and stores nothing, and a merge can be undone', async () => {
  const { folder, workspace } = await openArena(many(2));
  const path = write(join(folder, 'other.json'), judged(5));
  const before = rowsOf(workspace);
  const args = ['import', path, '--name', arena, '--workspace', workspace];
  expect((await cliJson([...args, '--dry-run'])).json).toMatchObject({
    dry_run: true,
    new_arena: false,
    changes: {
      overlap: { questions: 0, battles: 0, votes: 0 },
      added: { videos: 1, battles: 5, votes: 5 },
      judges: ['lee'],
    },
  });
  expect(rowsOf(workspace)).toEqual(before);
  const contents = contentsOf(workspace);
  expect((await cli(args)).stdout).toMatch(/Added 1 video, 5 questions, 5 battles, 5 votes by lee.*undo-merge yard/s);
  expect((await cliJson(['arena', 'undo-merge', arena, '--workspace', workspace])).json).toEqual({ path, kept: 0 });
  expect(contentsOf(workspace)).toEqual(contents);
});

test('a dry run makes no arena, and imports no question set', async () => {
  const { call, folder, workspace } = await openArena();
  const before = rowsOf(workspace);
  const path = write(join(folder, 'other.json'), judged(1));
  expect(await call('import', { path, dryRun: true })).toMatchObject({
    isNew: true,
    arena: { name: 'other', votes: 1 },
  });
  const quiz = write(join(folder, 'quiz.csv'), 'media,question,answer\na.mp4,Is it?,yes\n');
  expect(await call('import', { path: quiz, dryRun: true })).toMatchObject({ benchmark: 'custom', items: 1 });
  expect(rowsOf(workspace)).toEqual(before);
});

test('the app is asked first, and offered a new arena where nothing overlaps', async () => {
  const { call, folder, summary } = await openArena(many(1));
  const input = { path: write(join(folder, 'other.json'), judged(3)), name: arena, confirm: true };
  const { confirmation } = await call('arena.import', input).catch((error) => error);
  expect(confirmation.text).toMatch(/^No question, battle or vote of it is in “yard” yet. Adds .*3 votes by lee/);
  expect((await call('arena.import', { ...input, ...confirmation.answers[0].input })).arena.name).toBe('other');
  expect(await summary()).toMatchObject({ battles: 1, votes: 0 });
});

test('each kind of merge says what it changed, and undoing them in turn restores every row', async () => {
  const unanswered = battleRecord('kestrel-9b', 'osprey-2b', { question: 'Open?', 'model b answer': undefined });
  const [kim, lee] = [await openArena([...roundRobin(1), unanswered]), await openArena([...roundRobin(1), unanswered])];
  const table = (...rows: string[]) => write(join(kim.folder, 'v.csv'), ['id,left,right,winner', ...rows].join('\n'));
  const merges: [() => string | Promise<string>, object][] = [
    [
      async () => {
        for (const battle of [1, 2, 3]) await lee.vote(battle, 'tie', { judge: 'lee' });
        return lee.exported('votes', 'lee.jsonl');
      },
      { overlap: { battles: 3, votes: 0 }, added: { battles: 0, votes: 3 } },
    ],
    [
      async () => {
        for (const _twice of [1, 2]) await lee.call('arena.undo', { arena, judge: 'lee' });
        return lee.exported('votes', 'lee.jsonl');
      },
      { overlap: { votes: 1 }, added: { votes: 0 }, votes: { withdrawn: 2 } },
    ],
    [
      async () => {
        await lee.call('arena.decide', { arena, battle: 1, decision: 'accept', edits: { question: 'Why?' } });
        await lee.step({ step: 'answer' });
        return lee.exported('battles', 'lee.json');
      },
      { added: { questions: 1, battles: 1, answers: 1, evolutions: 1 } },
    ],
    [() => table('1,x,y,left', '2,x,y,left', '3,x,y,tie'), { added: { battles: 3, votes: 3 } }],
    [() => table('1,x,y,right', '3,x,y,tie'), { added: { votes: 1 }, votes: { withdrawn: 2 } }],
    [() => join(numberedVideo(join(kim.folder, 'more/new.mp4'), { frames: 5 }), '..'), { added: { videos: 1 } }],
  ];
  const states = [];
  for (const [source, changes] of merges) {
    const input = { path: await source(), name: arena };
    states.push(contentsOf(kim.workspace));
    const preview = await kim.call('arena.import', { ...input, dryRun: true });
    expect(preview.changes).toMatchObject(changes);
    expect((await kim.call('arena.import', input)).changes).toEqual(preview.changes);
    expect((await kim.call('arena.import', input)).merge).toBeNull();
  }
  const [, earlier] = await kim.call('arena.merges', { arena });
  await expect(kim.call('arena.undoMerge', { arena, merge: earlier?.id })).rejects.toThrow('Undo that merge first');
  for (const state of states.reverse()) {
    await kim.call('arena.undoMerge', { arena });
    expect(contentsOf(kim.workspace)).toEqual(state);
  }
});

test('undoing a merge takes its votes out, and keeps the battles that were worked on since', async () => {
  const { call, folder, vote, summary, detail } = await openArena();
  await call('import', { path: write(join(folder, 'other.json'), judged(5)), name: arena });
  await vote(1, 'left');
  await call('arena.decide', { arena, battle: 2, decision: 'save', edits: { question: 'Half a tho' } });
  await vote(3, 'skip');
  expect(await call('arena.undoMerge', { arena })).toMatchObject({ kept: 2 });
  expect(await summary()).toMatchObject({ videos: 3, questions: 2, battles: 2, votes: 1 });
  expect((await detail(1)).votes).toMatchObject([{ judge: 'kim' }]);
});

test("an older export does not bring back a withdrawn question's battle, until the question is accepted again", async () => {
  const { call, step, exported, summary } = await openArena(many(1));
  const accept = async (battle: number, question: string) =>
    (await call('arena.decide', { arena, battle, decision: 'accept', edits: { question } })).battle ?? 0;
  const child = await accept(1, 'Why?');
  await step({ step: 'answer' });
  await accept(child, 'Why so?');
  const path = await exported('battles', 'old.json');
  const other = await openArena(many(1));
  await other.call('arena.decide', { arena, battle: 1, decision: 'accept', edits: { question: 'Why?' } });
  await other.call('arena.decide', { arena, battle: 1, decision: 'reopen' });
  await other.call('arena.decide', { arena, battle: 1, decision: 'reject', edits: { question: 'Why not?' } });
  expect(await other.call('import', { path })).toMatchObject({
    changes: { leftOut: { battles: 2 } },
    arena: { questions: 1, battles: 1 },
  });
  await other.call('arena.decide', { arena, battle: 1, decision: 'accept', edits: { question: 'Why?' } });
  await other.call('import', { path });
  expect(await other.summary()).toMatchObject({ battles: (await summary())?.battles, waiting: 1 });
});

test('the whole export imports as the same arena, with or without battles', async () => {
  const { call, folder, step, vote, exported, summary } = await openArena();
  await step({ step: 'simulate', models: ['examiner'], limit: 1 });
  await call('arena.ask', { arena, video: '@cart', persona: '', question: 'By hand?', author: 'Kim' });
  for (const name of ['bare.json', 'full.jsonl', 'full.zip']) {
    const path = await exported('battles', name);
    const other = coreOn(join(folder, `${name}-workspace`));
    const copy = await other.call('import', { path, name: arena, videos: join(folder, arena) });
    expect(copy).toMatchObject({ arena: { ...(await summary()), source: path }, findings: [] });
    const { files } = await other.call('arena.export', { arena, format: 'battles', out: join(folder, `${name}.json`) });
    expect(readJson(files[0] ?? '')).toEqual(readJson(await exported('battles', 'again.json')));
    expect(await call('import', { path, name: arena })).toMatchObject({ merge: null });
    expect(await call('import', { path, name })).toMatchObject({ arena: { videos: 2, missing: 0 } });
    if (name !== 'bare.json') continue;
    await step({ step: 'answer', models: CONTESTANTS, pair: true, limit: 1 });
    const [{ id: battle } = { id: 0 }] = (await call('arena.queue', { arena, judge: 'kim', count: 1, except: [] }))
      .battles;
    await vote(battle, 'left', { note: 'Close' });
    await call('arena.reveal', { arena, judge: 'lee', battle });
    await call('arena.decide', { arena, judge: 'kim', battle, decision: 'accept', edits: { question: 'Why?' } });
  }
});
