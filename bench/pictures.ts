// Peak memory of a whole VisualNeedle run on 8,000 x 8,000 pictures at concurrency 20, and with ten times the samples.
// Usage: npm run bench -- pictures [SAMPLES] [ELECTRON]. Given an Electron binary, the run is made on its Node, which on
// Linux uses sharp's WebAssembly build, as the app does.
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { bundledPath } from '../src/main/formats/bundled';
import { jsonLines, write } from '../tests/support/files';
import { ModelServer } from '../tests/support/model-server';
import { turnOf, zoom } from '../tests/support/pictures';

const SIDE = 8000;
const [samples = '30', electron] = process.argv.slice(2);
const REPORT_PEAK = "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))";

const folder = mkdtempSync(join(tmpdir(), 'framejudge-bench-'));
const grain = () =>
  sharp(randomBytes(3 * 500 * 500), { raw: { width: 500, height: 500, channels: 3 } }).resize(SIDE, SIDE);
// A progressive JPEG is the worst case, as it cannot be decoded a few rows at a time.
const kinds = [await grain().jpeg().toBuffer(), await grain().jpeg({ progressive: true }).toBuffer()];

const server = await new ModelServer(async (seen) => {
  server.seen.length = 0;
  await sleep(500);
  return [zoom([100, 100, 600, 600]), zoom([800, 800, 900, 900], 1)][turnOf(seen)] ?? '<answer>a</answer>';
}).start();

async function peakMegabytes(count: number, isLibrary = false): Promise<number> {
  const own = join(folder, String(count));
  const rows = Array.from({ length: count }, (_, index) => {
    // Bytes after a JPEG's end make each file a picture of its own, so that none comes from the cache.
    const path = write(
      join(own, `${index}.jpg`),
      Buffer.concat([kinds[index % kinds.length] as Buffer, Buffer.from(`${index}`)]),
    );
    return { question: `Question ${index}?`, answer: 'a', image_path: path };
  });
  const config = write(join(own, 'models.yaml'), server.config({ m: {} }));
  const [dataset, workspace] = [write(join(own, 'set.jsonl'), jsonLines(rows)), join(own, 'workspace')];
  const options = JSON.stringify({ dataset, model: 'm', concurrency: 20, config, workspace });
  const flags = ['--model', 'm', '--concurrency', '20', '--json', '--config', config, '--workspace', workspace];
  const script = `import { evaluate } from 'framejudge'; console.log(JSON.stringify(await evaluate(${options})));`;
  const started = performance.now();
  const { stdout, stderr } = await promisify(execFile)(
    electron ?? process.execPath,
    isLibrary ? ['--input-type=module', '-e', script] : [bundledPath('bin/framejudge.js'), 'run', dataset, ...flags],
    { cwd: bundledPath(), env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: `--import=${REPORT_PEAK}` } },
  );
  const { correct, tools } = JSON.parse(stdout).tasks.visualneedle;
  if (correct !== count || tools.calls !== 2 * count) throw new Error(`The run went wrong: ${stderr}`);
  // With `evaluate()`, the run's own process is the first to end.
  const peak = Math.round(Number(/^peak (\d+)/m.exec(stderr)?.[1]) / 1024);
  const took = ((performance.now() - started) / 1000).toFixed(0);
  console.log(`${count} samples${isLibrary ? ' through evaluate()' : ''}: peak ${peak} MB, ${took} s`);
  rmSync(own, { recursive: true });
  return peak;
}

try {
  await peakMegabytes(Number(samples), true);
  const [few, many] = [await peakMegabytes(Number(samples)), await peakMegabytes(10 * Number(samples))];
  console.log(
    `Peak ${Math.max(few, many).toFixed(0)} MB (target: under 1,500). Ten times the samples: ${(many / few).toFixed(2)} times the memory (target: 1.2).`,
  );
} finally {
  await server.stop();
  rmSync(folder, { recursive: true, force: true });
}
