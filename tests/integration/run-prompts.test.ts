// A system prompt, templates and a label for each model and each run.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { evaluate } from '../../src/main/hosts/library/evaluate';
import { ZOOM_TOOL } from '../../src/main/models/capabilities';
import { runLabel } from '../../src/shared/runs';
import { cli, cliJson } from '../support/cli';
import { choiceDataset, tempCompassFolder } from '../support/datasets';
import { jsonLines, readJson, write } from '../support/files';
import type { Seen } from '../support/model-server';
import { DIALECTS, PROVIDERS } from '../support/providers/server';
import { providerWorkspace } from '../support/providers/workspace';
import { HAS_PYTHON } from '../support/python';
import { ffmpeg, numberedVideo } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const TUNED = { system_prompt: 'You are tuned.\n', prompt_template: { choice: 'Q: {question_text}\n{options}\nA:\n' } };
const systemOf = ({ body: { messages } }: Seen) => (messages[0]?.role === 'system' ? messages[0].content : undefined);

test('the run comes before the model, a task before a kind, and the workspace last', async () => {
  const tuned = { prompt_template: { choice: 'kind {question_text} {options}', caption_matching: 'task {question}' } };
  const { folder, workspace, server, bring, run } = await openWorkspace(undefined, { m: {}, tuned });
  const dataset = await bring(tempCompassFolder(join(folder, 'tc')));
  write(join(workspace, 'prompts/tempcompass-yes_no.txt'), 'workspace {question}');
  const openings = async (request: object) => {
    server.seen.length = 0;
    await run({ dataset, available: true, concurrency: 1, fresh: true, frames: 1, ...request });
    return server.seen.slice(0, 5).map(({ text }) => text.split(' ')[0]);
  };

  expect(await openings({})).toEqual(['Where', 'workspace', 'workspace', 'Which', 'Write']);
  expect(await openings({ model: 'tuned' })).toEqual(['kind', 'workspace', 'workspace', 'task', 'Write']);
  const template = { choice: 'run {question}', long: 'long {question}' };
  expect(await openings({ model: 'tuned', template })).toEqual(['run', 'workspace', 'workspace', 'run', 'long']);
  expect(await openings({ model: 'tuned', template: 'all {question}' })).toEqual(Array(5).fill('all'));
  expect(await openings({ model: 'tuned', template: null })).toEqual(await openings({}));
});

test('each placeholder is filled, and the preview and the record hold the text that was sent', async () => {
  const { folder, server, call, bring, run } = await openWorkspace();
  numberedVideo(join(folder, 'clip.mp4'), { frames: 40 });
  const row = { id: 'q', media: 'clip.mp4', question: 'Is {size} up?', options: ['yes', 'no'], answer: 'A', start: 1 };
  const request = {
    dataset: await bring(write(join(folder, 'set.jsonl'), jsonLines([row]))),
    system: 'Be brief.',
    template:
      '{question}|{question_text}|{options}|{options_in_parentheses}|{letters}|{start}-{end}={duration}|{width},{height}|{size}|\\boxed{{A}} {"a": {"b": 1}}',
  };
  const text =
    'Is {size} up?\nA. yes\nB. no|Is {size} up?|A. yes\nB. no|(A) yes\n(B) no|A, B|1-4=3|192,96|192 x 96|\\boxed{A} {"a": {"b": 1}}';
  const preview = await call('runs.preview', request);
  const { id, settings } = await run(request);

  expect(server.seen.map((seen) => seen.text)).toEqual([`Be brief.\n${text}`]);
  expect(preview?.text).toBe(`[System]\nBe brief.\n\n[User]\n${text}`);
  expect((await call('runs.result', { run: id, item: 'q' })).answer.prompt).toBe(preview?.text);
  expect(settings).toMatchObject({ system: request.system, template: request.template, prompts: {} });
  rmSync(join(folder, 'clip.mp4'));
  expect(await call('runs.preview', request)).toMatchObject({ text: null, problem: expect.stringContaining('clip') });
});

test('a faulty template is refused with its fix, before any call', async () => {
  const models = { m: {}, bad: { prompt_template: '{Question}' }, typo: { prompt_template: { choise: '{question}' } } };
  const { folder, server, call, bring, run } = await openWorkspace(undefined, models);
  const dataset = await bring(choiceDataset(folder, 1));
  for (const [request, message] of [
    [{ template: 'Answer.' }, /this run has no place for the question\. Add \{question\}/],
    [{ template: '{question} \\boxed{A}' }, /holds \{A\}, which is no placeholder.*write \{\{A\}\}/],
    [{ template: '{question_text}' }, /no place for the options.*Add \{options\}/],
    [{ template: { spans: '{{question}}' } }, /for spans of this run has no place for the question/],
    [{ template: { chioce: '{question}' } }, /"chioce", which is no task.*Use one of: custom, choice/],
    [{ model: 'bad' }, /of "bad" in .*models\.yaml holds \{Question\}/],
  ] as const)
    await expect(run({ dataset, ...request })).rejects.toThrow(message);
  expect((await call('runs.plan', { dataset, model: 'typo' })).warnings).toEqual([expect.stringContaining('choise')]);
  const form = { ...(await call('models.list', {})).models[0], templates: { default: 'Answer.' } };
  await expect(call('models.save', { form, isNew: false })).rejects.toThrow('no place for the question');
  expect(server.seen).toEqual([]);
});

test('prompts make a run of their own, with its own replies, row and estimate; unused ones change nothing', async () => {
  const { folder, config, server, call, bring, run } = await openWorkspace();
  const dataset = await bring(choiceDataset(folder, 2));
  const tokens = async (request: object) =>
    (await call('runs.plan', { dataset, fresh: true, ...request })).estimate.inputTokens;
  const long = 'word'.repeat(1000);
  expect((await tokens({ system: long })) - (await tokens({}))).toBe(2000);
  expect((await tokens({ template: `${long}{question}` })) - (await tokens({}))).toBeGreaterThan(1950);

  const plain = await run({ dataset });
  write(config, server.config({ m: { system_prompt: '', prompt_template: { spans: '{question}' } } }));
  expect((await run({ dataset, model: 'm' })).id).toBe(plain.id);
  write(config, server.config({ m: TUNED }));
  expect((await run({ dataset, model: 'm', system: '', template: null })).id).toBe(plain.id);
  expect(server.seen).toHaveLength(2);

  const onlySystem = await run({ dataset, model: 'm', template: null });
  const tuned = await run({ dataset, model: 'm' });
  expect(server.seen.slice(2).map(systemOf)).toEqual(Array(4).fill('You are tuned.'));
  expect((await run({ dataset, model: 'm', system: 'You are tuned.' })).id).toBe(tuned.id);
  expect((await call('compare.overview', {})).rows.map(({ model }) => model)).toEqual([
    'm',
    expect.stringMatching(/^m \(system \w{4}, template \w{4}\)$/),
    expect.stringMatching(/^m \(system \w{4}\)$/),
  ]);
  expect((await call('runs.compare', { a: plain.id, b: onlySystem.id })).settings).toEqual([
    { setting: 'system', a: null, b: 'You are tuned.' },
  ]);
});

test('a judge gets no system prompt, though it is the same model; an arena answer does', async () => {
  const { folder, server, call, bring, run } = await openWorkspace(() => 'Hard to say.', { m: TUNED, other: {} });
  const dataset = await bring(choiceDataset(folder, 1));
  await run({ dataset, judge: 'm' });
  expect(server.seen.map(systemOf)).toEqual(['You are tuned.', undefined]);

  server.seen.length = 0;
  const { arena } = await call('arena.import', { path: join(folder, 'clip.mp4') });
  await call('arena.ask', { arena: arena.name, video: 'clip', persona: 'A fan', question: 'What happens?' });
  for (const step of [
    { step: 'answer', models: ['m', 'other'], pair: true },
    { step: 'judge', models: ['m'], singleOrder: true },
  ])
    for (const id of (await call('arena.start', { arena: arena.name, ...step })).runs)
      await call('work.wait', { run: id });
  expect(server.callsTo('m').map(systemOf).slice(0, 2)).toEqual(['You are tuned.', undefined]);
  expect(server.callsTo('other').map(systemOf)).toEqual([undefined]);
});

test.each(PROVIDERS)('%s gets the system prompt in its own way, on every turn of a tool loop', async (name) => {
  const zoom = { tool: ZOOM_TOOL, input: { bbox_2d: [0, 0, 500, 500], label: 'corner', img_idx: 0 } };
  const { folder, server, bring, run } = await providerWorkspace(
    DIALECTS[name](),
    ({ turns }) => (turns ? { text: '<answer>red</answer>' } : zoom),
    { temperature: null, system_prompt: 'Look closely.', prompt_template: { open: '{size}: {question}' } },
  );
  ffmpeg(['-f', 'lavfi', '-i', 'color=red:s=64x64', '-frames:v', '1', join(folder, 'a.png')]);
  const row = { question: 'Colour?', answer: 'red', image_path: 'a.png' };
  const { overall } = await run({ dataset: await bring(write(join(folder, 'n.jsonl'), jsonLines([row]))) });
  expect([overall.correct, server.broken]).toEqual([1, []]);
  expect(server.asked.map(({ system }) => system)).toEqual(['Look closely.', 'Look closely.']);
  expect(server.asked[0]?.text).toBe('64 x 64: Colour?');
});

test.skipIf(!HAS_PYTHON)('a Python model gets it as system_prompt, or else before its prompt', async () => {
  const { folder, workspace, config, call, bring, run } = await openWorkspace();
  write(
    join(workspace, 'mine.py'),
    `class Plain:\n  def Run(self, file, inp): return inp\nclass Aware:\n  def Run(self, file, inp, system_prompt="usual"): return f"{system_prompt}/{inp}"\n`,
  );
  const entry = (name: string) => [name, { model_type: 'python', module: 'mine.py', class: name }];
  write(config, { models: Object.fromEntries(['Plain', 'Aware'].map(entry)) });
  const dataset = await bring(choiceDataset(folder, 1));
  const reply = async (model: string, system?: string) => {
    const { id } = await run({ dataset, model, system, template: '{question_text} {options}' });
    return (await call('runs.result', { run: id, item: 'q0' })).answer.reply?.text?.split(' 0?')[0];
  };
  expect([await reply('Plain', 'S'), await reply('Aware', 'S'), await reply('Aware')]).toEqual([
    'S\n\nQuestion',
    'S/Question',
    'usual/Question',
  ]);
});

test('a label names the row everywhere, is no part of the run, and never merges two runs', async () => {
  const { folder, server, call, bring, run } = await openWorkspace();
  const dataset = await bring(choiceDataset(folder, 2));
  const first = await run({ dataset });
  expect(await run({ dataset, label: 'base' })).toMatchObject({ id: first.id, label: 'base' });
  expect([(await run({ dataset })).label, server.seen.length]).toEqual(['base', 2]);
  const blind = await run({ dataset, label: 'blind', mode: 'text-only' });
  const rows = async () => (await call('compare.overview', {})).rows.map(({ model }) => model);
  expect(await rows()).toEqual(['base', 'blind']);
  const { runs } = await call('compare.runs', { runs: ['base', 'blind'] });
  expect([runs.map(({ label }) => label), runLabel(blind)]).toEqual([['base', 'blind'], 'blind']);

  await run({ dataset, label: 'base', mode: 'text-only' });
  await run({ dataset, label: 'base', model: 'judge' });
  await run({ dataset, label: 'base', frames: 2 });
  expect(await rows()).toEqual(['base (judge)', 'base (m, 2 frames)', 'base (m, text-only)', 'base (m)']);
  expect((await run({ dataset, label: '' })).label).toBeNull();
});

test('the command line and evaluate() take them, and a resume and --retry-dir keep them', async () => {
  const { folder, workspace, config, server, call } = await openWorkspace(() => ({ status: 400 }));
  const quiz = choiceDataset(folder, 2);
  const [file, log] = [write(join(folder, 't.txt'), 'Mine:\r\n{question}\r\n'), join(folder, 'log')];
  const here = ['--workspace', workspace];
  await cli(['models', 'set', 'm', '--system', 'Model.', '--prompt', `choice=${file}`, ...here]);
  expect(parse(readFileSync(config, 'utf8')).models.m).toMatchObject({
    system_prompt: 'Model.',
    prompt_template: { choice: expect.stringContaining('Mine:') },
  });
  const { json } = await cliJson(['run', quiz, '--system', 'Run.', '--label', 'mine', '--log-dir', log, ...here]);

  write(config, server.config({ m: TUNED }, { active_model: 'm' }));
  await call('runs.wait', { run: (await call('runs.retry', { run: json.run })).id });
  server.answer = () => 'A';
  await cli(['run', '--retry-dir', log, '--workspace', join(folder, 'elsewhere'), '--config', config]);
  expect(server.seen.map(({ text }) => text.split('Question')[0])).toEqual(Array(6).fill('Run.\nMine:\n'));
  expect(readJson(join(log, 'structured_results.json')).summary.custom.correct).toBe(2);

  const again = await evaluate({ dataset: quiz, workspace, system: 'Run.', prompt: { choice: file } });
  expect([again.run, again.headline]).toEqual([json.run, 100]);
  const faulty = write(join(folder, 'faulty.txt'), 'No question');
  await expect(evaluate({ dataset: quiz, workspace, prompt: faulty })).rejects.toThrow(`${faulty} has no place`);
});
