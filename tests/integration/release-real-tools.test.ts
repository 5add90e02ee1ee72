// Releases, loaded by the tools themselves. These are skipped unless a Python is named: see tests/support/python-tools.ts.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { walk } from '../../src/main/formats/source';
import { readJson, scratch } from '../support/files';
import { LMMS_PYTHON, pythonJson, runPython, VLMEVAL_PYTHON } from '../support/python-tools';
import { RICH_ROWS, richDataset } from '../support/rich-items';
import { awkwardReply, frozenToolDataset, TOOL_ROWS } from '../support/tool-releases';
import { numbersOn } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const SLOW = 900_000;

const LOAD = `
import datasets, json, sys
from huggingface_hub import DatasetCard
def load(folder):
    test = datasets.load_dataset(folder)["test"]
    card = DatasetCard.load(folder + "/README.md").data.to_dict()
    return {"rows": test.data.to_pylist(), "types": {name: str(kind) for name, kind in test.features.items()}, "card": card}
print(json.dumps([load(folder) for folder in sys.argv[1:]]))`;

test.skipIf(!LMMS_PYTHON)('datasets loads a row for each question', { timeout: SLOW }, async () => {
  const { call, folder, bring } = await openWorkspace();
  const exported = async (dataset: string, more = {}) =>
    (await call('release.export', { dataset, format: 'huggingface', out: scratch(), ...more })).path;
  const rich = async (rows?: object[]) => exported(await bring(await richDataset(scratch(), rows)));
  const dataset = await frozenToolDataset(call, join(folder, 'source'));
  const folders = [
    await exported(dataset, { version: 'v1.0' }),
    await exported(dataset, { version: 'v1.0', media: false }),
    await rich(),
    await rich([{ ...RICH_ROWS[0], media: ['a.mp4', 'b.mp4'] }, RICH_ROWS[1] as object]),
    await rich([{ id: '2024-03-01', media: 'p.png', question: 'When?', answer: '2024-03-01' }]),
  ];
  const [videos, bare, mixed, several, picture] = await pythonJson(LMMS_PYTHON, LOAD, folders);
  for (const { rows } of [videos, bare])
    expect(rows).toMatchObject(TOOL_ROWS.map(({ id, question }) => ({ id, question })));
  expect(videos.types.video).toMatch(/^Video/);
  expect(videos.rows[1].video.path).toBe(join(folders[0] as string, 'test/clips/a_1-1.9.mp4'));
  expect(videos.card).toMatchObject({ license: 'cc-by-4.0', pretty_name: `${dataset} v1.0` });
  expect(mixed.rows.map(({ media }: { media: string[] }) => media.length)).toEqual([3, 1, 1, 1]);
  expect(several.rows.map(({ videos }: { videos: object[] }) => videos.length)).toEqual([2, 1]);
  expect(picture.types).toMatchObject({ image: expect.stringMatching(/^Image/), answer: "Value('string')" });
});

test.skipIf(!LMMS_PYTHON).each([0, 50])(
  "lmms-eval gives FrameJudge's scores with %i percent hidden, and its log imports",
  { timeout: SLOW },
  async (hide) => {
    const { call, folder, server, run, bring } = await openWorkspace(awkwardReply);
    const dataset = await frozenToolDataset(call, join(folder, 'source'), hide ? { hide, seed: 1 } : {});
    const { path } = await call('release.export', { dataset, version: 'v1.0', format: 'lmms-eval', out: scratch() });
    const own = await run({ dataset: hide ? await bring(path) : dataset });
    const report = await call('runs.report', { run: own.id });
    const prompts = server.seen.splice(0).map(({ text }) => text);

    const logs = scratch();
    const model = [
      '--model',
      'openai',
      '--model_args',
      `model_version=m,base_url=${server.url},api_key=none,max_frames_num=4`,
    ];
    const task = ['--include_path', path, '--tasks', 'turns_all_1_v1_0', '--log_samples', '--output_path', logs];
    const output = await runPython(LMMS_PYTHON, ['-m', 'lmms_eval', ...model, ...task], {
      FORCE_QWENVL_VIDEO_READER: 'decord',
      LMMS_IMAGE_ENCODE_FORMAT: 'JPEG',
    });
    const named = (pattern: RegExp) => join(logs, walk(logs).find((name) => pattern.test(name)) ?? output);
    expect(server.seen.map(({ text }) => text).sort(), output).toEqual(prompts.sort());
    const cut = server.seen.find(({ text }) => text.includes('Question 1?'));
    expect(await numbersOn(cut?.pictures ?? [])).toEqual([10, 13, 16, 19]);
    const { turns_all_1_v1_0: figures } = readJson(named(/results\.json$/)).results;
    expect(figures['accuracy,none']).toBeCloseTo(report.tasks[0]?.accuracy as number, 9);
    for (const { name, value } of report.metrics)
      expect(figures[`${name.replace(/\W+/g, '_')},none`]).toBeCloseTo(value, 9);

    const { runs } = await call('datasets.import', { path: logs, name: own.dataset });
    expect((await call('runs.report', { run: runs[0]?.id as number })).items).toEqual(report.items);
    if (!hide) return;
    const { files } = await call('runs.export', { run: own.id, format: 'submission', out: scratch() });
    const scored = async (paths: string[]) => (await call('release.score', { dataset, version: 'v1.0', paths })).items;
    expect(await scored([named(/_samples_/)])).toEqual(await scored(files));
  },
);

const BUILD = `
import json, sys
from vlmeval.dataset import build_dataset
from vlmeval.smp import dump
choices, others = [build_dataset(name) for name in sys.argv[1:3]]
table = choices.data.drop(columns="image").assign(prediction="B")
dump(table, sys.argv[3])
accuracy = choices.evaluate(sys.argv[3], model="exact_matching", nproc=1)["Overall"][0]
prompts = [[one.build_prompt(row) for row in range(len(one))] for one in (choices, others)]
print(json.dumps({"prompts": prompts, "accuracy": accuracy}))`;

test.skipIf(!VLMEVAL_PYTHON)(
  'VLMEvalKit builds each prompt, and its predictions import',
  { timeout: SLOW },
  async () => {
    const { call, folder } = await openWorkspace();
    const dataset = await frozenToolDataset(call, join(folder, 'source'));
    const { path } = await call('release.export', { dataset, version: 'v1.0', format: 'vlmevalkit', out: scratch() });
    const [name, table] = ['turns_all_1_v1_0', join(scratch(), 'm.xlsx')];
    const { prompts, accuracy } = await pythonJson(VLMEVAL_PYTHON, BUILD, [name, `${name}_open`, table], {
      LMUData: path,
    });
    expect(accuracy).toBe(1);
    expect(prompts.flat().map((parts: object[]) => parts.length)).toEqual(TOOL_ROWS.map(() => 5));
    expect(prompts[0][0][4].value).toContain(`${TOOL_ROWS[0]?.question}\nOptions:\nA. left\nB. right\nC. None`);
    const { runs } = await call('datasets.import', { path: table, name: dataset });
    expect((await call('runs.report', { run: runs[0]?.id as number })).tasks).toMatchObject([
      { total: 12, correct: 12 },
    ]);
  },
);
