import { expect, test } from 'vitest';
import type { Input } from '../../src/shared/api';
import { many, scripted } from '../support/arena';
import { arena, openArena } from '../support/open-arena';

async function open(records: object[]) {
  const opened = await openArena(records);
  const decide = async (
    battle: number,
    decision: Input<'arena.decide'>['decision'],
    more: Partial<Input<'arena.decide'>> = {},
  ) => (await opened.call('arena.decide', { arena, judge: 'kim', battle, decision, ...more })).battle ?? 0;
  const propose = (...battles: number[]) => opened.step({ step: 'evolve', models: ['examiner'], battles });
  return { ...opened, decide, propose };
}

test('typed faults reach the examiner on the right answer, and stay beside its own', async () => {
  const { server, decide, propose, detail } = await open(many(6));
  const storedSides = new Set<string>();
  for (const battle of [1, 2, 3, 4, 5, 6]) {
    const stored = (await detail(battle)).answers.a === 'Merit 2' ? 'B' : 'A';
    storedSides.add(stored);
    await decide(battle, 'ask', {
      edits: { question: 'Mine?', faults: { a: 'Wrong hat' }, weaknesses: { a: 'Colours' } },
    });
    await propose(battle);
    expect(server.seen.at(-2)?.text).toContain(
      `In answer ${stored}: Wrong hat\nA weakness of answer ${stored}: Colours`,
    );
    const { critique, evolution } = await detail(battle);
    expect([critique.faults.a, critique.weaknesses.a]).toEqual([
      expect.stringMatching(stored === 'A' ? /^Wrong hat\nVague/ : /^Wrong hat\nBrief/),
      expect.stringMatching(/^Colours\nDe/),
    ]);
    expect(JSON.stringify(critique)).toContain('In answer A: Wrong hat');
    expect(evolution).toMatchObject({ question: expect.stringMatching(/^Harder/), earlier: ['Mine?'] });
  }
  expect(storedSides.size).toBe(2);
});

test('the examiner can be asked again, and is told what has been tried but not given its own faults back', async () => {
  const { server, decide, propose, detail } = await open(many(4));
  await propose(4);
  expect((await detail(4)).evolution?.status).toBe('not-harder');
  for (const _again of [1, 2]) {
    await decide(4, 'ask');
    await propose(4);
  }
  const asked = server.seen.map(({ text }) => text).filter((text) => !text.includes('<new_question>'));
  expect(asked.map((text) => text.match(/^- Harder: What is thing 3/gm)?.length)).toEqual([undefined, 1, 2]);
  expect(asked.join()).not.toContain('Vague');
  server.answer = (seen) =>
    seen.text.includes('<new_question>')
      ? '[Old Question]\nOverall: 2\n[New Question]\nOverall: 5'
      : '[New Question]\nNew?';
  await decide(4, 'reject');
  await decide(4, 'ask');
  await propose(4);
  expect((await detail(4)).evolution).toMatchObject({ status: 'proposed', question: 'New?' });
});

test('accepting all proposals asks the edited wording, and leaves one that was cleared', async () => {
  const { call, server, step, decide, propose } = await open(many(3));
  await propose(1, 2, 3);
  await decide(1, 'save', { edits: { question: 'Edited?' } });
  await decide(2, 'save', { edits: { question: '' } });
  const { battles, parents } = await call('arena.gather', { arena, judge: 'kim' });
  await step({ step: 'answer', battles });
  const asked = server.callsTo('osprey-2b').map(({ text }) => /Edited\?|Harder: .*/.exec(text)?.[0]);
  expect([parents, asked.sort()]).toEqual([
    [1, 3],
    ['Edited?', 'Harder: What is thing 2?'],
  ]);
});

test("after a colleague's evolution is merged, Accept still asks this person's question, and Undo removes only that", async () => {
  const [kim, lee] = [await open(many(1)), await open(many(1))];
  await kim.propose(1);
  await lee.decide(1, 'accept', { judge: 'lee', edits: { question: 'Theirs?' } });
  const merged = await kim.call('import', { path: await lee.exported('battles', 'lee.json') });
  expect(merged.changes).toMatchObject({ added: { battles: 1 }, conflicts: 1 });
  const rounds = async () => (await kim.detail(1)).lineage.map(({ question }) => question).slice(1);
  const child = await kim.decide(1, 'accept');
  await kim.step({ step: 'answer', battles: [child] });
  expect(kim.server.callsTo('osprey-2b').map(({ text }) => text.includes('Harder'))).toEqual([true]);
  expect(await rounds()).toEqual(['Theirs?', 'Harder: What is thing 0?']);
  await kim.decide(1, 'reopen');
  expect(await rounds()).toEqual(['Theirs?']);
});

test("an undo restores the status from before, and asks before it takes back another person's decision", async () => {
  const { server, decide, propose, detail } = await open(many(2));
  server.answer = (seen) => (seen.text.includes('<new_question>') ? 'No idea.' : scripted(seen));
  await propose(2);
  for (const [battle, status] of [
    [1, 'draft'],
    [2, 'unread'],
  ] as const) {
    await decide(battle, 'reject');
    await expect(decide(battle, 'reopen', { judge: 'lee' })).rejects.toThrow('kim rejected this question');
    await decide(battle, 'reopen', battle === 1 ? { judge: 'KIM' } : { judge: 'lee', force: true });
    expect((await detail(battle)).evolution?.status).toBe(status);
  }
});
