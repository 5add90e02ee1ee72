// A scratch workspace, a model server that only counts, and the real command line between them.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { bundledPath } from '../../src/main/formats/bundled';
import { writeWhole } from '../../src/main/formats/write';
import { run, scratch } from './measure';

const REPLY = JSON.stringify({
  choices: [{ index: 0, message: { role: 'assistant', content: 'The answer is B.' }, finish_reason: 'stop' }],
  usage: { prompt_tokens: 9000, completion_tokens: 6 },
});
const REPORT_MEMORY =
  "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))";

export interface RunFigures {
  /** From the command's start to its exit, and to the arrival of its whole first request. */
  seconds: number;
  firstRequest: number;
  megabytes: number;
}

export class BenchWorkspace {
  readonly folder = scratch();
  delayMs = 0;
  private arrivals: number[] = [];
  private readonly server = createServer((request, response) => {
    // A run first asks which weights the server has.
    if (request.method !== 'POST') return void response.writeHead(404).end();
    request.resume().on('end', () => {
      this.arrivals.push(performance.now());
      const answer = () => response.writeHead(200, { 'content-type': 'application/json' }).end(REPLY);
      if (this.delayMs) setTimeout(answer, this.delayMs);
      else answer();
    });
  });

  /** It has the models `first` and `second`. */
  static async open(): Promise<BenchWorkspace> {
    const workspace = new BenchWorkspace();
    await once(workspace.server.listen(0, '127.0.0.1').unref(), 'listening');
    const model_server = `http://127.0.0.1:${(workspace.server.address() as AddressInfo).port}/v1`;
    const models = ['first', 'second'].map((model) => [model, { model_type: 'oai', model, model_server }]);
    writeWhole(join(workspace.folder, 'models.yaml'), JSON.stringify({ models: Object.fromEntries(models) }));
    return workspace;
  }

  /** The environment without what would point FrameJudge at the user's own models. */
  readonly env = { ...process.env, FRAMEJUDGE_CONFIG: '', VISUALNEEDLE_MODEL_CONFIG: '' };

  command(args: string[]) {
    const launcher = ['--import', REPORT_MEMORY, bundledPath('bin/framejudge.js')];
    return run(process.execPath, [...launcher, ...args, '--workspace', this.folder, '--json'], this.env);
  }

  /** `framejudge run`, which must make `requests` calls. */
  async evaluate(dataset: string, model: string, requests: number, flags: string[] = []): Promise<RunFigures> {
    this.arrivals = [];
    const started = performance.now();
    const { stderr } = await this.command(['run', dataset, '--model', model, ...flags]);
    const since = (time = Number.NaN) => (time - started) / 1000;
    if (this.arrivals.length !== requests) throw new Error(`${this.arrivals.length} of ${requests} requests came.`);
    return {
      seconds: since(performance.now()),
      firstRequest: since(this.arrivals[0]),
      megabytes: Number(/^peak (\d+)/m.exec(stderr)?.[1]) / 1024,
    };
  }
}

/** A file of multiple-choice questions beside the clips, which take turns. */
export function questionFile(clips: string[], count: number): string {
  const path = join(dirname(clips[0] as string), `questions-${count}.jsonl`);
  const rows = Array.from({ length: count }, (_, number) => ({
    media: clips[number % clips.length],
    question: `Question ${number}: which way does the bird turn its head once it has come up to the camera?`,
    options: ['To the left', 'To the right', 'Upwards', 'It keeps still'],
    answer: 'ABCD'[number % 4],
  }));
  writeWhole(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  return path;
}
