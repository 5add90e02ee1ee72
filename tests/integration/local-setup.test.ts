// Setting up a model on this computer, against a loopback hub and package index. The uv that it serves is a stand-in.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { UV_VERSION } from '../../src/main/setup/uv';
import { cliJson } from '../support/cli';
import { choiceDataset } from '../support/datasets';
import { readLines, scratch, write } from '../support/files';
import { HUB_TOKEN, Hub } from '../support/hub';
import {
  adapterFiles,
  checkpointFiles,
  RUNS_SCRIPTS,
  safetensors,
  standInPython,
  writeScript,
} from '../support/local-model';
import { startBystander } from '../support/network';
import { openWorkspace } from '../support/workspace';

const TAGS = ['manylinux_2_17_x86_64', 'manylinux_2_17_aarch64', 'macosx_11_0_arm64', 'macosx_10_12_x86_64'];

/** Its `venv` puts `python` in place, and its `pip install` fails while the file `broken` exists. */
async function serveUv(python: string) {
  const folder = scratch();
  const [log, broken] = [join(folder, 'calls.jsonl'), join(folder, 'broken')];
  const script = `#!${process.execPath}
    const fs = require('node:fs');
    const args = process.argv.slice(2);
    fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(args) + '\\n');
    if (args[0] === 'venv') fs.cpSync(${JSON.stringify(python)}, args[4] + '/bin/python');
    else if (fs.existsSync(${JSON.stringify(broken)})) console.error('error: No route to the index'), process.exit(2);
    else console.error('Downloading torch (2.0MiB)\\n Downloaded torch');`;
  const wheel = zipSync({ [`uv-${UV_VERSION}.data/scripts/uv`]: Buffer.from(script) });
  const listed = { size: wheel.length, hashes: { sha256: createHash('sha256').update(wheel).digest('hex') } };
  const files = TAGS.map((tag) => ({ ...listed, filename: `uv-${UV_VERSION}-py3-none-${tag}.whl`, url: '/uv.whl' }));
  const index = await startBystander(({ url }, response) =>
    response.end(url === '/uv.whl' ? wheel : JSON.stringify({ files })),
  );
  onTestFinished(index.stop);
  return { index, broken, calls: () => (existsSync(log) ? readLines(log) : []) };
}

async function bareMachine() {
  const hub = await new Hub().start();
  const worker = standInPython();
  const uv = await serveUv(worker.python);
  // This hides any uv that the developer has.
  const tools = scratch();
  writeScript(join(tools, 'uv'), 'console.log("uv 0.1.0")');
  const env = {
    ...hub.env,
    ...{ XDG_CACHE_HOME: scratch(), PATH: `${tools}:${process.env.PATH}`, UV_DEFAULT_INDEX: uv.index.url },
    ...{ FRAMEJUDGE_TORCH_BUILD: 'cpu', FRAMEJUDGE_PYTHON: '' },
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    hub.stop();
  });
  const opened = await openWorkspace();
  const setUp = (name: string, more = {}) => opened.call('models.setUp', { name, download: true, ...more });
  const snapshot = (id: string, commit: string) =>
    join(hub.env.HF_HOME as string, 'hub', `models--${id.replace('/', '--')}`, 'snapshots', commit);
  return { ...opened, hub, worker, uv, setUp, snapshot };
}

describe.runIf(RUNS_SCRIPTS)('setting up a model on this computer', () => {
  test('one command shows the size, and with --yes ends with a score', async () => {
    const { folder, workspace, hub, worker, uv, call, snapshot } = await bareMachine();
    const others = {
      'onnx/model.onnx': 'x',
      'pytorch_model.bin': 'x',
      'consolidated.safetensors': 'x',
      'README.md': 'x',
    };
    const commit = hub.serveModel('lab/seer', { ...checkpointFiles(1000, 2e6), ...others });
    const args = ['run', choiceDataset(folder, 2), '--model', 'hf:lab/seer', '--frames', '1', '--workspace', workspace];

    const refused = await cliJson(args);
    expect([refused.status, refused.json.error.message]).toEqual([
      2,
      expect.stringMatching(/lab\/seer, 2(\.0)? MB.*torch and transformers, about 300 MB.*--yes/s),
    ]);
    expect([hub.sent('.safetensors'), uv.index.asked, await call('runs.list', {})]).toEqual([0, [], []]);

    const { status, json } = await cliJson([...args, '--yes']);
    expect([status, json.headline]).toEqual([0, 100]);
    expect((await call('runs.get', { run: json.run_id })).settings.model).toMatchObject({
      model: 'lab/seer',
      parameters: { commit },
    });
    expect(readdirSync(snapshot('lab/seer', commit)).sort()).toEqual(Object.keys(checkpointFiles()).sort());
    expect(worker.loads()[0].folder).toBe(snapshot('lab/seer', commit));
    expect(uv.calls().map((words) => words.join(' '))).toEqual([
      expect.stringMatching(/^venv/),
      expect.stringMatching(/^pip install.*--torch-backend cpu/),
    ]);

    // From then on it needs no network, and a newer commit does not overtake the run.
    const newer = hub.serveModel('lab/seer', checkpointFiles(2000));
    hub.requests.length = 0;
    expect([
      (await call('runs.plan', { dataset: 'quiz', model: 'hf:lab/seer', frames: 1 })).resumes?.done,
      hub.requests,
    ]).toEqual([2, []]);
    expect(
      (await cliJson(['models', 'setup', 'hf:lab/seer', '--update', '--yes', '--workspace', workspace])).status,
    ).toBe(0);
    await call('models.test', { name: 'hf:lab/seer' });
    await call('models.test', { name: `hf:lab/seer@${commit}` });
    expect(
      worker
        .loads()
        .slice(1)
        .map((load) => load.folder),
    ).toEqual([newer, commit].map((id) => snapshot('lab/seer', id)));
  });

  test('a cancelled download goes on from where it was, and a failed install is tried again', async () => {
    const { hub, uv, call, setUp, snapshot } = await bareMachine();
    const files = checkpointFiles(1000, 1e6);
    const commit = hub.serveModel('lab/seer', files);
    const partials = join(snapshot('lab/seer', commit), '../../.framejudge/partial');
    hub.fault = ({ path }) => (path.endsWith('.safetensors') ? { hang: 600_000 } : undefined);
    const cancelled = setUp('hf:lab/seer').catch((error) => error.kind);
    await expect
      .poll(() => readdirSync(partials).map((name) => readFileSync(join(partials, name)).length), { timeout: 60_000 })
      .toEqual([600_000]);
    await call('tasks.cancel', { kind: 'setup' });
    expect(await cancelled).toBe('cancelled');

    hub.fault = undefined;
    rmSync(join(process.env.XDG_CACHE_HOME as string, 'framejudge-python/venv'), { recursive: true, force: true });
    write(uv.broken, '');
    await expect(setUp('hf:lab/seer')).rejects.toThrow(/could not be set up.*No route to the index/s);
    await expect(call('models.test', { name: 'hf:lab/seer' })).rejects.toMatchObject({ code: 'needs-setup' });
    rmSync(uv.broken);
    await setUp('hf:lab/seer');
    expect(hub.sent('.safetensors')).toBe(files['model.safetensors']?.length);
    expect(
      readFileSync(join(snapshot('lab/seer', commit), 'model.safetensors')).equals(
        files['model.safetensors'] as Buffer,
      ),
    ).toBe(true);
    expect((await call('models.test', { name: 'hf:lab/seer' })).reply).toBe('A');
  });

  test("an adapter brings its sharded base, by the hub's token, and the user's own Python needs no environment", async () => {
    const { hub, worker, uv, call, setUp, snapshot } = await bareMachine();
    vi.stubEnv('FRAMEJUDGE_PYTHON', worker.python);
    const { 'model.safetensors': _, ...rest } = checkpointFiles();
    const shards = { 'a.safetensors': safetensors(1), 'b.safetensors': safetensors(2) };
    const index = JSON.stringify({ weight_map: { x: 'a.safetensors', y: 'b.safetensors' } });
    const base = hub.serveModel(
      'lab/seer',
      { ...rest, ...shards, 'model.safetensors.index.json': index },
      { gated: true },
    );
    const lora = hub.serveModel('me/tuned', adapterFiles('lab/seer'));
    await expect(setUp('hf:me/tuned')).rejects.toThrow(
      'lab/seer is gated. Accept its terms at https://huggingface.co/lab/seer',
    );
    vi.stubEnv('HF_TOKEN', HUB_TOKEN);
    await expect(setUp('hf:me/tuned', { download: false })).rejects.toThrow(/me\/tuned, .*lab\/seer, /s);
    await setUp('hf:me/tuned');
    await call('models.test', { name: 'hf:me/tuned' });
    expect(worker.loads()).toMatchObject([{ folder: snapshot('lab/seer', base), adapter: snapshot('me/tuned', lora) }]);
    expect(uv.index.asked).toEqual([]);
  });

  test('what cannot run here is refused before anything is downloaded', async () => {
    const { hub, uv, setUp } = await bareMachine();
    const { 'preprocessor_config.json': _, ...textOnly } = checkpointFiles();
    hub.serveModel('lab/text', textOnly);
    hub.serveModel('lab/gguf', { 'model.gguf': 'x' });
    await expect(setUp('hf:lab/text')).rejects.toThrow('has no processor for pictures');
    await expect(setUp('hf:lab/gguf')).rejects.toThrow('such as Ollama');
    await expect(setUp('hf:lab/typo')).rejects.toThrow('lab/typo was not found');
    expect([hub.sent(), uv.index.asked]).toEqual([0, []]);
  });
});
